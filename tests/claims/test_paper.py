"""A user's file gets all that our papers get, and loses no claim on the way."""

from dataclasses import replace

import pytest

from verify.arithmetic import InputError
from verify.claims import Cause, Erratum, Lapse, Paper, Result, Verdict, papers_of
from verify.claims.paper import numbers
from verify.claims.standing import standing
from verify.sources import check, load

HEAD = """from dataclasses import replace
from verify.claims import *
def stated(id, **fields): return claim(id, statement="", given=[], **fields)
def body(x): yield x <= 1
"""
PAPER = """
PAPER = Paper("s", "Smith (2024)", main="theorem2", equations="1-3 2a-b")
UNCHECKED = [defines("1", "the value")]
class Cites:
    asked = 0
    def __call__(self, claim): return Proof(True, "")
    def cited(self):
        Cites.asked += 1
        return ["s.lemma1"]
lemma = stated("s.lemma1.ii")(body)
step = stated("s.eq2", step_of="s.lemma1")(body)
theorem = stated("s.theorem2", proof=Cites())(body)
repair = theorem.repaired()
bare = stated("s.theorem3_1")(body)
"""


@pytest.fixture
def loaded(tmp_path):
    def run(text):
        (tmp_path / "mine.py").write_text(HEAD + text)
        return load([str(tmp_path / "mine.py")])

    return run


def test_a_file_that_names_its_paper_gets_citations_uses_and_accounts(loaded):
    claims = loaded(PAPER)
    lemma, theorem = claims["s.lemma1.ii"], claims["s.theorem2"]
    assert type(theorem.proof).asked == 0
    assert (lemma.citation, lemma.uses) == ("Smith (2024), Lemma 1 (ii)", ("s.eq2",))
    assert theorem.uses == ("s.lemma1.ii",)
    assert [id for id, c in claims.items() if c.is_main] == ["s.theorem2"]
    assert [c.name for c in claims.values() if c.is_numbered][1:] == ["Theorem 2", "Theorem 3.1"]
    table = papers_of(claims.values())["s"].accounts(claims.values())
    assert {number: len(x) for number, x in table.items()} == {"1": 1, "2a": 1, "2b": 1, "3": 0}
    assert str(claims["s.theorem2.repaired"].origin).endswith("mine.py:17")


def test_standing_says_no_more_than_was_checked(loaded):
    claims = loaded(PAPER)

    def word(id, results=None, **changes):
        lemma = replace(claims["s.lemma1.ii"], **changes)
        return standing([id], claims | {lemma.id: lemma}, results).word

    assert word("s.theorem2") == "checks as printed"
    assert word("s.theorem3_1") == "has not been checked"
    assert word("s.lemma1.ii") == "checks as printed"
    assert word("s.lemma1.ii", uses=("s.theorem3_1",)) == "has not been checked"
    assert word("s.theorem2", {"s.eq2": Result("s.eq2", Verdict.REFUTED)}) == "has an open gap"
    assert word("s.theorem2", uses=("s.theorem2",)) == "has an open gap"
    mended = Lapse("", "A smaller c.", cause=Cause("c", "theorem", changes=("s.theorem2",)))
    assert word("s.theorem2", lapses=(mended,)) == "has an open gap"
    assert word("s.theorem2.repaired", lapses=(mended,)) == "checks after repairs"


def test_a_statement_rests_on_what_the_proof_of_its_repair_cites(loaded):
    claims = loaded(PAPER + "mended = bare.repaired(proof=Cites())")
    assert claims["s.theorem3_1"].uses == ("s.lemma1.ii",)


def test_a_flaw_that_states_no_severity_takes_it_from_its_place(loaded):
    claims, erratum = loaded(PAPER), Erratum({}, "")
    found = [claims[id].severity(erratum) for id in ("s.theorem2", "s.lemma1.ii", "s.eq2")]
    assert found == ["theorem", "statement", "gap"]
    flaws = Erratum({}, "", severity="slip"), Lapse(""), Lapse("", cause=Cause("", "reading"))
    assert list(map(claims["s.theorem2"].severity, flaws)) == ["slip", "gap", "reading"]
    with pytest.raises(InputError, match="'grave' is not a severity"):
        Lapse("", severity="grave")


DECORATED = "@claim({!r}, statement='', given=[])\ndef lemma(x): yield x <= 1\n"


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        (DECORATED.format("a") + DECORATED.format("b"), "ab"),
        (DECORATED.format("a") + "def lemma(): pass", "a"),
        ("c = stated('a')(body)\nc = stated('b')(body)", "ab"),
        ("for id in 'abc':\n  @stated(id)\n  def lemma(x): yield x <= 1", "abc"),
        (DECORATED.format("a") + "lemma = replace(lemma, title='new')", "a"),
        (DECORATED.format("a") + "other = replace(lemma, id='b')\ndel lemma", "b"),
    ],
)
def test_a_claim_outlives_its_name(loaded, text, ids):
    assert "".join(loaded(text)) == ids


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (DECORATED.format("a") * 2, "two claims have the id a: .*mine.py:5, .*mine.py:7"),
        ("raise SystemExit", "line 5: SystemExit"),
        (DECORATED.format("a.b") + "P = Paper('c')", "no claim's id begins with its paper's, c"),
    ],
)
def test_a_file_that_would_lose_something_is_refused(loaded, text, cause):
    with pytest.raises(InputError, match=cause):
        loaded(text)


def test_equations_are_listed_by_ranges():
    assert numbers("8-10, 9a-b A.1-2") == ["8", "9a", "9b", "10", "A.1", "A.2"]
    with pytest.raises(InputError, match="no range"):
        Paper("s", equations="9-1")


def test_check_takes_an_id():
    assert check("pg.eq160").verdict == "refuted"
    with pytest.raises(InputError, match=r"name one: pg\.lemma11\.i,"):
        check("pg.lemma11")
    with pytest.raises(InputError, match=r"nearest: reps\.lemma3"):
        check("reps.lema3")

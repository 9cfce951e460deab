"""Ledgers and a corpus that an earlier release wrote, against the claims that they were for."""

import json
import shutil
from pathlib import Path

import pytest

from verify.claims import Budget
from verify.claims.ledger.changes import Differences, compare
from verify.claims.ledger.fingerprint import Fingerprints
from verify.claims.loading import collect, run_file
from verify.search import corpus
from verify.search.checking import check

RELEASED = Path(__file__).parents[1] / "data" / "released"
CHECK = ("verify", "check", "test_lemmas.py", "--jobs=1", "--ledger=ledger.json", "--json")


def compared(project, *more):
    done = project.run(*CHECK, *more)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)["ledger"]


def copy(project, claims, ledger):
    shutil.copy(RELEASED / claims, project.path / "test_lemmas.py")
    return Path(shutil.copy(RELEASED / ledger, project.path / "ledger.json"))


def test_unchanged_claims_pass_and_what_cannot_be_compared_is_said(project):
    copy(project, "claims.py", "ledger.json")
    status, found = compared(project)
    assert (status, found["failures"]) == (0, [])
    notes = [note for note in found["notes"] if note.startswith("old.from_axiom")]
    assert "premises: old.axiom" in notes[0] and "recorded as proved" in notes[1]
    assert found["uncompared"].keys() == {
        "generator", "edges", "effort and cost", "premises' formulas",
    }  # fmt: skip


def test_the_project_of_verify_new_passes(project):
    copy(project, "new/test_claims.py.in", "new/ledger.json")
    status, found = compared(project)
    assert (status, found["failures"]) == (0, [])


def test_after_an_update_pytest_agrees_and_a_changed_premise_fails(project):
    copy(project, "claims.py", "ledger.json")
    assert compared(project, "--update")[0] == 0
    done = project.run("pytest", "--verify-ledger=ledger.json")
    assert done.returncode == 0 and "earlier format" not in done.stdout
    file = project.path / "test_lemmas.py"
    file.write_text(file.read_text().replace("(x - 1) >= 0", "(x - 1) >= -1"))
    failure = "old.from_cited: the formula of its premise Squares changed"
    assert compared(project, "old.from_cited")[1]["failures"] == [failure]


@pytest.mark.parametrize(
    ("number", "id", "failure"),
    [
        (11, "old.python", "its body changed"),
        (12, "old.python", "the code of its hypotheses changed"),
        (13, "old.python", "its constants changed"),
        (14, "old.step", "the code of its hypotheses changed"),
        (15, "old.step", "the code of its hypotheses changed"),
        (16, "old.step", "the code of its hypotheses changed"),
        (170, "old.step", "its formula changed"),
        (18, "old.default", "its formula changed"),
        (19, "old.sum", "its formula changed"),
        (22, "old.printed.repaired", "its formula changed"),
    ],
)
def test_a_changed_claim_fails_against_format_2(tmp_path, number, id, failure):
    file = tmp_path / "changed.py"
    file.write_text((RELEASED / "claims.py").read_text().replace(str(number), str(number + 1)))
    old = json.loads((RELEASED / "ledger.json").read_bytes())["claims"][id]
    new, found = Fingerprints().described(collect([run_file(str(file))])[id]), Differences()
    compare(id, old, old | new, found)
    assert [line.startswith(f"{id}: {failure}") for line in found.failures] == [True]


def test_a_corpus_of_format_1_opens_and_is_replayed():
    path = RELEASED / "corpus.json"
    corpus.require_sound(path)
    assert len(corpus.entries(path, "old.python")) == 2
    claim = run_file(str(RELEASED / "claims.py")).python
    assert check(claim, Budget(corpus=str(path))).verdict == "holds"

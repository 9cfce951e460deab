import re
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup

from verify.logic.statements import Lemma

PAGE = """Lemmas
======

.. claim:: my.peak

.. proof-step:: my.square

.. dependency-graph:: my
"""


@pytest.fixture
def build(project):
    settings = 'extensions = ["verify.sphinx"]\nverify_sources = ["test_lemmas.py"]\n'
    (project.path / "conf.py").write_text(settings)
    (project.path / "index.rst").write_text(PAGE)
    return lambda fault: project.run("sphinx", "-W", ".", "_html", fault=fault)


def test_a_claim_may_move_to_another_page_between_builds(project, build):
    claims, contents = PAGE.replace(".. dependency-graph:: my", ""), "\n.. toctree::\n\n   more\n"
    for index, more in ("Index\n=====\n", claims), (claims, "More\n====\n"):
        (project.path / "index.rst").write_text(index + contents)
        (project.path / "more.rst").write_text(more)
        assert build("removed").returncode == 0
    assert 'id="claim-my-peak"' in (project.path / "_html" / "index.html").read_text("utf-8")


def test_text_stays_text_and_no_verdict_goes_stale(project, build):
    assert build("removed").returncode == 0
    page = (project.path / "_html" / "index.html").read_text("utf-8")
    assert "&lt;script&gt;alert(1)" in page and "<script>alert" not in page
    assert "At **1** the sides" in page
    assert 'href="#claim-my-peak"' in page

    # No file changes between these builds; only what the claims compute does.
    hidden, false = build(""), build("false")
    assert hidden.returncode != 0 and "no page shows my.tail" in hidden.stderr
    assert false.returncode != 0 and "my.peak: refuted" in false.stderr


PAPER = r'''
from verify import Cause, Erratum, Lapse, Paper, R, claim
from verify.claims.record import Proof
from verify.logic import *

PAPER = Paper("p", "P (2020)", equations="1-4")
CAUSE = Cause("A sign is lost", "statement", changes=["p.theorem1"])


def Lines(*premises):
    return lambda claim: Proof(True, "", premises=premises)


x, t, c = real("x"), integer("t"), constant("c")
"""Some letters."""
model = Setting("model", bind=lambda: {c: 1}, hypotheses=[assume("Assumption 3", {"c": c > 0})])


@define("h(#1)", x)
def half(x):
    """<b>Half</b> of it, (4)."""
    return x / 2


@model.lemma
def _at_most_the_whole():
    yield assume(x >= 0)
    yield half(x) <= x


@model.theorem("q.lemma1", given=[{"x": R(1)}], equations=["7"])
def chained():
    yield assume(x >= 0)
    yield "(7)", half(x) <= x + c
    p = yield proof
    with p.show(forall(t, t >= 1, t * c > 0), name="positive") as positive:
        p.qed(p["Assumption 3"])
    p.calc(half(x), (prev <= x, _at_most_the_whole), (prev <= x + c, positive(t=1)))


def stated(id, statement="$x < 2$", **fields):
    return claim(id, statement=statement, given=[{"x": R(1)}], **fields)(lambda x, c=2: [x < c])


false = stated("p.lemma3", constants={"c": 0}, erratum=Erratum({"x": R(1)}, "No.", cause=CAUSE))
CLAIMS = [
    stated("p.axiom.one", r"It costs \$5 or \$6."),
    stated("p.lemma1", r"$$x < 2 \tag{1}$$", proof=Lines()),
    stated("p.lemma2", lapses=[Lapse("It divides by 0.")], equations=["2"]),
    stated("p.theorem1", proof=Lines("p.lemma2", "Freedman's inequality")),
    stated("p.theorem2", uses=["p.lemma3"]),
    stated("p.helper", step_of="p.lemma1"),
    false,
    false.repaired(constants={"c": 2}, proof=Lines()),
]
'''
PAGES = {
    "index": """Appendix
========

.. toctree::

   proofs
   formulas
   library

.. remaining-claims:: p
.. axioms:: p
.. errata:: p
.. equations:: p
.. dependency-graph:: p
""",
    "proofs": """Proofs
======

By (1), (2) and (3), but not V(1) or (9). Take :math:`a`, :math:`b`, :math:`c`, so.

.. claim:: p.lemma1
.. claim:: p.lemma2
.. claim:: p.lemma3
.. claim:: p.theorem1
""",
    "formulas": """Formulas
========

By Assumption 3 and (4), with ``--time-limit``,

.. display:: q.lemma1 positive
.. claim:: q.lemma1
""",
    "library": "Library\n=======\n\n.. theory:: verify.logic.library.sums\n",
}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    (folder / "paper.py").write_text(PAPER)
    (folder / "conf.py").write_text('extensions = ["verify.sphinx"]\nverify_sources = ["paper.py"]')
    for name, text in PAGES.items():
        (folder / f"{name}.rst").write_text(text)
    subprocess.run([sys.executable, "-m", "sphinx", "-qW", ".", "_html"], cwd=folder, check=True)
    return {
        name: BeautifulSoup((folder / "_html" / f"{name}.html").read_text("utf-8"), "html.parser")
        for name in PAGES
    }


def texts(page, selector):
    return [" ".join(element.get_text().split()) for element in page.select(selector)]


def test_numbers_lead_to_a_display_or_a_claim_or_a_row(book):
    sentence = book["proofs"].select_one("section > p")
    assert [link["href"] for link in sentence.select("a")] == [
        "#equation-p-1",
        "#claim-p-lemma2",
        "index.html#account-p-3",
    ]
    assert sentence.get_text().endswith(r"Take \(a,\) \(b,\) \(c,\) so.")
    assert texts(book["proofs"], "#equation-p-1 .tag") == ["(1)"]
    assert "Lemmas 1, 2, 3; Theorem 1" in texts(book["index"], ".toc-numbers")


def test_a_block_lists_its_premises(book):
    (premises,) = texts(book["proofs"], ".claim-premises")
    assert "Lemma 2 ✓ holds; Freedman" in premises and "(cited)" in premises


def test_a_statement_and_its_repair_link_to_each_other(book):
    for id, other in ("lemma3", "lemma3-repaired"), ("lemma3-repaired", "lemma3"):
        link = book["proofs"].select_one(f"#claim-p-{id} .claim-counterpart a")
        assert link["href"] == f"#claim-p-{other}"
    assert book["index"].select_one(".claim-graph a:-soup-contains('Lemma 3')")["xlink:href"] == (
        "proofs.html#claim-p-lemma3-repaired"
    )


def test_each_name_in_a_statement_leads_to_its_entry(book):
    page = book["formulas"]
    shown = page.select_one("#claim-q-lemma1 .claim-statement")
    assert set(re.findall(r"class=mjx-([\w-]+)", shown.get_text())) == {"term-half", "term-c"}
    assert texts(shown, ".tag") == ["(7)"] and shown.a["href"] == "#term-assumption-3"
    assert texts(page, ".page-foot #term-half p") == ["<b>Half</b> of it, (4)."]
    assert texts(page, "#term-c p")[0].endswith("Some letters.")
    assert [a["href"] for a in page.select("section > p a")] == ["#term-assumption-3", "#term-half"]


def test_each_reason_of_a_proof_leads_to_its_statement(book):
    page = book["formulas"]
    links = {a.get_text(): a["href"] for a in page.select("#claim-q-lemma1 .line-by a")}
    assert links == {
        "Assumption 3": "#term-assumption-3",
        "Fact 1": "#lemma-at-most-the-whole",
        "positive": "#claim-q-lemma1-line-1",
    }
    assert all(page.select(anchor) for anchor in links.values())
    assert texts(page, "#lemma-at-most-the-whole .claim-heading") == ["Fact 1."]
    # The links of a chain have no numbers, and the conclusion is not said again.
    assert texts(page, "#claim-q-lemma1 .line-name") == ["positive", "2", "3"]
    assert texts(page, ".line-group > p") == ["positiveFix Suppose that We show that"]
    assert len(page.select(".line-chain > div > .line")) == 2


def test_the_test_of_a_proved_claim_is_folded(book):
    (facts,) = texts(book["formulas"], "#claim-q-lemma1 > .claim-facts")
    assert "proved by machine" in facts and "instance" not in facts
    assert "1 instance" in texts(book["formulas"], "#claim-q-lemma1 > .claim-facts + details")[0]


def test_a_display_is_taken_from_a_line_of_the_proof(book):
    (shown,) = texts(book["formulas"], "section > .compound > .math")
    assert re.sub(r"\\mmlToken.*?\{\}", "", shown) == r"\[t c > 0\]"


def test_a_theory_lists_each_public_lemma(book):
    from verify.logic.library import sums

    public = {k for k, x in vars(sums).items() if isinstance(x, Lemma) and k[0] != "_"}
    own = {k for k in public if getattr(sums, k).write.__module__ == sums.__name__}
    assert {x.partition("(")[0] for x in texts(book["library"], ".term-lemma code")} == own
    assert len(book["library"].select(".term-lemma .claim-statement .math")) > len(own)


def test_the_graph_tells_what_is_proved_from_what_only_holds(book):
    assert set(texts(book["index"], ".claim-graph .node")) == {
        "Lemma 1 proved as printed",
        "Lemma 2 only holds open gap",
        "Lemma 3 † repair proved after repairs",
        "Theorem 1 from premises open gap",
        "Theorem 2 only holds no proof checked",
    }


def test_claims_that_no_page_shows_are_gathered(book):
    shown = [block["id"] for block in book["index"].select(".claim[id^=claim]")]
    assert shown == ["claim-p-helper", "claim-p-theorem2", "claim-p-axiom-one"]
    assert "It costs $5 or $6." in texts(book["index"], "#claim-p-axiom-one p")


def test_a_finding_names_only_the_statements_that_change(book):
    (finding,) = texts(book["index"], "#finding-p-lemma3")
    assert finding.startswith("1. A sign is lost [Lemma 3] statement")
    assert "change with it. Theorem 1." in finding and "Theorem 2" not in finding
    assert book["proofs"].select("#claim-p-lemma2 summary a[href='index.html#finding-p-lemma2']")

import subprocess
import sys

import pytest
from bs4 import BeautifulSoup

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


PAPER = r"""
from types import SimpleNamespace as Line

from verify import Cause, Erratum, Lapse, Paper, R, claim
from verify.claims.record import Proof

PAPER = Paper("p", "P (2020)", equations="1-4")
CAUSE = Cause("A sign is lost", "statement", changes=["p.theorem1"])


class Lines:
    def __init__(self, *premises):
        self.premises = premises

    def __call__(self, claim):
        return Proof(True, "", premises=self.premises)

    def lines(self):
        yield Line(depth=0, name="<b>", tex="x < 2", by=("p.axiom.one",))
        yield Line(depth=1, name="", tex="x < 3", by=("<b>",))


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
"""
PAGES = {
    "index": """Appendix
========

.. toctree::

   proofs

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


def test_a_block_lists_its_premises_and_folds_the_machines_lines(book):
    (premises,) = texts(book["proofs"], ".claim-premises")
    assert "Lemma 2 ✓ holds; Freedman" in premises and "(cited)" in premises
    lines = book["proofs"].select("#claim-p-theorem1 details:not([open]) .line")
    assert [line.select_one("[data-tex]")["data-tex"] for line in lines] == [
        r"\(x < 2\)",
        r"\(x < 3\)",
    ]
    assert lines[0].a["href"] == "index.html#claim-p-axiom-one"
    assert lines[1].get_text() == " by <b>" and "line-depth-1" in lines[1]["class"]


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

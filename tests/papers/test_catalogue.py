"""The record of both papers is whole: every statement, equation, foil, repair and edge."""

import graphlib
import subprocess
import sys

import pytest

from verify.claims import papers_of
from verify.claims.ids import beneath
from verify.papers import PAPERS, catalogue

CLAIMS = {claim.id: claim for claim in catalogue()}
STATEMENTS = [
    *(f"pg.lemma{n}" for n in range(1, 20)),
    *(f"pg.lemma8.{part}" for part in ("i", "ii", "iii", "iv", "v", "vi", "vii")),
    *(f"pg.lemma11.{part}" for part in ("i", "ii", "iii", "iv")),
    *(f"pg.lemma{n}.{part}" for n in (13, 14) for part in ("i", "ii", "iii")),
    *(f"pg.{x}" for x in ("eq9b", "eq27", "eq43", "eq44", "remark5", "theorem1", "theorem2")),
    *(f"reps.lemma{n}" for n in (*range(1, 6), *range(9, 25))),
    *(f"reps.corollary{n}" for n in range(2, 8)),
    *(f"reps.{x}" for x in ("theorem1", "theorem4", "theorem5", "algorithm4", "duality")),
    "reps.tsallis_conjugate",
]


def test_every_statement_is_a_claim():
    assert [head for head in STATEMENTS if not any(beneath(id, head) for id in CLAIMS)] == []


def test_every_check_is_shown_able_to_fail():
    """A model's equation has no constant to strengthen; test_broken_solvers.py turns those red."""
    bare = [c for c in CLAIMS.values() if not (c.foil or c.erratum or c.proof)]
    assert [c.id for c in bare if not c.is_of_the_model] == []


def test_errata_and_repairs_come_in_pairs():
    repairs = {claim.repair for claim in CLAIMS.values() if claim.erratum}
    assert repairs <= CLAIMS.keys()
    assert [id for id in CLAIMS if id.removesuffix(".repaired") not in CLAIMS] == []


def test_every_claim_has_a_title():
    assert [claim.id for claim in CLAIMS.values() if not claim.title] == []


def test_uses_name_claims_and_form_no_cycle():
    assert [(c.id, id) for c in CLAIMS.values() for id in c.uses if id not in CLAIMS] == []
    graph = {c.id: [*c.uses, *filter(None, [c.repair])] for c in CLAIMS.values()}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(CLAIMS)


def test_every_step_is_used():
    used = {id for claim in CLAIMS.values() for id in (*claim.uses, claim.repair)}
    steps = [claim.id for claim in CLAIMS.values() if claim.step_of]
    assert [id for id in steps if id.removesuffix(".repaired") not in used] == []


@pytest.mark.parametrize("paper", PAPERS)
def test_every_numbered_equation_is_accounted_for(paper):
    table = papers_of(catalogue())[paper].accounts(catalogue())
    assert table
    assert [number for number, entries in table.items() if not entries] == []


def test_listing_claims_imports_no_heavy_library():
    code = (
        "import sys, verify.cli; verify.cli.main(['list']);"
        "sys.exit(', '.join({'sympy', 'scipy', 'matplotlib', 'z3'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")

"""The graph of each paper shows what its proofs use."""

import graphlib

from verify.papers import claims_of_paper
from verify.report.dependencies import arrows, parts_of


def drawn(paper):
    claims = claims_of_paper(paper)
    return arrows(parts_of(paper, claims), claims)


def test_every_lemma_of_softmax_pg_leads_to_theorem_1():
    used = {before for before, after in drawn("pg") if after == "pg.theorem1"}
    assert {f"pg.lemma{n}" for n in range(1, 20)} - used == set()


def test_shared_auxiliary_lemmas_draw_no_circle():
    graph = graphlib.TopologicalSorter()
    for before, after in drawn("pg"):
        graph.add(after, before)
    assert list(graph.static_order())

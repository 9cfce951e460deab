"""The axioms of the hard MDP are tested apart from the lumped solver, which shares them."""

import pytest

from verify.arithmetic import DIGITS
from verify.claims.evaluation import judge
from verify.mdp import HardMDP
from verify.papers.pg.theory import axioms

NAMES = ["policy", "value", "bellman", "optimality", "flow", "softmax", "update"]


@pytest.mark.parametrize("name", NAMES)
def test_an_axiom_holds_without_the_lumped_solver(name, monkeypatch):
    def refuse(*_):
        raise AssertionError("the lumped solver was asked")

    monkeypatch.setattr(HardMDP, "evaluate", refuse)
    axiom = getattr(axioms, name)
    assert judge(axiom, axiom.edges[0], DIGITS).status == "true"

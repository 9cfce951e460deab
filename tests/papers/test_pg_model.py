"""The formal hard MDP is the paper's, and its equations are tested apart from the lumped solver."""

import pytest

from verify.arithmetic import DIGITS, Real, convert
from verify.claims.evaluation import judge
from verify.logic.evaluation import Valuation
from verify.logic.replay import replay
from verify.mdp import HardMDP
from verify.mdp.written_out import write_out
from verify.papers.pg.instances.steps import UNEVEN
from verify.papers.pg.model import formal_mdp as formal
from verify.papers.pg.regime import parameters_of
from verify.papers.pg.theory import equations
from verify.papers.pg.theory.settings import the_run

NAMES = ["policy", "value", "bellman", "optimality", "flow", "softmax", "update"]


@pytest.mark.parametrize("name", NAMES)
def test_an_equation_holds_without_the_lumped_solver(name, monkeypatch):
    def refuse(*_):
        raise AssertionError("the lumped solver was asked")

    monkeypatch.setattr(HardMDP, "evaluate", refuse)
    equation = getattr(equations, name)
    assert judge(equation, equation.edges[0], DIGITS).status == "true"


def test_the_formal_mdp_is_the_one_that_is_written_out():
    M = convert(UNEVEN, Real)
    written, value = write_out(M).mdp, Valuation(parameters_of(M), {}).value
    assert tuple(value(formal.actions(x)) for x in range(M.N)) == written.shape
    assert sorted(value(formal.pair(x, a)) for x, a in written.pairs) == [
        *range(value(formal.PAIRS))
    ]
    for x, a in written.pairs:
        assert (
            abs(value(formal.pay(formal.part(x), a)) - written.r[x][a]) < Real(1) / 10**20
        ).truth
        for y in range(M.N):
            chance = dict(written.successors[x][a]).get(y, 0)
            assert (Real(value(formal.transition(x, a)(y))) == chance).truth


def test_the_letters_have_meanings_on_the_run_from_no_premise():
    found = replay(the_run.lemma)
    assert found.theorem and not found.premises
    assert [x.label for x in the_run.lemma.statement.assumptions] == ["the hard MDP (10)–(20)"]

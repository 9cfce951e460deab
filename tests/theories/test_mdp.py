"""The theory of MDPs: its lemmas, and its use in a statement of one's own."""

import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from verify import InputError, logic
from verify.arithmetic import convert, derivatives, flat
from verify.claims import theorems
from verify.claims.record import Budget
from verify.logic.computing import Undefined
from verify.logic.evaluation import Valuation
from verify.logic.kernel.terms import free, substitute
from verify.logic.library.sums import single_term
from verify.logic.replay import replay
from verify.logic.statements import Lemma
from verify.mdp.model import dense
from verify.search import checking
from verify.solvers.policy_gradient import softmax_policy
from verify.sources import load
from verify.theories import mdp as theory
from verify.theories.mdp import *
from verify.theories.mdp.foundation import bind

LEMMAS = [x for name in theory.__all__ if isinstance(x := getattr(theory, name), Lemma)]
UNTESTABLE = {
    partial_derivative: "it is a statement by ε and δ; softmax_expansion is its testable form",
    value_iteration_converges: "it says that a limit exists; contraction_to_optimum has its rate",
    **{x: "it says that a term has a value" for x in LEMMAS if x.name.endswith("_exists")},
}
v, pi, theta, t = state_vector("v"), policy("pi"), parameters("theta"), integer("t")
other, rewards = policy("other", r"\pi'"), pair_vector("rewards", r"\bar r")
RESIDUAL = norm(mean(pi, rewards + gamma * ahead(v)) - v, "inf")
TIGHTEST = {
    **{key: {"c": RESIDUAL} for key in [value_at_most, value_at_least, value_near]},
    **{key: {"c": norm(T(v) - v, "inf")} for key in [optimum_at_most, optimum_at_least]},
    **{key: {"c": norm(v, "inf")} for key in [visitation_within, expected_within, after_within]},
    maximum_principle: {"c": STATES.greatest(v - gamma * after(pi, v))},
    value_unique: {"v": value(pi, rewards)},
    optimum_unique: {"v": V_star},
    flow_unique: {"v": d(pi)},
    pair_flow_unique: {"lam": visitation(pi)},
    sum_by_policy: {"lam": PAIRS.entries(lambda i: v(state(i)) * pi(i))},
    value_first_order: {"pi": (pi + other) / 2, "kappa": 1},
    softmax_expansion: {"moved": theta + rewards / (1 + 2 * norm(rewards, "inf"))},
    natural_pg_step: {"eta": 1},
    natural_pg_rate: {"theta": zeros, "n": STATES.greatest(actions)},
}
"""Values that meet hypotheses which draws seldom do."""
M = convert(
    dense("1/2", [[[0, 1], ["1/3", "2/3"]], [[1, 0]]], [[0, "1/4"], [1]], ["1/4", "3/4"]), Real
)


def check(claim, examples=20, **budget):
    return checking.check(replace(claim, effort=0.01), Budget(examples=examples, **budget))


def stating(*items, **fields):
    def write():
        yield from items

    return discounted.theorem("mine.it", **fields)(write)


def follows(*items):
    def write():
        yield from items

    return bool(replay(discounted.lemma(write)).theorem)


@pytest.mark.parametrize("stated", LEMMAS, ids=lambda x: x.name)
def test_a_lemma_is_described_and_proved_from_no_premise(stated):
    found = replay(stated)
    assert stated.write.__doc__ and found.theorem and not found.premises


@pytest.mark.parametrize("stated", [x for x in LEMMAS if x not in UNTESTABLE], ids=lambda x: x.name)
def test_a_lemma_holds_on_instances(stated):
    claim = theorems.tested(stated)
    if stated in TIGHTEST:
        own = stated.statement
        at = {own.variables[name]: x for name, x in TIGHTEST[stated].items()}
        given = [assume(substitute(x, at)) for x in own.hypotheses.values() if free(x)]
        claim = stating(*given, substitute(own.formula.args[1], at))
    # Near γ = 1, each round of natural PG costs its enclosures many digits.
    result = check(claim, digits=400 if stated in (natural_pg_step, natural_pg_improves) else 50)
    assert result.verdict == "holds", result.reason


def test_one_import_gives_the_language_and_every_lemma():
    own = [x for x in theorems.library() if x.write.__module__.startswith(theory.__name__)]
    assert {*logic.__all__, *(x.name for x in own)} <= {*theory.__all__}


@pytest.mark.parametrize(("c", "verdict"), [(2, "holds"), (R("1.9"), "refuted")])
def test_a_statement_needs_no_generator(c, verdict):
    error = norm(v - V_star, "inf")
    claim = stating(norm(V_star - V(greedy(v)), "inf") <= c * gamma * error / (1 - gamma))
    assert checking.check(claim, Budget(examples=100)).verdict == verdict


def test_a_value_is_defined_for_policies_alone():
    x = pair_vector("x")
    assert follows(V(greedy(V(softmax(theta)))) <= V(greedy(V(softmax(theta)))))
    assert not follows(V(x) <= V(x))
    with pytest.raises(Undefined):
        Valuation(bind(M), {x: [Real(1)] * 3}).value(V(x)(0))


def test_the_solvers_compute_what_the_definitions_say():
    values = {v: [Real(1), Real(-2)], pi: [R(1, 3), R(2, 3), Real(1)], theta: [R(1), R(0), R(2)]}
    solvers = bind(M)
    terms = [T(v), greedy(v), softmax(theta), value_iteration(v, 3), policy_iteration(pi, 2)]
    terms += [expected(pi, v, 3), occupancy(pi, 3)]
    for term in (*terms, softmax_pg(theta, 2, 2), natural_pg(theta, 2, 2)):
        others = {name: x for name, x in solvers.items() if name is not term.args[0]}
        for k in range(2):
            solved, defined = (Valuation(x, values).value(term(k)) for x in (solvers, others))
            assert abs(Real(solved) - defined) < Fraction(1, 10**9)


def test_the_sums_near_the_values_that_the_solvers_give():
    at = Valuation(bind(M), {pi: [R(1, 3), R(2, 3), Real(1)]}).value
    earned = total(t, 0, 11, gamma**t * expected(pi, mean(pi, r), t)(0))
    visits = (1 - gamma) * total(t, 0, 11, gamma**t * occupancy(pi, t)(0))
    for gap in V(pi)(0) - earned, d(pi)(0) - visits, (V_star - value_iteration(0 * mu, 12))(0):
        assert 0 < at(gap) < Fraction(1, 1000)


def test_the_gradient_is_that_of_automatic_differentiation():
    point = [R(1), R(0), R(2)]
    slopes = derivatives.gradient(lambda x: objective(x[:2], x[2:]), point)
    found = Valuation(bind(M), {theta: point}).value(gradient(theta))
    assert all(abs(a - b) < Fraction(1, 10**9) for a, b in zip(flat(slopes), found))


def objective(*rows):
    return sum(m * x for m, x in zip(M.mu, M.evaluate(softmax_policy(rows)).V))


def test_a_table_takes_a_state_and_an_action():
    assert pi(s, a) is pi(pair(s, a)) and P(s, a, s2) is P(pair(s, a), s2)
    with pytest.raises(InputError, match="takes one index"):
        v(s, a)


def test_transitions_with_a_formula_make_a_second_model():
    staying = transitions_of(lambda i, s: cases(s == state(i), 1, 0))

    @discounted.lemma
    def compared():
        error = norm(under(staying, ahead)(V(pi)) - ahead(V(pi)), "inf")
        yield norm(under(staying, V)(pi) - V(pi), "inf") <= gamma * error / (1 - gamma)
        p = yield proof
        with p.show(forall(i, over_states(lambda s: staying(i, s)) == 1)) as whole:
            there = over_states(lambda s: cases(s == state(i), 1, 0))
            p.termwise(over_states(lambda s: staying(i, s)) == there)
            p.use(single_term(f=lambda s: 1, k=state(i), **EACH_STATE))
        p.know(p.have(is_kernel(staying), whole))
        p.use(simulation(P_hat=staying))

    assert not replay(compared).failures
    assert check(theorems.tested(compared)).verdict == "holds"


def test_a_particular_mdp_is_a_model_of_the_theory():
    """One state, whose two actions pay 0 and 1, and are numbered backward."""
    bandit = Setting("a bandit")
    values = {S: 1, N: 2, gamma: R(1, 2), mu: STATES.entries(lambda s: 1)}
    values |= {r: PAIRS.entries(lambda i: 1 - i), P: lambda i, s: 1, actions: lambda s: 2}
    values |= {pair: lambda s, a: 1 - a, state: lambda i: 0, action: lambda i: 1 - i}
    model = discounted.interpretation(bandit, values)(lambda p: None)

    @bandit.narrowed(facts=model.facts).lemma
    def capped():
        yield model(V_star)(0) <= 2
        p = yield proof
        two = STATES.entries(lambda s: 2)
        step = p.have(model(T(two) <= two + 0), model(best_action_is_best["attained"])(v=two))
        p.qed(p.use(model(optimum_at_most)(v=two, c=0), step)(s=0))

    assert not replay(capped).failures


def test_the_example_of_the_manual_is_proved(tmp_path):
    page = (Path(__file__).parents[2] / "book" / "manual" / "theory_mdp.md").read_text("utf-8")
    (file := tmp_path / "example.py").write_text(re.findall("```python\n(.*?)```", page, re.S)[0])
    (claim,) = load([str(file)]).values()
    assert checking.check(claim, Budget(examples=30)).verdict == "proved"

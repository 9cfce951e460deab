"""Stand-alone scripts for counterexamples that the search finds in a user's claims."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction as F
from functools import partial, wraps
from itertools import islice

import pytest
from hypothesis import strategies as st

import verify as v
from verify.logic import any_of, assume, between, exists, forall, integer, sequence
from verify.report.findings import findings
from verify.report.scripts.writing import run_alone, script, scripts

x, n, t = sequence("x"), integer("n"), integer("t")
RISING = {"n": 2, "x": (F(0), F(1), F(3))}


def written(claim):
    result = v.check(claim, v.Budget(examples=30))
    assert result.verdict == "refuted", result.reason
    (found,) = findings({claim.id: claim}, {claim.id: result})
    made = scripts([found])[found.anchor]
    assert made.name, made.reason
    return found.entries[0], result


def false(body, given):
    return v.claim("mine.false", statement="It is false.", given=given)(body)


def dot(a, b):
    return 2 * sum(p * q for p, q in zip(a, b))


def test_a_users_helper_may_share_its_name_with_one_of_the_script():
    def body(M, eta):
        V = next(islice(v.natural_pg(M, eta), 1, None)).evaluation.V
        yield dot(M.mu, V) <= v.maximum(v.optimal(M).V)

    written(false(body, v.drawn(M=v.mdps(rewards=(0, 1)), eta=v.rationals(1, 2))))


@dataclass(frozen=True)
class Arm:
    mean: F

    def variance(self):
        return self.mean * (1 - self.mean)


@pytest.mark.parametrize(
    "given", [v.drawn(arm=st.builds(Arm, v.rationals(0, 1))), [{"arm": Arm(F(1, 2))}]]
)
def test_an_object_keeps_its_methods(given):
    written(false(lambda arm: arm.variance() <= v.R(1, 5), given))


@pytest.mark.parametrize(
    "body",
    [
        lambda M, pi: v.soft_evaluate(M, pi, v.R(1, 3)).A[0][1] >= 9,
        lambda M, pi: v.soft_backup(M, M.mu, v.R(1, 3))[0] >= 9,
        lambda M, pi: v.finite_horizon(M, 3, pi).d[2][0] + v.finite_horizon(M, 3).A[0][0][0] >= 9,
        lambda M, pi: M.evaluate(v.uniform_policy(M)).V[0] + v.binomial_tail(7, M.gamma, 3) >= 9,
        lambda M, pi: v.soft_optimal(M, v.R(1, 3)).V[0] + v.soft_optimal(M, v.R(2)).pi[0][0] >= 9,
        lambda M, pi: v.gain_and_bias(M, pi).bias[0] + 3 * v.gain_and_bias(M, pi).gain[0] >= 9,
        lambda M, pi: v.least_visitation(M) + replace(M, gamma=M.mu[0] / 3).evaluate(pi).V[0] >= 9,
        lambda M, pi: v.R(v.optimal(v.make_mdp([[[1], [1]]], [[0, "1/3"]], M.gamma)).V[0]) >= 9,
        lambda M, pi: v.gradient(lambda x: M.evaluate(v.softmax(x)).V[0], pi)[0][1] >= 9,
        lambda M, pi: (
            v.hessian(lambda x: v.entropy(x) * v.norm(x) / v.maximum(x), pi[0])[0][1] >= 9
        ),
        lambda M, pi: v.derivative(lambda t: [2**t - t**t * abs(t - 1) ** 3], M.gamma, 3)[0] >= 99,
        lambda M, pi: v.gradient(v.norm, [0, *pi[0]])[1] >= 9,
        # The solver has a function of its own that is called gradient.
        lambda M, pi: (
            next(islice(v.softmax_pg(M, v.R(1)), 1, None)).theta[0][1] + v.gradient(sum, M.mu)[0]
            >= 9
        ),
    ],
)
def test_a_stand_in_agrees_with_the_toolkit(body):
    M = v.make_mdp([[[1, 0], ["1/3", "2/3"]], [[0, 1]]], [[0, "1/5"], [1]], "1/2")
    entry, result = written(false(body, [{"M": M, "pi": ((F(1, 4), F(3, 4)), (F(1),))}]))
    left = run_alone(script(entry, {"M": M, "pi": ((F(1, 4), F(3, 4)), (F(1),))})).stdout
    value = left.partition("\n")[0].rpartition(" = ")[2]
    assert F(value) == pytest.approx(F(result.witness.sides[0]["value"]), rel=1e-12)


@pytest.mark.parametrize("f", [abs, lambda t: v.maximum(t, -t), v.sqrt])
def test_a_script_decides_nothing_where_there_is_no_derivative(f):
    entry, _ = written(false(lambda a: v.derivative(f, a) >= 9, [{"a": F(1)}]))
    done = run_alone(script(entry, {"a": F(0)}))
    assert done.returncode == 1 and re.search("Cannot tell|undefined", done.stderr)


def returned(a):
    yield a >= 0
    return a <= 1


@pytest.mark.parametrize(
    "form",
    [
        lambda a: {"small": {0: a <= 1}},
        lambda a: [("small", a >= 0, 0), ("small", [a <= 1], (1, "s")), v.Measured("a", a)],
        returned,
    ],
)
def test_a_script_reads_every_form_of_statement(form):
    entry, _ = written(false(form, [{"a": F(2)}]))
    assert "does not fail" in run_alone(script(entry, {"a": F(1)})).stderr


@pytest.mark.parametrize(
    "form", [lambda a: {"small": a <= 1}, lambda a: ("x", a <= 1, 0), returned]
)
def test_a_script_reads_every_form_of_hypothesis(form):
    entry, _ = written(replace(false(lambda a: a <= 0, [{"a": F(1)}]), hypotheses={"a ≤ 1": form}))
    assert "does not meet the hypothesis" in run_alone(script(entry, {"a": F(2)})).stderr


def doubled(function):
    return wraps(function)(lambda a: 2 * function(a))


def test_a_users_decorator_stays_only_if_it_wraps_the_function():
    @doubled
    def twice(a):
        return a

    @partial(false, given=[{"a": F(1)}])
    def body(a):
        yield twice(a) <= 1

    written(body)


@pytest.mark.parametrize(
    ("body", "names"),
    [
        (lambda a, b: v.chain(0, a, a * a, b[0] / 2, 9), ["a * a", "b[0] / 2"]),
        (lambda a, b: v.chain(a, *b, 9), ["b[0]", "b[1]"]),
        (lambda a, b: v.chain(F(5, 2), a), ["a", "F(5, 2)"]),
        (lambda a, b: v.equal(1, a), ["1", "a"]),
        (lambda a, b: list(map(v.equal, b, b[::-1])), ["", ""]),
    ],
)
def test_the_sides_of_a_link_are_named_by_their_source(body, names):
    result = v.check(false(body, [{"a": F(2), "b": (F(3), F(1))}]))
    assert [side["name"] for side in result.witness.sides] == names


def test_a_constant_in_the_name_of_a_side_is_given():
    entry, _ = written(false(lambda a, c=F(1, 3), k=2: a**k <= c * a, [{"a": F(1)}]))
    assert entry.witness.sentence.endswith("$c a$, which is 1/3.")
    assert [str(row) for row in entry.witness.rows()] == ["a = 1", "c = 1/3", "k = 2"]


@pytest.mark.parametrize(
    "conclusion",
    [
        forall(t, between(0, t, n), x(t) <= 2),
        forall(n, n >= 0, x(n) <= 2),
        forall(t, between(1, t, n), any_of(x(t) <= 2, x(t) >= 4)),
        exists(t, between(1, t, n), x(t) == 2),
    ],
)
def test_a_quantified_formula(conclusion):
    @v.theorem("mine.bounded", given=[RISING])
    def bounded():
        yield assume(forall(t, between(0, t, n - 1), x(t) <= x(t + 1)))
        yield conclusion

    entry, _ = written(bounded)
    assert run_alone(script(entry, {"n": 2, "x": (F(0), F(1), F(2))})).returncode == 1
    falling = run_alone(script(entry, {"n": 2, "x": (F(5), F(1), F(3))}))
    assert "does not meet the hypothesis" in falling.stderr


def test_the_foil_of_the_simulation_lemma():
    given = v.drawn(M=v.mdps(rewards=(0, 1)), N=v.nearby, pi=v.policies)

    @v.claim("mine.simulation", statement="Half the bound of the simulation lemma.", given=given)
    def halved(M, N, pi):
        epsilon = v.maximum(v.total_variation(M.P[s][a], N.P[s][a]) for s, a in M.pairs)
        error = v.norm(v.minus(M.evaluate(pi).V, N.evaluate(pi).V), "inf")
        yield error <= M.gamma * epsilon / (2 * (1 - M.gamma) ** 2)

    written(halved)

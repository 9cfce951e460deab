"""The prover: what it must prove, what it must refute, and what it must leave unproved."""

from dataclasses import replace

import pytest

import verify
from verify import integers, reals
from verify.arithmetic import R, ceil, chain, equal, exp, floor, log, maximum, minimum, sqrt
from verify.arithmetic.formula import Formula
from verify.claims.evaluation import judge
from verify.claims.proving.scalar_proofs import decision, scalar_of
from verify.logic.kernel.scalar import prove
from verify.papers.pg.ranges import PRINTED, TIGHTENED, assumption28, r, tau
from verify.search.checking import check

LINE = {"x": reals(), "y": reals()}
POSITIVE = {name: reals(gt=0) for name in "xyzc"}
UNIT = {"x": reals(ge=0, le=1), "y": reals(ge=0, le=1)}
OPEN = {"x": reals(gt=0, lt=1), "y": reals(gt=0, lt=1), "s": integers(ge=3)}
NATURAL = {name: reals(ge=0) for name in "xyzc"}
TINY = R(1, 10**12)


def x_in(**bounds):
    return {"x": reals(**bounds)}


def scalar(over, body, *hypotheses):
    named = {f"h{k}": h for k, h in enumerate(hypotheses)}
    return verify.step("t", over=over, hypotheses=named)(body)


def kl(x, y):
    return x * log(x / y) + (1 - x) * log((1 - x) / (1 - y))


def cosh(x):
    return (exp(x) + exp(-x)) / 2


def nesbitt(x, y, z):
    return x / (y + z) + y / (x + z) + z / (x + y)


def schur(x, y, z):
    return x * (x - y) * (x - z) + y * (y - x) * (y - z) + z * (z - x) * (z - y)


TRUE = {
    "tight at 1": (OPEN, lambda x: x ** R(1, 3) + (1 - x) / 3 * x ** R(3, 2) <= 1),
    "strict and tight at 1": (OPEN, lambda x: x ** R(1, 3) + (1 - x) / 6 * x ** R(1, 6) < 1),
    "unbounded exponent": (OPEN, lambda x, s: x ** (4 * s / 3 - R(5, 2)) <= x ** R(3, 2)),
    "a vanishing factor": (x_in(ge="0.9", lt=1), lambda x: x ** R(2, 3) - x >= R("0.3") * (1 - x)),
    "gap of Q-values": (
        PRINTED,
        lambda gamma, s: (gamma ** R(3, 2) - gamma**2) * tau(gamma, s) >= (1 - gamma) / 8,
    ),
    "depth": (PRINTED, lambda gamma, s, H: chain(R(2, 3), gamma ** (2 * H), gamma ** (2 * s))),
    "depth from 1": (assumption28(least_s=1), lambda gamma, s, H: gamma**H <= gamma**s),
    "reward": (
        PRINTED,
        lambda gamma, s, c_p: (
            r(gamma, s) + c_p * (1 - gamma) * gamma ** (2 * s - 2) <= sqrt(gamma) * tau(gamma, s)
        ),
    ),
    "repaired (160)": (
        TIGHTENED,
        lambda gamma, s: gamma * (gamma ** (2 * s) - R(1, 4) - tau(gamma, s)) >= R(1, 8),
    ),
    "Bernoulli": (OPEN, lambda x, s: x**s >= 1 - s * (1 - x)),
    "tangent": (LINE, lambda x: exp(x) - 1 >= x),
    "tanh": (x_in(ge=0), lambda x: (exp(x) - 1) / (exp(x) + 1) <= x),
    "chord": (x_in(ge=-1, le=0), lambda x: exp(x) - 1 <= x / 2),
    "quotient": (
        x_in(gt=0, le="1/2"),
        lambda x: [(exp(x) - 1) / x >= 1, (exp(x) - 1) / x < R(3, 2)],
    ),
    "parabola": (x_in(ge="1/8", le="7/8"), lambda x: chain(R(7, 64), x * (1 - x), R(1, 4))),
    "absolute log": (x_in(gt=0, le="1/2"), lambda x: abs(log(x)) / (1 - x) <= 2 * log(1 / x)),
    "monomials": (
        PRINTED,
        lambda gamma, eta, c_m, N: (
            32 * log(7) * N / (7 * gamma**3 * c_m * eta) < 15 * N / (c_m * eta)
        ),
    ),
    "small step": (PRINTED, lambda gamma, eta, c_m: 28 * c_m * eta * (1 - gamma) < R(1, 2)),
    "buffers": (
        PRINTED,
        lambda gamma, c_m, c_b1, c_b2: 15 * c_b1 / c_m <= log(3) / (1 + 8 * c_m / c_b2),
    ),
    "induction step": (
        {"c": reals(gt=0), "x": reals(gt=0, lt=lambda c: 1 / c), "y": reals(gt=0)},
        lambda x, y, c: 1 / y >= 1 / x + c,
        lambda x, y, c: y <= x - c * x**2,
    ),
    "met with equality": (
        {"c": reals(gt=0), "x": reals(gt=0, le=lambda c: 1 / (2 * c))},
        lambda x, c: 1 / (x - c * x**2) <= 1 / x + 2 * c,
    ),
    "proviso": (
        PRINTED,
        lambda gamma, s: gamma ** (2 * s) - gamma / 4 > sqrt(gamma) * tau(gamma, s),
        lambda gamma, s: gamma ** (2 * s) > R(3, 4),
    ),
    "tight proviso": (
        PRINTED,
        lambda gamma, s: gamma ** (2 * s) - R(1, 4) > R(1, 2),
        lambda gamma, s: gamma ** (2 * s) > R(3, 4),
    ),
    "triangle": (LINE, lambda x, y: abs(x + y) <= abs(x) + abs(y)),
    "max and min": (LINE, lambda x, y: equal(maximum(x, y) + minimum(x, y), x + y)),
    "means": (POSITIVE, lambda x, y: sqrt(x * y) <= (x + y) / 2),
    "roots": (POSITIVE, lambda x, y: sqrt(x + y) <= sqrt(x) + sqrt(y)),
    "telescope": (POSITIVE, lambda x: 1 / sqrt(x + 1) <= 2 * (sqrt(x + 1) - sqrt(x))),
    "log at infinity": (POSITIVE, lambda x: log(1 + 1 / x) >= 1 / (x + 1)),
    "softplus": (LINE, lambda x: log(1 + exp(x)) > x),
    "entropy": (OPEN, lambda x: chain(-exp(-1) - TINY, x * log(x), 0)),
    "diagonal": (POSITIVE, lambda x, y: x * log(x / y) >= x - y),
    "Pinsker": (OPEN, lambda x, y: kl(x, y) >= 2 * (x - y) ** 2),
    "power of zero": (UNIT | {"c": reals(gt=1, le=2)}, lambda x, c: x**c <= x),
    "ceiling": (x_in(ge=1), lambda x: chain(x, R(0) + ceil(x), 2 * x)),
    "integers only": ({"n": integers(ge=0)}, lambda n: (n - 2) * (n - 3) >= 0),
    "identity": (OPEN, lambda x: equal(1 - sqrt(x), (1 - x) / (1 + sqrt(x)))),
    "identity of powers": (
        PRINTED,
        lambda gamma, s: equal(gamma ** R(3, 2) * tau(gamma, s - 1), r(gamma, s)),
    ),
    "identity of logs": (POSITIVE, lambda x, y: equal(log(4 * x / y**2) / 2, log(2 * sqrt(x) / y))),
    "constants": ({}, lambda: chain(log(3), sqrt(2), exp(R(1, 2)))),
    "a sliver to spare": (UNIT, lambda x: exp(x) - 2 * x >= 2 - 2 * log(2) - TINY),
    "cosh": (LINE, lambda x: cosh(x) <= exp(x**2 / 2)),
    "x log x": (POSITIVE, lambda x: x * log(x) >= -1 / exp(1)),
    "a turning point that moves": (POSITIVE, lambda x, c: x * exp(-c * x) <= 1 / (c * exp(1))),
    "a turning point outside": (
        OPEN | {"c": reals()},
        lambda x, c: x * log(x) - x >= c * x - exp(c),
    ),
    "Young": (
        POSITIVE | {"c": reals(gt=1)},
        lambda x, y, c: x * y <= x**c / c + y ** (c / (c - 1)) * (c - 1) / c,
    ),
    "Hoeffding": (
        UNIT | {"y": reals()},
        lambda x, y: (1 - x) * exp(-x * y) + x * exp((1 - x) * y) <= exp(y**2 / 8),
    ),
    "contact of order 6": (
        LINE,
        lambda x: exp(x) >= 1 + x + x**2 / 2 + x**3 / 6 + x**4 / 24 + x**5 / 120,
    ),
    "tight at both ends and inside": (
        OPEN,
        lambda x: -x * log(x) - (1 - x) * log(1 - x) >= 4 * log(2) * x * (1 - x),
    ),
    "Nesbitt": (POSITIVE, lambda x, y, z: nesbitt(x, y, z) >= R(3, 2)),
    "Schur": (NATURAL, lambda x, y, z: schur(x, y, z) >= 0),
    "homogeneous in four symbols": (
        POSITIVE,
        lambda x, y, z, c: x / (y + z) + y / (z + c) + z / (c + x) + c / (x + y) >= 2,
    ),
    "floor": (LINE, lambda x: [floor(x) <= x, x < floor(x) + 1]),
    "floors": (LINE, lambda x, y: floor(x) + floor(y) <= floor(x + y)),
    "floor of a constant": ({}, lambda: equal(floor(exp(2)), 7)),
    "next integer": ({k: integers() for k in "xy"}, lambda x, y: x + 1 <= y, lambda x, y: x < y),
    "a constant in disguise": (x_in(gt=0), lambda x: x / (x + 1) + 1 / (x + 1) > R(9, 10)),
    "constants that nearly cancel": ({}, lambda: 10**100 * log(1 + R(1, 10**100)) < 1),
    "a vast range": (x_in(ge=lambda: exp(1400), le=lambda: exp(1500)), lambda x: x > 1),
    "a diagonal on which two factors change sign": (
        LINE,
        lambda x, y: (x * exp(x) + y * exp(y)) / (exp(x) + exp(y)) >= (x + y) / 2,
    ),
    "the logistic function": (
        LINE,
        lambda x, y: abs(1 / (1 + exp(-x)) - 1 / (1 + exp(-y))) <= abs(x - y) / 4,
    ),
    "chi-squared": (OPEN, lambda x, y: kl(x, y) <= (x - y) ** 2 / (y * (1 - y))),
    "a turning point that leaves the box": (
        OPEN | {"c": reals(ge=-1, le=1)},
        lambda x, c: x * log(x) - x >= c * x - exp(c),
    ),
    "a hypothesis that bounds no symbol": (
        POSITIVE,
        lambda x, y: x * (1 + x) + y * exp(y) <= 1,
        lambda x, y: x * exp(x) + y * exp(y) <= 1,
    ),
    "a hypothesis that bounds each symbol": (
        LINE,
        lambda x, y: x + y <= 0,
        lambda x, y: exp(x) + exp(y) <= 2,
    ),
    "between two integers": ({"n": integers(ge=1)}, lambda n: 3**n >= n**3),
    "a narrow margin in a square": (
        UNIT,
        lambda x, y: exp(x + y) + exp(x - y) + (2 * y - x) ** 2 - 4 * x >= R("1.356"),
    ),
    "a thin domain": (UNIT, lambda x: x > R(1, 2), lambda x: (x * x - R(1, 2)) ** 2 < TINY**2),
}

FALSE = {
    "(160)": (
        PRINTED,
        lambda gamma, s: gamma * (gamma ** (2 * s) - R(1, 4) - tau(gamma, s)) >= R(1, 8),
    ),
    "proviso": (PRINTED, lambda gamma, s: gamma ** (2 * s) > R(3, 4)),
    "only as γ → 1": (PRINTED, lambda gamma: (1 - gamma) ** 2 >= TINY * (1 - gamma)),
    "sliver at a closed edge": (UNIT, lambda x: x >= TINY),
    "sliver at an open edge": (OPEN, lambda x: exp(x) <= exp(1 - TINY)),
    "sliver inside": (UNIT, lambda x: (x - R("0.3137")) ** 2 >= TINY**2 / 4),
    "irrational sliver": (UNIT, lambda x: exp(x) - 2 * x >= 2 - 2 * log(2) + TINY**2),
    "sliver in a square": (
        UNIT,
        lambda x, y: (x * x - R(1, 2)) ** 2 + (y - R(1, 3)) ** 2 >= TINY**2,
    ),
    "sliver under a hypothesis": (UNIT, lambda x, y: x <= y, lambda x, y: x <= y + TINY),
    "far away": (POSITIVE, lambda x: log(x) <= 100),
    "one point": (LINE, lambda x: exp(x) - 1 > x),
    "one closed end": (UNIT, lambda x: x * x < 1),
    "one integer": ({"n": integers(ge=0)}, lambda n: (n - 1000) ** 2 >= R(1, 2)),
    "a root of a square": (LINE, lambda x: equal(sqrt(x * x), x)),
    "nearly an identity": (OPEN, lambda x: equal(1 - sqrt(x), (1 - x) / (1 + sqrt(x) + TINY))),
    "across a pole": (LINE, lambda x: 1 / x <= 1, lambda x: x != 0),
    "Pinsker": (OPEN, lambda x, y: kl(x, y) >= R("2.001") * (x - y) ** 2),
    "Pinsker, on one side": (OPEN, lambda x, y: kl(x, y) - R("2.000001") * (x - y) ** 2 >= 0),
    "cosh": (LINE, lambda x: cosh(x) <= exp(x**2 / R("2.00001"))),
    "x log x": (POSITIVE, lambda x: x * log(x) >= TINY**2 - 1 / exp(1)),
    "strict at a turning point": (POSITIVE, lambda x: x * exp(-x) < exp(-1) - TINY),
    "Nesbitt": (POSITIVE, lambda x, y, z: nesbitt(x, y, z) >= R(3, 2) + TINY),
    "homogeneous, off its cone": (
        POSITIVE | {"z": reals(gt=-1)},
        lambda x, y, z: schur(x, y, z) >= 0,
    ),
    "strict Schur": (POSITIVE, lambda x, y, z: schur(x, y, z) > 0),
    "floor": (LINE, lambda x: floor(x) >= x - R(99, 100)),
    "a vast range": (
        x_in(ge=lambda: exp(1400), le=lambda: exp(1500)),
        lambda x: abs(log(x) - 1450) >= 1,
    ),
}

EMPTY = {
    "crossed ends": (x_in(ge=1, le=0), lambda x: x <= x + 1),
    "an open point": (x_in(gt=1, le=1), lambda x: x <= x + 1),
    "crossed irrational ends": (x_in(ge=lambda: exp(1500), le=lambda: exp(1400)), lambda x: x < 0),
    "no integer": ({"x": integers(gt=lambda: log(3), lt=lambda: log(7))}, lambda x: x > 0),
    "dependent": (UNIT | {"y": reals(ge=2, le=lambda x: x)}, lambda y: y > 0),
    "contradictory": (LINE, lambda x, y: x * x >= 0, lambda x, y: x < y, lambda x, y: y < x),
    "no real root": (LINE, lambda x: x * x >= 0, lambda x: equal(x * x, -1)),
    "no symbols": ({}, lambda: log(2) > 0, lambda: log(2) > 1),
}

UNDEFINED = {
    "cancelled pole": (UNIT, lambda x: x / x <= 2),
    "pole inside": (UNIT, lambda x: 1 / (3 * x - 1) ** 2 >= 0),
    "irrational pole": (UNIT, lambda x: (2 * x * x - 1) / (2 * x * x - 1) >= 0),
    "removable": (UNIT, lambda x: (exp(x) - 1) / x >= 1),
    "times zero": (UNIT, lambda x: 0 * log(x) <= 1),
    "root of a negative": (x_in(ge=-TINY, le=1), lambda x: sqrt(x) ** 2 <= 1),
    "exp of log": (LINE, lambda x: equal(exp(log(x)), x)),
    "negative base": (LINE, lambda x, y: x**y - x**y >= 0),
    "in a hypothesis": (UNIT, lambda x: x <= 1, lambda x: 1 / x >= 1),
    "in a bound": (UNIT | {"y": reals(ge=0, le=lambda x: 1 / x)}, lambda y: y >= 0),
    "in an idle branch": (UNIT, lambda x: maximum(1, log(x)) <= 1),
}


@pytest.mark.parametrize("name", TRUE)
def test_true_steps_are_proved(name):
    step = scalar(*TRUE[name])
    proof = step.proof(step)
    assert proof.proved, proof.method


@pytest.mark.parametrize("name", FALSE)
def test_false_steps_get_a_certified_counterexample(name):
    step = scalar(*FALSE[name])
    proof = step.proof(step)
    assert not proof.proved
    assert proof.counterexample is not None, proof.method
    assert judge(step, proof.counterexample, 100).status == "false"
    assert all(type(x) is int for k, x in proof.counterexample.items() if step.over[k].integer)


@pytest.mark.parametrize("name", UNDEFINED)
def test_a_step_with_an_undefined_point_is_not_proved(name):
    step = scalar(*UNDEFINED[name])
    proof = step.proof(step)
    assert not proof.proved
    assert proof.counterexample is not None or "defined" in proof.method


@pytest.mark.parametrize("name", EMPTY)
def test_a_step_about_nothing_is_not_proved(name):
    finding = decision(scalar(*EMPTY[name]))
    assert not finding.proved
    assert "meet the ranges and the hypotheses" in finding.method


def test_a_width_that_cancels_does_not_shrink_the_range():
    over = x_in(ge=0, le=lambda: 1 + 10**100 * log(1 + R(1, 10**100)))
    step = scalar(over, lambda x: x <= R(3, 2))
    assert not decision(step).proved
    assert check(step).verdict == "refuted"


def test_an_unknown_operation_is_refused():
    known = scalar_of(scalar(UNIT, lambda x: x >= 0).lemma.statement)[0]
    strange = Formula("sin", known.symbols["x0"]) >= 0
    finding = prove(replace(known, conclusions=[strange]), lambda _: False)
    assert not finding.proved
    assert "sin" in finding.method


@pytest.mark.parametrize("name", ["Nesbitt", "Schur", "floors"])
def test_a_second_solver_reads_the_goals_of_z3_and_finds_no_model(name):
    cvc5 = pytest.importorskip("cvc5")
    step = scalar(*TRUE[name])
    goals = dict(step.proof.goals())
    assert goals
    for goal, text in goals.items():
        solver = cvc5.Solver(cvc5.TermManager())
        solver.setOption("rlimit", "100000")
        parser = cvc5.InputParser(solver)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, goal)
        said = ""
        while not (command := parser.nextCommand()).isNull():
            said += command.invoke(solver, parser.getSymbolManager())
        assert said.split()[0] in ("unsat", "unknown")


def entropy(x, y, z):
    return -x * log(x) - y * log(y) - z * log(z)


SPACE = {name: reals() for name in "xyz"}
CONSTRAINED = {
    "ball": (
        SPACE,
        lambda x, y, z, k: x + y + z <= k * sqrt(3),
        lambda x, y, z: norm(x, y, z) <= 1,
    ),
    "sphere": (
        SPACE,
        lambda x, y, z, k: x * y * z <= k / sqrt(27),
        lambda x, y, z: equal(norm(x, y, z), 1),
    ),
    "simplex": (
        POSITIVE,
        lambda x, y, z, k: entropy(x, y, z) <= k * log(3),
        lambda x, y, z: equal(x + y + z, 1),
    ),
}


def norm(x, y, z):
    return x * x + y * y + z * z


@pytest.mark.parametrize("name", CONSTRAINED)
def test_a_constrained_bound_is_proved_and_its_near_miss_refuted(name):
    over, body, hypothesis = CONSTRAINED[name]
    assert decision(scalar(over, lambda x, y, z: body(x, y, z, 1), hypothesis)).proved
    assert decision(
        scalar(over, lambda x, y, z: body(x, y, z, R("0.999")), hypothesis)
    ).counterexample


def test_a_counterexample_is_found_in_a_range_of_a_thousand_orders():
    over = x_in(ge=lambda: exp(2000), le=lambda: exp(3000))
    assert decision(scalar(over, lambda x: abs(log(x) - 2500) >= 1)).counterexample


def test_a_product_that_is_nearly_tight_needs_no_long_try(monkeypatch):
    from verify.papers.pg.lemma05_initial_stage import eq128

    monkeypatch.delattr("verify.logic.kernel.scalar.prover.descents")
    assert decision(eq128.varied(over={**eq128.over, "c_p": reals(gt=0, lt=R(1, 1565))})).proved

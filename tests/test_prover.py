"""The prover: what it must prove, what it must refute, and what it must never prove."""

import collections
import contextlib
import operator
import random
from fractions import Fraction

import pytest

from verify.arithmetic import R, ceil, chain, equal, exp, log, maximum, minimum, sqrt
from verify.claims import Budget
from verify.claims.judging import judge
from verify.claims.proving import Step, integers, reals
from verify.papers.pg.ranges import PRINTED, TIGHTENED, assumption28, r, tau

LINE = {"x": reals(), "y": reals()}
POSITIVE = {name: reals(gt=0) for name in "xyzc"}
UNIT = {"x": reals(ge=0, le=1), "y": reals(ge=0, le=1)}
OPEN = {"x": reals(gt=0, lt=1), "y": reals(gt=0, lt=1), "s": integers(ge=3)}
TINY = R(1, 10**12)


def x_in(**bounds):
    return {"x": reals(**bounds)}


def scalar(over, body, *hypotheses):
    named = {f"h{k}": h for k, h in enumerate(hypotheses)}
    return Step(id="t", over=over, conclusions=body, hypotheses=named)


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
    "Pinsker": (
        OPEN,
        lambda x, y: x * log(x / y) + (1 - x) * log((1 - x) / (1 - y)) >= 2 * (x - y) ** 2,
    ),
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


def random_formula(generator, depth):
    """A function of x and y, which may well be undefined in places."""
    if depth == 0:
        c = R(generator.randint(-4, 6), generator.randint(1, 4))
        return generator.choice(
            [lambda x, y: x, lambda x, y: y, lambda x, y: x + c, lambda x, y: c * y]
        )
    f, g = (random_formula(generator, generator.randrange(depth)) for _ in "fg")
    operation = generator.choice(OPERATIONS)
    return lambda x, y: operation(f(x, y), g(x, y))


OPERATIONS = [
    *[operator.add, operator.sub, operator.mul] * 2,
    operator.truediv,
    operator.pow,
    maximum,
    minimum,
    lambda a, b: (a + b) ** 2,
    lambda a, b: a**3 - b,
    lambda a, b: abs(a - b),
    lambda a, b: exp(a) - b,
    lambda a, b: log(a) + b,
    lambda a, b: sqrt(a) * b,
]
SPANS = [
    reals(ge=0, le=1),
    reals(gt=0, lt=1),
    reals(gt="1/2", le=3),
    reals(ge=-1, le=2),
    reals(gt=0),
    integers(ge=1, le=6),
]
DEPENDENT = [
    reals(ge=0, le=lambda x: x),
    reals(gt=lambda x: x * x),
    integers(ge=1, lt=lambda x: 3 + x),
]


def random_step(seed):
    """A step that is a near thing: its bound is close to the least value on a few instances."""
    generator = random.Random(seed)
    f, h = random_formula(generator, 3), random_formula(generator, 1)
    over = {"x": generator.choice(SPANS), "y": generator.choice(SPANS + DEPENDENT)}
    hypotheses = [lambda x, y: h(x, y) >= R(1, 2)] * (generator.randrange(3) == 0)
    probe = scalar(over, lambda x, y: f(x, y) >= 0, *hypotheses)
    values = []
    for instance in probe.given(Budget(examples=12, seed=seed)):
        with contextlib.suppress(ArithmeticError):
            value = f(R(instance["x"]), R(instance["y"]))
            if (abs(value) < 1000).truth:
                values.append(Fraction(round(100 * float(value)), 100))
    bound = min(values, default=0) - generator.choice([0, 0, Fraction(1, 100), 1])
    relation = generator.choice([operator.ge, operator.gt])
    return scalar(over, lambda x, y: relation(f(x, y), bound), *hypotheses)


def contradiction(step):
    """An instance on which the step is false or divides by zero, by the engine's own arithmetic."""
    for instance in step.given(Budget(examples=150, seed=1)):
        outcome = judge(step, instance, 30)
        if outcome.status == "false" or "ZeroDivision" in outcome.reason:
            return instance
    return None


def test_no_random_step_is_both_proved_and_false():
    verdicts = collections.Counter()
    for seed in range(50):
        step = random_step(seed)
        proof = step.proof(step)
        if proof.proved:
            assert contradiction(step) is None, step.text
        elif proof.counterexample is not None:
            assert judge(step, proof.counterexample, 100).status == "false", step.text
        verdicts[proof.proved, proof.counterexample is not None] += 1
    assert verdicts[True, False] >= 15
    assert verdicts[False, True] >= 5

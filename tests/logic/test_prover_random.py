"""The prover on seeded random formulas, against plain evaluation.

For a longer run of the false ones, run this file with a first seed and a last.
"""

import collections
import contextlib
import operator
import random
import sys
from fractions import Fraction
from unittest.mock import patch

import verify
from verify import integers, reals
from verify.arithmetic import (
    InputError,
    R,
    equal,
    exp,
    floor,
    log,
    maximum,
    minimum,
    precision,
    sqrt,
)
from verify.claims import Budget
from verify.claims.evaluation import judge
from verify.claims.proving.scalar_proofs import scalar_of
from verify.logic.kernel.scalar import boxes
from verify.logic.kernel.scalar.conditions import Conditions
from verify.logic.kernel.scalar.evaluation import breaks
from verify.logic.kernel.scalar.prover import _Attempt


def scalar(over, body, *hypotheses):
    named = {f"h{k}": h for k, h in enumerate(hypotheses)}
    return verify.step("t", over=over, hypotheses=named)(body)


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
    lambda a, b: a * log(a) - b,
    lambda a, b: exp(a * b) + a,
    lambda a, b: b - floor(a),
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
    for seed in range(30):
        step = random_step(seed)
        proof = step.proof(step)
        if proof.proved:
            assert contradiction(step) is None, step.text
        elif proof.counterexample is not None:
            assert judge(step, proof.counterexample, 100).status == "false", step.text
        verdicts[proof.proved, proof.counterexample is not None] += 1
    assert verdicts[True, False] >= 8
    assert verdicts[False, True] >= 3


AWKWARD = [
    reals(),
    reals(ge=-(10**30), le=10**40),
    reals(gt=R(1, 10**50), lt=1),
    reals(ge=lambda: exp(1400), le=lambda: exp(1500)),
    reals(ge=lambda: exp(-1500), le=lambda: exp(-1400)),
    reals(ge=0, le=lambda: 1 + 10**100 * log(1 + R(1, 10**100))),
    reals(gt=lambda: log(2), lt=lambda: sqrt(3)),
    reals(ge=lambda: -exp(1)),
    integers(gt=lambda: -exp(2), le=lambda: exp(5)),
]
ENTANGLED = [
    reals(ge=lambda x: x, le=lambda x: x * x),
    reals(gt=lambda x: -abs(x), lt=lambda x: exp(1) * x),
    reals(ge=lambda x: 1 - x, le=lambda: sqrt(5)),
    reals(le=lambda x: log(1 + x * x)),
    integers(ge=lambda x: x / 2, le=lambda x: 2 * x + 1),
]


def false_step(seed):
    """A step that fails on a known instance, and on few others; None if the draw gives none."""
    generator = random.Random(seed)
    f, h = random_formula(generator, 3), random_formula(generator, 1)
    over = {
        "x": generator.choice(AWKWARD + SPANS),
        "y": generator.choice(ENTANGLED + DEPENDENT + AWKWARD[-3:] + SPANS[:3]),
    }
    hypotheses = [lambda x, y: h(x, y) >= R(1, 2)] * (generator.randrange(4) == 0)
    seen = []
    for instance in scalar(over, lambda x, y: f(x, y) >= 0, *hypotheses).given(Budget(12, seed)):
        with contextlib.suppress(ArithmeticError), precision(50):
            value = R(f(R(instance["x"]), R(instance["y"])))
            if value.ball.rel_accuracy_bits() > 80 and abs(abs(value.ball).log()) < 4000:
                seen.append((Fraction(value.ball.mid().str(20, radius=False)), instance))
    if not seen:
        return None
    dip = generator.randrange(3) == 0
    least, instance = generator.choice(seen) if dip else min(seen, key=lambda pair: pair[0])
    margin = abs(least) / 10 ** generator.choice([2, 9, 15])

    def body(x, y):
        return abs(f(x, y) - least) >= margin if dip else f(x, y) >= least + margin

    step = scalar(over, body, *hypotheses)
    return step if judge(step, instance, 50).status == "false" else None


def pinned_step(seed):
    """A step that fails, by a hair or by being strict, at a point on the edge of its hypotheses."""
    generator = random.Random(seed)
    over = {name: generator.choice([reals(), *SPANS]) for name in "xy"}
    at = {name: generator.choice([0, 1, 2, R(1, 2)]) for name in "xy"}

    def through(f, *relations):
        relation = generator.choice(relations)
        return lambda x, y: relation(f(x, y), f(R(at["x"]), R(at["y"])))

    sides = [random_formula(generator, generator.randrange(2)) for _ in range(2)]
    hypotheses = [through(h, operator.ge, operator.le, equal) for h in sides]
    f = random_formula(generator, 2)
    body = through(f, operator.gt, operator.ne, lambda a, b: a >= b + R(1, 10**9))
    instance = {name: R(x).fraction() for name, x in at.items()}
    if any(over[name].integer and x.denominator > 1 for name, x in instance.items()):
        return None
    step = scalar(over, body, *hypotheses)
    with contextlib.suppress(ArithmeticError, InputError):
        return step if breaks(*named(step, instance)) else None


def named(step, instance):
    known, names = scalar_of(step.lemma.statement)
    return known, {symbol: instance[name] for symbol, name in names.items()}


def wrongly_proved(step):
    """Whether any kind of search proves it, even with the samples at the corners taken away.

    Those samples end a search for a false goal early, and so would hide a rule that is unsound.
    """
    known = scalar_of(step.lemma.statement)[0]
    attempt = _Attempt(known, known.conclusions[0], lambda _: False)
    with precision(80), patch.object(boxes, "_corners", lambda _: ()):
        for loose, solver in (False, False), (False, True), (True, True):
            if attempt.run(Conditions(100), loose, solver).proved:
                return True
    return False


def survey(seeds, draw=false_step):
    steps = {seed: step for seed in seeds if (step := draw(seed))}
    return len(steps), [seed for seed, step in steps.items() if wrongly_proved(step)]


def test_no_false_step_is_proved_on_wide_irrational_and_dependent_ranges():
    count, proved = survey(range(24))
    assert count >= 12
    assert proved == []


def test_no_step_is_proved_that_fails_on_the_edge_of_its_hypotheses():
    count, proved = survey(range(60), pinned_step)
    assert count >= 12
    assert proved == []


if __name__ == "__main__":
    for draw in false_step, pinned_step:
        found = survey(range(*map(int, sys.argv[1:])), draw)
        print("false steps, and the seeds of those proved:", *found)

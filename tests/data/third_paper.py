"""A small paper of a user's, with one flaw of each kind that a report can show."""

import math
from dataclasses import dataclass
from fractions import Fraction as F

import numpy as np

import verify
from verify import (
    Cause,
    Erratum,
    Lapse,
    Paper,
    R,
    Real,
    claim,
    drawn,
    exp,
    make_mdp,
    mdps,
    policies,
    reals,
    step,
)

PAPER = Paper("doe", "Doe (2030)", title="Short steps")
SIGN = Cause("The bound needs x ≥ 0", "statement", "Theorem 1 needs it too.", "Assume x ≥ 0.")
HALF, TENTH = F(1, 2), R(1, 10)
LOG2 = verify.log(2)
CHOICE = make_mdp([[[1, 0], [0, 1]], [[0, 1]]], [[0, 0], [1]], gamma="1/2")


def gain(M, pi, other):
    return verify.dot(M.mu, verify.minus(M.evaluate(other).V, M.evaluate(pi).V))


@dataclass(frozen=True)
class Box:
    side: Real

    def area(self) -> Real:
        return self.side**2


@step(
    "doe.lemma1",
    over={"x": reals(ge=-1, le=1)},
    erratum=Erratum({"x": F(-1, 2)}, "The exponential is below 1 there.", cause=SIGN),
)
def lemma1(x):
    yield exp(x) >= 1 + abs(x)


lemma1_repaired = lemma1.repaired(over={"x": reals(ge=0, le=1)})


@claim(
    "doe.lemma1.step1",
    step_of="doe.lemma1",
    statement="$x \\ge 0$",
    given=[{"x": F(1)}],
    erratum=Erratum({"x": F(-1)}, "No sign is assumed.", cause=SIGN),
)
def sign(x):
    yield x >= 0


sign_repaired = sign.repaired(hypotheses={"x ≥ 0": lambda x: x >= 0})


@claim(
    "doe.theorem1",
    title="No policy gains",
    statement=r"$V^{\pi'}(\mu) - V^\pi(\mu) \le \frac{1}{10}$",
    given=[{"M": CHOICE, "pi": ((F(1), F(0)), (F(1),)), "other": ((HALF, HALF), (F(1),))}],
    hypotheses={"γ < 1": lambda M: M.gamma < 1, "small": lambda M: [M.S <= 2, M.gamma >= HALF]},
    uses=("doe.lemma1",),
)
def theorem1(M, pi, other, c=TENTH):
    yield "gain", gain(M, pi, other) <= c


@claim(
    "doe.lemma2",
    statement="The area is at most the side and log 2.",
    given=[{"box": Box(HALF)}],
    hypotheses={f"side ≥ {k}": lambda box, k=k: box.side >= k for k in (0, -1)},
    erratum=Erratum({"box": Box(F(3))}, "Not for a long side."),
)
def lemma2(box):
    yield box.area() <= box.side * math.factorial(1) + LOG2


lemma2_repaired = lemma2.repaired(hypotheses={"side ≤ 1": lambda box: box.side <= 1})


@claim("doe.lemma3", statement="An estimate.", given=[{"x": HALF}])
def lemma3(x):
    yield Real.estimate(x, R(1, 100)) <= 0


@claim("doe.lemma4", statement="It counts with NumPy.", given=[{"x": HALF}])
def lemma4(x):
    yield x * int(np.prod([2, 3])) <= 1


@claim(
    "doe.lemma5",
    statement=r"$d \ge 0$",
    given=drawn(M=mdps(), pi=policies),
    lapses=(Lapse("The limit is taken too soon."), Lapse("i for j.", "Write j.", severity="slip")),
)
def lemma5(M, pi):
    yield [d >= 0 for d in M.evaluate(pi).d]

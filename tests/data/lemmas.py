"""A user's own claims, for the tests of the front ends. Each fault is switched on from outside."""

import os
import signal
import time
from fractions import Fraction

from hypothesis import strategies as st

from verify import Erratum, Foil, R, Real, claim, rationals

FAULT = os.environ.get("FAULT", "")
UNIT = st.fixed_dictionaries({"x": rationals(0, 1)})


@claim(
    "my.peak",
    statement=r"$x(1 - x) \le 1/4$" + " on the unit interval" * (FAULT == "reworded"),
    given=UNIT,
    foil=Foil("1/5", c=R(1, 5)),
    figures=lambda: {"t": Real.estimate({"moved": 103, "nudged": 101}.get(FAULT, 100), 1)},
)
def peak(x, c=Fraction(1, 5 if FAULT == "false" else 4)):
    yield "(1)", x * (1 - x) <= c


@claim(
    "my.square",
    statement=r"$x^2 < x$ <script>alert(1)</script>",
    given=UNIT,
    erratum=Erratum({"x": Fraction(1)}, "At **1** the sides are equal."),
)
def square(x):
    yield x**2 < x


def weak(x):
    yield x**2 <= x


if FAULT != "unrepaired":
    square_repaired = square.repaired(statement=r"$x^2 \le x$", conclusions=weak)

if FAULT != "removed":

    @claim("my.tail", statement=r"$x \le 1$", given=UNIT)
    def tail(x):
        if FAULT == "dies":
            os.kill(os.getpid(), signal.SIGKILL)
        if FAULT == "hangs":
            open("hanging", "w").close()
            time.sleep(600)
        yield x <= 1

"""Textbook results on probability."""

from hypothesis import strategies as st

import verify as v
from verify import Foil, R, claim, drawn, exp, step

gallery = v.Paper("gallery", "Gallery")

# fmt: off


@claim("gallery.hoeffding", foil=Foil("2.5 for 2", c=R("2.5")),
       statement=r"$\Pr[\mathrm{Bin}(n,p) \ge n(p+t)] \le \exp(-2nt^2)$",
       given=drawn(n=st.integers(1, 200), p=v.rationals(0, 1), t=v.rationals(0, 1)))
def hoeffding(n, p, t, c=2):
    yield v.binomial_tail(n, p, n * (p + t)) <= exp(-c * n * t**2)


@step("gallery.coin", over={"x": v.reals()})
def coin(x):
    yield (exp(x) + exp(-x)) / 2 <= exp(x**2 / 2)

"""Textbook results on convexity."""

from hypothesis import strategies as st

import verify as v
from verify import drawn, step
from verify.logic import assume, between, forall, integer, proof, sequence, total

gallery = v.Paper("gallery", "Gallery")

# fmt: off


@step("gallery.pinsker", over={"p": v.reals(gt=0, lt=1), "q": v.reals(gt=0, lt=1)})
def pinsker(p, q, c=2):
    yield c * (p - q) ** 2 <= v.kl([p, 1 - p], [q, 1 - q])


f, g, n, t, T = sequence("f"), sequence("g"), integer("n"), integer("t"), integer("T")


@v.theorem("gallery.descent", given=drawn(T=st.integers(0, 4), f=v.vectors(v.rationals(0, 1), 5),
                                          g=v.vectors(v.rationals(-1, 1), 4)))
def descent():
    yield assume(T >= 0, forall(t, between(0, t, T - 1), f(t + 1) <= f(t) - g(t)))
    yield total(t, 0, T - 1, g) <= f(0) - f(T)


@proof(descent)
def by_induction(p):
    goal = forall(n, between(0, n, T), total(t, 0, n - 1, g) <= f(0) - f(n))
    with p.induction(goal, total(t, 0, -1, g)) as case:
        p.qed(case.hypothesis, total(t, 0, n, g))
    p.qed(case(n=T))

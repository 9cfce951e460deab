"""A user's claims of each kind. The ledger and the corpus beside this file were written for them
by the release that had ledger format 2, so edit none of the three."""

from hypothesis import strategies as st

from verify import Erratum, Foil, R, axiom, claim, drawn, exp, rationals, reals, step, theorem
from verify.logic import assume, cited, forall, integer, proof, real, sequence, total

x, n, k, a = real("x"), integer("n"), integer("k"), sequence("a")
UNIT = st.fixed_dictionaries({"x": rationals(0, 1)})
SLOPE, HALF = 11, R(1, 2)


def line(x):
    return 1 + SLOPE * x


@claim(
    "old.python",
    statement=r"$e^x \le 1 + cx$ on the unit interval.",
    given=UNIT,
    hypotheses={"x is small": lambda x: x <= 12},
    constants={"shift": 13},
    foil=Foil("less", shift=-1),
    effort=0.02,
)
def python(x, shift=0):
    yield exp(x) <= line(x) + shift


@step(
    "old.step",
    over={"u": reals(gt=0, lt=14), "v": reals(ge=0, le=lambda u: 15 * u)},
    hypotheses={"v is small": lambda v: v <= 16},
    effort=0.02,
)
def scalar(u, v):
    yield u + v <= 170


@theorem("old.default", effort=0.02)
def default():
    yield assume(x >= 0, x <= 2)
    yield x * x <= 18 * x


@proof(default)
def _(p):
    p.qed()


@theorem("old.sum", effort=0.02)
def summed():
    yield assume(n >= 1, forall(k, k >= 0, a(k) >= 0))
    yield total(k, 0, n - 1, a(k)) >= -19


@axiom("old.axiom", given=drawn(x=rationals(1, 5)), effort=0.02)
def reciprocal():
    yield assume(x > 0)
    yield x + 1 / x >= 2


@theorem("old.from_axiom", given=drawn(x=rationals(1, 5)), effort=0.02)
def from_axiom():
    yield assume(x > 0)
    yield x + 1 / x >= 1


@proof(from_axiom)
def _(p):
    p.qed(p.use(reciprocal))


@cited("Squares")
def squares():
    yield (x - 1) * (x - 1) >= 0


@theorem("old.from_cited", given=drawn(x=rationals(1, 5)), effort=0.02)
def from_cited():
    yield x * x + 21 >= 2 * x


@proof(from_cited)
def _(p):
    p.qed(p.use(squares))


@theorem("old.printed", erratum=Erratum({"x": R(1)}, "Too small."), effort=0.02)
def printed(c=HALF):
    yield assume(x <= 1)
    yield x <= c


repair = printed.repaired(constants={"c": 22})


@proof(repair)
def _(p):
    p.qed()

"""The sums in the proof of Lemma 19, for any path in the box and any martingale."""

from verify.theories import convex
from verify.theories.probability import *

from ..instances.walks import tosses
from ..lemma13_bernstein import SIZED, Y, bounded_steps, centred
from ..theory.concentration import *

n, D = integer("n"), real("D")
path, v_star = convex.point_sequence("path", "v_{#1}"), convex.point("v_star", r"v_\star")
steps = scalars.narrowed(step_of="reps.lemma19")


@steps.step(
    "reps.lemma19.step6", title="The step sizes sum to at most 2√T", over={"t": integers(ge=1)}
)
def harmonic(t: Real) -> Conclusions:
    r"""This is the induction step of $\sum_{t \le T} 1/\sqrt t \le 2\sqrt T$."""
    yield 2 * sqrt(t - 1) + 1 / sqrt(t) <= 2 * sqrt(t)


def _d(t: Any) -> Any:
    return convex.squared(path(t) - v_star)


_FALLS = (_d(t) - _d(t + 1)) * sqrt(t)
_WEIGHED = _d(t) * (sqrt(t) - sqrt(t - 1))
RISE, RISES = sqrt(t + 1 - 1) - sqrt(t - 1), telescoping(f=lambda t: sqrt(t - 1), low=1, high=T)


def _on_a_path(*points: Any, v_star: Any) -> Instance:
    """The points are v_1, v_2, …"""
    sizes = {"n": len(v_star), "T": len(points) - 1, "D": Fraction(1), "c": Fraction(1, 2)}
    return {"path": dict(enumerate(points, 1)), "v_star": v_star} | sizes


def _telescope(diameter_squared: Any) -> Stating:
    iterates = forall(t, between(1, t, T + 1), abs(path(t)) <= D)
    yield from (assume(T >= 1, c > 0), assume({"all lie in the box": [iterates, abs(v_star) <= D]}))
    yield "bound", total(t, 1, T, _FALLS) / (2 * c) <= diameter_squared * sqrt(T) / (2 * c)
    yield "by parts", total(t, 1, T, _FALLS) == total(t, 1, T, _WEIGHED) - _d(T + 1) * sqrt(T)


@convex.euclidean.theorem(
    "reps.lemma19.step5",
    step_of="reps.lemma19",
    title="The distances telescope",
    reading="What is checked is the deduction: of v_t the proof knows only that it is in the box.",
    edges=[_on_a_path((0, 0, 0), *[(1, 1, 1)] * 99, (-1, -1, -1), v_star=(-1, -1, -1))],
    cost=3,
    erratum=Erratum(
        _on_a_path((0, 0), (1, 1), v_star=(1, 1)),
        r"""The distances are Euclidean, but $D$ bounds the largest entry. The squared diameter of
        the box is $4|S|D^2$.""",
        r"With their printed steps, the bounds of Lemmas 19 and 10 gain a factor $|S|$.",
        cause=causes.EUCLIDEAN_DIAMETER,
    ),
)
def telescope() -> Stating:
    r"""There are $n = |S|$ states, and $\tau_t = c/\sqrt t$."""
    yield from _telescope(D**2)


@telescope.repairing(foil=Foil("3.6 for 4", C=R("3.6")))
def telescope_repaired(C: Real | int = 4) -> Stating:
    yield from _telescope(C * n * D**2)
    p = yield proof
    f, weighed = entries(t, _d(t) * sqrt(t - 1)), total(t, 1, T, _WEIGHED)
    parts = total(t, 1, T, _FALLS) == weighed - total(t, 1, T, f(t + 1) - f(t))
    same = p.have("by parts", p.termwise(parts, over=t), telescoping(f=f, low=1, high=T))
    with p.each_term(weighed <= 4 * n * D**2 * total(t, 1, T, RISE), t) as each:
        p.qed(p.termwise(_d(t) <= 4 * n * D**2, p["all lie in the box"]), p.have(RISE >= 0))
    p.have("bound", same, each, RISES, p.termwise(_d(T + 1) >= 0))


@centred.theorem(
    "reps.eq36",
    step_of="reps.lemma19",
    title="The noise terms cancel to within √T",
    reading="The printed bound has t for the end of the sum.",
    edges=[tosses(1, Fraction(1, 2), Fraction(49, 100))],
    foil=Foil("0.84 U for 2U", C=R("0.84")),
)
def eq36(C: Any = 2) -> Stating:
    r"""Here $Y_t$ is $-X_t$, and $c$ is $U_1$."""
    bound = summed(t, Y) <= C * c * sqrt(t * log(2 * t**2 / delta))
    yield SIZED
    yield with_probability(T, 1 - delta, at_all_times(T, bound))
    p = yield proof
    level = log(2 * t**2 / delta)
    p.defined(first := p.calculus(forall(t, t >= 1, level >= R(1, 2))))
    with given_events(p, "", p.use(bounded_steps)) as event:
        later = p.calculus(forall(t, t >= 2, ell(delta) <= R("1.16") * level))
        root = sqrt(t * level)
        either = (t <= 2 * root) | (R("1.85") * sqrt(t * ell(delta)) <= 2 * root)
        p.qed(event.supposed, p.have(either, first, later))


@steps.step(
    "reps.lemma19.step9",
    title="The martingale term joins the maximum",
    over={
        "G": reals(gt=0),
        "beta": reals(gt=0, le=1),
        "T": integers(ge=1),
        "delta": reals(gt=0, lt=1),
    },
    erratum=Erratum(
        {"G": Fraction(1000), "beta": Fraction(1, 4), "T": 100, "delta": Fraction(1, 100)},
        r"""Where $(|S| + 1)\eta D$ is the largest entry, the maximum does not grow, and so cannot
        absorb a positive term. Nor can $\ln\ln(2T)$ cover the $\ln T$ of (36) for all $T$.""",
        r"""Lemma 13 in place of (36) gives the iterated logarithm, and with the longer step the
        sum of all terms is within $36$.""",
        cause=causes.MARTINGALE_TERM,
    ),
)
def absorbed(G: Real, beta: Real, T: Real, delta: Real) -> Conclusions:
    r"""Write $G = (|S| + 1)\eta D$, put $U_1 = 8D/\beta$, and divide by $D\sqrt T$."""
    before = 36 * maximum(G, 18 / beta, 16) + 16 / beta * sqrt(log(2 * T**2 / delta))
    noise = (18 + 16 * sqrt(lnln(2 * T) + log(R("5.2") / delta))) / beta
    yield before <= 36 * maximum(G, noise, 16)


absorbed_repaired = absorbed.repaired(
    lambda m, C, x, y: 4 * m + 32 + 40 * x + 8 * C + R("70.4") * y <= 29 * m,
    lead=r"""Let $m$ be the maximum in the bound, $C = \sqrt{c'}$, $x = 1/\beta$ and
    $y = \sqrt{L_T}/\beta$, and divide the repaired sum by $D\sqrt T$.""",
    over={
        "m": reals(ge=34),
        "C": reals(gt=0, le=lambda m: 2 * m),
        "x": reals(gt=0, le=lambda m: m / 34),
        "y": reals(gt=0, le=lambda m: m / 16),
    },
    edges=(),
)

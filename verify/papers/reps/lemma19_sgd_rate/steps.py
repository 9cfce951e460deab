"""The steps in the proof of Lemma 19."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import Number, R, Real, equal, log, maximum, minus, norm, sqrt, squared_norm
from verify.arithmetic.strategies import magnitudes, rationals, vectors
from verify.claims import About, Conclusions, Erratum, Foil, Instance, claim
from verify.claims.proving import integers, reals, step
from verify.mdp import MDP
from verify.papers.reps import causes
from verify.papers.reps.assumptions import ASSUMPTIONS, POSITIVE_ETA, dual_radius, regular_mdps
from verify.papers.reps.concentration import CONFIDENCE, deltas, lnln, walk_exit
from verify.papers.reps.lemma18_plug_in_gradient.statement import lemma18
from verify.papers.reps.sgd_runs import two_rooms
from verify.papers.reps.withdrawn import unrepaired
from verify.solvers.reps import KL, Vector, enclose, gradient


@step(
    "reps.lemma19.step1",
    step_of="reps.lemma19",
    title="The batch of (35) is large enough for Lemma 18",
    lead=r"Write $y = \eta^2\gamma^2\|v_t\|_\infty^2$.",
    over={"y": reals(ge=0)},
    erratum=Erratum(
        {"y": Fraction(1)},
        "Condition (35) has 280 where Lemma 18 asks for 480.",
        "None: Lemma 18 holds with 280. Lemma 10's constant 525 comes from 280, and so stands.",
        cause=causes.SMALLER_BATCH,
    ),
)
def batch(y: Real) -> Conclusions:
    yield maximum(280 * y, 1) >= maximum(480 * y, 1)


batch_repaired = replace(
    lemma18,
    id="reps.lemma19.step1.repaired",
    step_of="reps.lemma19",
    title=batch.title,
    statement="Lemma 18 holds with 280 in place of 480. Its bound (32) is then (37).",
    constants={"C": 280},
    equations=(),
    lapses=(),
    cost=5,
)


def _in_the_box(M: MDP) -> st.SearchStrategy[Instance]:
    return st.fixed_dictionaries({"eta": magnitudes(-2, 3), "u": vectors(rationals(-1, 1), M.S)})


def _corner(rare: str, eta: str) -> Instance:
    return {"M": two_rooms(rare, 1, 0)["M"], "eta": Fraction(eta), "u": (Fraction(1), Fraction(-1))}


_BOX: dict[str, Any] = {
    "step_of": "reps.lemma19",
    "given": About("M", regular_mdps(states=(1, 3), actions=(1, 2)), _in_the_box),
    "hypotheses": {
        **POSITIVE_ETA,
        **ASSUMPTIONS,
        "v = Du lies in the box": lambda u: norm(u, math.inf) <= 1,
    },
    "edges": [_corner("1/2", "1000"), _corner("1/2", "1/100")],
    "cost": 5,
}
_POINT = r"Let $\|v\|_\infty \le D$, with the $D$ and the $v_\star$ of Lemma 5."


@claim(
    "reps.lemma19.step2",
    title="The distance from an iterate to the optimum",
    statement=_POINT + r" Then $\|v - v_\star\|_\infty \le D$.",
    uses=("reps.lemma5",),
    reading="What is checked is the deduction: of v_t the proof knows only that it is in the box.",
    erratum=Erratum(
        _corner("1/2", "1000"),
        "The box has radius $D$ and diameter $2D$.",
        "The bias term and the martingale term of the sum double. The constant 36 has room.",
        cause=causes.RADIUS_FOR_DIAMETER,
    ),
    **_BOX,
)
def distance(M: MDP, eta: Real, u: Vector, C: Number = 1) -> Conclusions:
    D = dual_radius(M, eta)
    yield norm(minus([D * x for x in u], enclose(M, KL(eta)).v), math.inf) <= C * D


distance_repaired = distance.repaired(
    statement=_POINT + r" Then $\|v - v_\star\|_\infty \le 2D$.",
    constants={"C": 2},
    foil=Foil("1.99 D for 2D", C=R("1.99")),
)


@claim(
    "reps.lemma19.step3",
    title="The gradient is bounded on the box",
    statement=_POINT + r" Then $\|\nabla J_D(v)\|_1 \le (|S| + 1)\eta D$.",
    foil=Foil("an eighth of the bound", share=R(1, 8)),
    **_BOX,
)
def gradient_norm(M: MDP, eta: Real, u: Vector, share: Number = 1) -> Conclusions:
    D = dual_radius(M, eta)
    yield norm(gradient(M, KL(eta), [D * x for x in u]), 1) <= share * (M.S + 1) * eta * D


@claim(
    "reps.eq36",
    step_of="reps.lemma19",
    title="The noise terms cancel to within √T",
    statement=r"""Let $X_t$ be martingale differences with $|X_t| \le U$. With probability at least
    $1 - \delta$, for all $T$, $$-\sum_{t=1}^T X_t \le 2U\sqrt{T\ln\frac{2T^2}{\delta}}.$$""",
    reading="The printed bound has t for T. It follows from Azuma's inequality and a union bound.",
    method="""The differences are independent and take two values. The probability of crossing
    within 200 steps is enclosed. Nothing is sampled, so there is no false alarm.""",
    given=st.fixed_dictionaries({"p": rationals(0, "1/2", open_low=True), "delta": deltas()}),
    hypotheses={**CONFIDENCE, "0 < p ≤ 1/2": lambda p: [p > 0, 2 * p <= 1]},
    edges=[{"p": Fraction(1, 2), "delta": Fraction(1, 10**12)}],
    foil=Foil("1.1 U for 2U", C=R("1.1")),
    cost=4,
)
def eq36(p: Real, delta: Real, C: Number = 2) -> Conclusions:
    failure = walk_exit(p, 200, lambda T: C * sqrt(T * log(2 * T**2 / delta)))
    yield "failure probability", failure <= delta


@step(
    "reps.lemma19.step4",
    step_of="reps.lemma19",
    title="The noise and the bias fit into c′",
    over={
        "gamma": reals(ge=0, lt=1),
        "beta": reals(gt=0, le=R(1, 2)),
        "xi": reals(gt=0, le=lambda beta: beta),
    },
    reading="""β ≤ 1/2, as the proof of Lemma 4 notes. Only an MDP with a single pair has a larger
    β, and its dual is constant.""",
)
def second_order(gamma: Real, beta: Real, xi: Real) -> Conclusions:
    kappa = 1 + xi / beta
    yield 80 / beta**2 * kappa**2 + 20 * (1 + gamma) ** 2 * xi**2 * kappa**2 <= 320 / beta**2 + 240
    yield 2 * (1 + gamma) * xi * kappa <= 8 * xi


second_order_again = unrepaired(second_order)


@st.composite
def _paths(draw: st.DrawFn) -> Instance:
    points = vectors(rationals(-1, 1), draw(st.integers(1, 4)))
    return {"v": tuple(draw(st.lists(points, min_size=2, max_size=6))), "v_star": draw(points)}


_CORNERS = {
    "v": ((Fraction(0),) * 3, *[(Fraction(1),) * 3] * 99, (Fraction(-1),) * 3),
    "v_star": (Fraction(-1),) * 3,
}
_TELESCOPE = r"""Let $v_1, v_2, \dots$ and $v_\star$ lie in the box $\|v\|_\infty \le D$ of
    $\mathbb R^{|S|}$, and let $\tau_t = c/\sqrt t$ and $d_t = \|v_t - v_\star\|_2^2$. Then
    $$\begin{aligned} \sum_{t=1}^T \frac{d_t - d_{t+1}}{2\tau_t}
    &= \frac1{2c}\sum_{t=1}^T d_t(\sqrt t - \sqrt{t-1}) - \frac{d_{T+1}}{2\tau_T} \\ &\le """


def _telescope(v: Sequence[Vector], v_star: Vector, diameter_squared: Number) -> Conclusions:
    d, T = {t: squared_norm(minus(x, v_star)) for t, x in enumerate(v, 1)}, len(v) - 1
    total = sum((d[t] - d[t + 1]) * sqrt(t) for t in range(1, T + 1))
    by_parts = sum(d[t] * (sqrt(t) - sqrt(t - 1)) for t in range(1, T + 1)) - d[T + 1] * sqrt(T)
    yield "by parts", total == by_parts
    yield "bound", total <= diameter_squared * sqrt(T)


@claim(
    "reps.lemma19.step5",
    step_of="reps.lemma19",
    title="The distances telescope",
    main="bound",
    statement=_TELESCOPE + r"\frac{D^2}{2c}\sqrt T.\end{aligned}$$",
    reading="""What is checked is the deduction: of v_t the proof knows only that it is in the box.
    Both sides scale alike in D and in c, so D = 1 and c = 1/2.""",
    given=_paths(),
    hypotheses={
        "all lie in the box": lambda v, v_star: [norm(x, math.inf) <= 1 for x in (*v, v_star)]
    },
    edges=[_CORNERS],
    cost=3,
    erratum=Erratum(
        {"v": ((Fraction(0),) * 2, (Fraction(1),) * 2), "v_star": (Fraction(1),) * 2},
        r"""The distances are Euclidean, but $D$ bounds the largest entry. The squared diameter of
        the box is $4|S|D^2$.""",
        r"The bounds of Lemmas 19 and 10 gain a factor $|S|$.",
        cause=causes.EUCLIDEAN_DIAMETER,
    ),
)
def telescope(v: Sequence[Vector], v_star: Vector) -> Conclusions:
    yield from _telescope(v, v_star, 1)


def _wide_telescope(v: Sequence[Vector], v_star: Vector, C: Number = 4) -> Conclusions:
    yield from _telescope(v, v_star, C * len(v_star))


telescope_repaired = telescope.repaired(
    statement=_TELESCOPE + r"\frac{4|S|D^2}{2c}\sqrt T.\end{aligned}$$",
    conclusions=_wide_telescope,
    foil=Foil("3.6 for 4", C=R("3.6")),
)


@step(
    "reps.lemma19.step6",
    step_of="reps.lemma19",
    title="The step sizes sum to at most 2√T",
    lead=r"This is the induction step of $\sum_{t \le T} 1/\sqrt t \le 2\sqrt T$.",
    over={"t": integers(ge=1)},
)
def harmonic(t: Real) -> Conclusions:
    yield 2 * sqrt(t - 1) + 1 / sqrt(t) <= 2 * sqrt(t)


@step(
    "reps.lemma19.step7",
    step_of="reps.lemma19",
    title="The choice of c balances two terms",
    lead=r"Take $c = D/(2\sqrt{c'})$.",
    over={"D": reals(gt=0), "c_prime": reals(gt=0, tex="c'")},
)
def balance(D: Real, c_prime: Real) -> Conclusions:
    c = D / (2 * sqrt(c_prime))
    yield equal(D**2 / (2 * c) + 2 * c * c_prime, 2 * D * sqrt(c_prime))


@step(
    "reps.lemma19.step8",
    step_of="reps.lemma19",
    title="The root of c′ is at most twice its largest part",
    lead=r"Write $G = (|S| + 1)\eta D$, and let $m$ be at least $\max(G, 18/\beta, 16)$.",
    over={
        "m": reals(ge=16),
        "G": reals(gt=0, le=lambda m: m),
        "beta": reals(ge=lambda m: 18 / m),
    },
)
def root_of_c(m: Real, G: Real, beta: Real) -> Conclusions:
    yield sqrt(2 * G**2 + 320 / beta**2 + 240) <= 2 * m


@step(
    "reps.lemma19.step9",
    step_of="reps.lemma19",
    title="The martingale term joins the maximum",
    lead=r"Write $G = (|S| + 1)\eta D$, put $U_1 = 8D/\beta$, and divide by $D\sqrt T$.",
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
        r"""Lemma 13 in place of (36) gives the iterated logarithm, and the sum of all terms, with
        the factors $2$ and $4|S|$ restored, is within $36|S|$.""",
        cause=causes.MARTINGALE_TERM,
    ),
)
def absorbed(G: Real, beta: Real, T: Real, delta: Real) -> Conclusions:
    before = 36 * maximum(G, 18 / beta, 16) + 16 / beta * sqrt(log(2 * T**2 / delta))
    noise = (18 + 16 * sqrt(lnln(2 * T) + log(R("5.2") / delta))) / beta
    yield before <= 36 * maximum(G, noise, 16)


def _absorbed(S: Real, m: Real, y: Real) -> Conclusions:
    martingale = 16 * (R("1.44") + R("0.41")) * sqrt(R("1.4")) * y
    yield 2 + 2 * (4 * S + 9) * m + martingale <= 36 * S * m


absorbed_repaired = absorbed.repaired(
    lead=r"""Let $m$ be the maximum in the bound and $y = \sqrt{L_T}/\beta$, and divide the repaired
    sum by $D\sqrt T$.""",
    over={"S": integers(ge=1, tex="|S|"), "m": reals(ge=16), "y": reals(gt=0, le=lambda m: m / 16)},
    conclusions=_absorbed,
)

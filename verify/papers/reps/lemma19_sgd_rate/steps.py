"""The steps in the proof of Lemma 19."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import Number, R, Real, equal, log, maximum, sqrt
from verify.arithmetic.strategies import magnitudes, rationals, vectors
from verify.claims import About, Conclusions, Erratum, Foil, Instance, claim
from verify.claims.proving import integers, reals, step
from verify.claims.theorems import theorem
from verify.logic import Stating, assume
from verify.mdp import MDP
from verify.papers.reps import causes
from verify.papers.reps.assumptions import regular_mdps
from verify.papers.reps.concentration import CONFIDENCE, deltas, lnln, walk_exit
from verify.papers.reps.lemma05_dual_bound.statement import D
from verify.papers.reps.lemma18_plug_in_gradient.statement import lemma18
from verify.papers.reps.model import symbols
from verify.papers.reps.model.hypotheses import REGULAR
from verify.papers.reps.model.settings import KL_REPS
from verify.papers.reps.model.symbols import l1, sup, u, v_star
from verify.papers.reps.sgd_runs import two_rooms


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
    conclusions=partial(lemma18.conclusions, C=280),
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
    "setting": KL_REPS,
    "edges": [_corner("1/2", "1000"), _corner("1/2", "1/100")],
    "cost": 5,
}
_IN_THE_BOX = (*REGULAR, assume({"v = Du lies in the box": sup(u) <= 1}))


@theorem(
    "reps.lemma19.step2",
    title="The distance from an iterate to the optimum",
    reading="What is checked is the deduction: of v_t the proof knows only that it is in the box.",
    erratum=Erratum(
        _corner("1/2", "1000"),
        "The box has radius $D$ and diameter $2D$.",
        "The bias term and the martingale term of the sum double. The constant 36 has room.",
        cause=causes.RADIUS_FOR_DIAMETER,
    ),
    **_BOX,
)
def distance(C: Real | int = 1) -> Stating:
    yield from _IN_THE_BOX
    yield sup(D * u - v_star) <= C * D


distance_repaired = distance.repaired(
    constants={"C": 2},
    foil=Foil("1.99 D for 2D", C=R("1.99")),
)


@theorem(
    "reps.lemma19.step3",
    title="The gradient is bounded on the box",
    foil=Foil("an eighth of the bound", share=R(1, 8)),
    **_BOX,
)
def gradient_norm(share: Real | int = 1) -> Stating:
    yield from _IN_THE_BOX
    yield l1(symbols.gradient(D * u)) <= share * (symbols.S + 1) * symbols.eta * D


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
    failure = walk_exit(p, 200, lambda T: Real(C * sqrt(T * log(2 * T**2 / delta))))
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


def _absorbed(S: Real, m: Real, C: Real, y: Real) -> Conclusions:
    yield (4 * S + 33) * C + R("35.2") * y + 4 <= 36 * S * m


absorbed_repaired = absorbed.repaired(
    lead=r"""Let $m$ be the maximum in the bound, $C = \sqrt{c'}$ and $y = \sqrt{L_T}/\beta$, and
    divide the repaired sum by $D\sqrt T$.""",
    over={
        "S": integers(ge=2, tex="|S|"),
        "m": reals(ge=16),
        "C": reals(gt=0, le=lambda m: R("1.6") * m),
        "y": reals(gt=0, le=lambda m: m / 16),
    },
    conclusions=_absorbed,
    edges=(),
)

"""The statement of Lemma 13."""

from fractions import Fraction

from flint import arb
from hypothesis import strategies as st

from verify.arithmetic import R, Real, chain, log, sqrt
from verify.arithmetic.real import wrap
from verify.arithmetic.strategies import magnitudes, rationals
from verify.claims import Conclusions, Foil, Instance, claim
from verify.claims.proving.events import on_event
from verify.papers.reps.batches import VILLE
from verify.papers.reps.concentration import CONFIDENCE, boundary, deltas, walk_exit
from verify.papers.reps.lemma13_bernstein.on_event import below_the_boundary


def chances() -> st.SearchStrategy[Fraction]:
    return rationals(0, 1, open_low=True, open_high=True) | magnitudes(-4, -1)


@st.composite
def walks(draw: st.DrawFn) -> Instance:
    p, c = draw(chances()), draw(magnitudes(-2, 2))
    m = c**2 * p / (1 - p) * draw(magnitudes(-1, 3))
    return {"p": p, "c": c, "m": m, "delta": draw(deltas()), "horizon": 200}


def _walk(p: str, m: int, delta: str) -> Instance:
    scales = {"c": Fraction(1), "m": Fraction(m)}
    return {"p": Fraction(p), **scales, "delta": Fraction(delta), "horizon": 1500}


@claim(
    "reps.lemma13",
    title="A Bernstein bound that holds at all times",
    statement=r"""Let $S_t$ be a sub-Poisson process with scale $c > 0$ and variance process $W_t$,
    such as a martingale whose increments are at most $c$. Fix $m > 0$ and $\delta \in (0, 1)$, and
    let $$\ell_t = 1.4\ln\ln\Bigl(2\Bigl(\frac{W_t}{m} \vee 1\Bigr)\Bigr) + \ln\frac{5.2}{\delta}.$$
    With probability at least $1 - \delta$, for all $t$,
    $$S_t \le 1.44\sqrt{(W_t \vee m)\,\ell_t} + 0.41\,c\,\ell_t.$$""",
    method="""The processes are sums of independent steps that equal c with probability p, and are
    centred. The probability of crossing by the horizon (200 steps; 1,500 on the edge instances) is
    enclosed, with a bound on its rounding error. Nothing is sampled: there is no false alarm.""",
    proof=on_event(below_the_boundary, VILLE, "the event that no epoch's line is ever crossed"),
    given=walks(),
    hypotheses={
        **CONFIDENCE,
        "c > 0, m > 0": lambda c, m: [c > 0, m > 0],
        "0 < p < 1": lambda p: [p > 0, p < 1],
    },
    edges=[_walk("1/4", 300, "1e-30"), _walk("1/2", 30, "9/10")],
    foil=Foil("1.3 for 1.44", k=R("1.3")),
    cost=3,
)
def lemma13(
    p: Real, c: Real, m: Real, delta: Real, horizon: int, k: Real = R("1.44")
) -> Conclusions:
    variance = c**2 * p / (1 - p)
    failure = walk_exit(p, horizon, lambda t: boundary(t * variance, m, c, delta, k) / c)
    yield "failure probability", failure <= delta


@claim(
    "reps.lemma13.step1",
    step_of="reps.lemma13",
    title="The constants of the stitched boundary",
    statement=r"""With epochs that double and the exponent $1.4$,
    $$\frac{2^{1/4} + 2^{-1/4}}{\sqrt2} \le 1.44, \qquad \frac{\zeta(1.4)}{(\ln 2)^{1.4}} \le 5.2,$$
    and $(\sqrt2 + 1)/2 \le 1.21 \le 3 \cdot 0.41$.""",
    given=[{}],
    foil=Foil("5.18 for 5.2", odds=R("5.18")),
)
def stitching_constants(odds: Real = R("5.2")) -> Conclusions:
    s = R("1.4")
    yield "1.44", (R(2) ** R(1, 4) + R(2) ** R(-1, 4)) / sqrt(2) <= R("1.44")
    yield "5.2", wrap(arb.zeta(s.ball)) / log(2) ** s <= odds
    yield "0.41", chain((sqrt(2) + 1) / 2, R("1.21"), 3 * R("0.41"))

"""The statement of Lemma 14."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, log, maximum, minimum
from verify.arithmetic.probability import exit_probability
from verify.arithmetic.strategies import magnitudes, rationals
from verify.claims import Conclusions, Foil, Instance, claim
from verify.claims.proving.events import on_event
from verify.papers.reps.batches import VILLE
from verify.papers.reps.concentration import CONFIDENCE, first_time, lnln
from verify.papers.reps.lemma14_counts.on_event import band, relative_error

_SPAN = 300
_EVENT = "the event that Lemma 13 gives for the martingales ±(N − tq) of each pair"


def band_failure(q: Sequence[Real], applies: Callable[[int], Any], width: Real) -> Real:
    """The probability that some |N_t(s,a) − tq| exceeds width · tq, at a time that applies.

    It lies between the largest probability for one pair and the sum over all pairs.
    """
    first = first_time(applies)
    times = [t for t in (1, 2) if applies(t)] + list(range(first, first + _SPAN + 1))

    def exits(p: Fraction) -> Real:
        low, high = p * (1 - width.fraction()), p * (1 + width.fraction())
        return exit_probability(p, {t: (math.ceil(t * low), math.floor(t * high)) for t in times})

    each = {p: exits(p) for p in {x.fraction() for x in q}}
    return Real.between(maximum(each.values()), sum(each[x.fraction()] for x in q))


@st.composite
def frequencies(draw: st.DrawFn) -> Instance:
    shares = draw(st.lists(st.integers(1, 3), min_size=1, max_size=4))
    q = tuple(Fraction(x, sum(shares)) for x in shares)
    allowed = draw(rationals(0, 1, open_low=True) | magnitudes(-6, 0))
    epsilon = draw(rationals("1/4", 1, open_high=True))
    return {"q": q, "delta": allowed / (2 * len(q)), "epsilon": epsilon}


def _uniform(pairs: int, delta: str, epsilon: str) -> Instance:
    q = (Fraction(1, pairs),) * pairs
    return {"q": q, "delta": Fraction(delta), "epsilon": Fraction(epsilon)}


COUNTED: dict[str, Any] = {
    "given": frequencies(),
    "hypotheses": {
        **CONFIDENCE,
        "q is a distribution, and q ≥ β > 0": lambda q: [sum(q) == 1, minimum(q) > 0],
    },
    "method": f"""The probability of a failure by {_SPAN} steps after the first time that applies is
    enclosed, for each pair, from the binomial law; β is at least 1/10, and any ε at least 1/4.
    Nothing is sampled, so there is no false alarm.""",
    "edges": [_uniform(4, "1e-20", "1/2"), _uniform(4, "1/100", "1/4"), _uniform(2, "1/5", "0.99")],
    "cost": 4,
}
SAMPLES = r"""Draw pairs independently from $q \ge \beta$, let $N_t(s,a)$ count $(s,a)$ among the
    first $t$, and let $\delta \in (0, 1)$."""


@claim(
    "reps.lemma14.i",
    title="Every pair is sampled about as often as it should be",
    statement=SAMPLES
    + r""" With probability at least $1 - 2|S||A|\delta$, for all $(s,a)$ and all $t$ with
    $\ln(2t) + \ln\frac{5.2}{\delta} \le \frac{t\beta}{6}$,
    $$\frac{t q_{s,a}}{4} \le N_t(s,a) \le \frac{7 t q_{s,a}}{4}.$$""",
    reading="""Our copy has ln(2t) where the proof and Lemma 15 have ln ln(2t). It is kept, and
    reps.lemma15.step2 checks the other reading.""",
    uses=("reps.lemma13",),
    proof=on_event(band, VILLE, _EVENT),
    foil=Foil("a band of ±45% for one of ±75%", width=R("0.45")),
    **COUNTED,
)
def lemma14_i(q: Sequence[Real], delta: Real, width: Real = R(3, 4)) -> Conclusions:
    beta = minimum(q)
    failure = band_failure(q, lambda t: log(2 * t) + log(R("5.2") / delta) <= t * beta / 6, width)
    yield "failure probability", failure <= 2 * len(q) * delta


@claim(
    "reps.lemma14.ii",
    title="The frequencies have a small relative error",
    statement=SAMPLES
    + r""" Let $\epsilon \in (0, 1)$ and $\hat q = N_t/t$. With probability at least
    $1 - 2|S||A|\delta$, for all $(s,a)$ and all $t$ with
    $\frac{t}{\ln\ln(2t)} \ge \frac{1 + \ln(5.2/\delta)}{\beta\epsilon^2}$,
    $$|\hat q_{s,a} - q_{s,a}| \le 3.69\,\epsilon\, q_{s,a}.$$""",
    uses=("reps.lemma13",),
    proof=on_event(relative_error, VILLE, _EVENT),
    foil=Foil("0.9 for 3.69", C=R("0.9")),
    **COUNTED
    | {
        "hypotheses": COUNTED["hypotheses"]
        | {"0 < ε < 1": lambda epsilon: [epsilon > 0, epsilon < 1]}
    },
)
def lemma14_ii(q: Sequence[Real], delta: Real, epsilon: Real, C: Real = R("3.69")) -> Conclusions:
    needed = (1 + log(R("5.2") / delta)) / (minimum(q) * epsilon**2)
    failure = band_failure(q, lambda t: t / lnln(2 * t) >= needed, C * epsilon)
    yield "failure probability", failure <= 2 * len(q) * delta

"""What the rates of SGD are tested on: seeded runs of the solver, and MDPs of many states."""

from collections.abc import Callable
from functools import cache, partial
from itertools import islice

from verify import Number, drawn, flat
from verify.modelling import like, trials
from verify.solvers.reps import KL, Schedule, enclose, projected_sgd
from verify.theories.probability import E

from ..lemma19_sgd_rate.run import average, batch, pool, rounds
from ..theory.batches import *
from ..theory.kl_facts import dual_radius
from ..theory.settings import listed
from .runs import exactly
from .simulation import SEEDS, estimated, hull

_STEPS = 3
_METHOD = f"""The event is evaluated on 128 seeded runs of {_STEPS} steps, in float64, with the
    least batches that are allowed. The bound is empty at every length that can be run so often: it
    exceeds every gap in the box. So the test shows little, and the evidence is the proof."""
READING = f"""{RECONSTRUCTED} Algorithm 3 is reconstructed as projected SGD on the box of radius D.
    Each step draws a pool of fresh samples, and takes its batch from that. The pool may be as large
    as one likes."""
LEAD = r"""Algorithm 3 with the steps $\tau_t = c/\sqrt t$ has the iterates $v_t(c; h)$. Step
    $t$ draws a round $h^{(t)}$ of $\bar n + 1$ samples from $q \times P$. The first $n_t(v)$ give
    the weights at $v$, and the last one the gradient."""


def with_steps(kind: type[Schedule], c: Any) -> type[Schedule]:
    """The batches of that schedule, each one fresh, with the steps c/√t."""

    def tau(self: Schedule, t: int) -> Number:
        return like(self.D, c) / sqrt(like(self.D, t))

    return type(kind.__name__, (kind,), {"tau": tau, "reuses_samples": False})


def _runs(kind: type[Schedule], M: MDP, eta: Real, delta: Real, seed: int) -> dict[Any, Any]:
    D = dual_radius(M, eta)
    schedule, corner = kind(M, eta, D, delta), [R("0.999") * D] * M.S
    stepping = cache(lambda c: with_steps(kind, c)(M, eta, D, delta))
    run = cache(lambda c, h: list(islice(projected_sgd(stepping(c), seed + h, float), _STEPS)))

    def averages(c: Any, t: int, group: range) -> list[Any]:
        found = (run(Real(c).lower.fraction(), h)[t - 1].average for h in group)
        return [hull(*map(exactly, {min(x), max(x)})) for x in zip(*found)]

    return with_kl(M, eta) | {
        T: _STEPS,
        v: [[R(0)] * M.S, corner],
        batch: lambda t, v: schedule.samples(t, listed(v, M.S)),
        head(pool): lambda: schedule.samples(_STEPS, corner),
        average: averages,
        head(rounds(E(T, 1))): partial(estimated, trials(R(1, 2))),
    }


def on_runs(
    setting: Setting, kind: type[Schedule], etas: Callable[[MDP], Any], eta: Fraction
) -> Setting:
    """For a rate, with the batches of that schedule. ``eta`` is for the edge instance."""
    subjects = regular_mdps(states=(1, 3), actions=(1, 2))
    return setting.narrowed(
        lead=LEAD,
        given=drawn(M=subjects, eta=etas, delta=st.just(_TWO_ROOMS["delta"]), seed=SEEDS),
        edges=[{**_TWO_ROOMS, "eta": eta}],
        bind=partial(_runs, kind),
        reading=READING,
        method=_METHOD,
        cost=20,
    )


_TWO_ROOMS = {
    "M": dense("1/100", [[[1, 0]], [[0, 1]]], [[0], [1]], mu=["999/1000", "1/1000"]),
    "delta": Fraction(1, 4),
    "seed": 0,
}
"""Two absorbing states, of which the rewarded one is rare at the start."""


def largest_gap(M: MDP, eta: Real, D: Real) -> Real:
    """A bound on the gap in the box. Each exponent of J_D is affine in v, so bound them all."""
    exponents = []
    for s, a in M.pairs:
        slope = {s2: M.gamma * p for s2, p in M.successors[s][a]}
        slope[s] = slope.get(s, 0) - 1
        exponents.append(M.r[s][a] + D * sum(map(abs, slope.values())))
    return Real(KL(eta).conjugate(exponents, flat(M.q))) - enclose(M, KL(eta)).value


def large_etas(M: MDP) -> st.SearchStrategy[Fraction]:
    """Lemma 10's η ≥ 4/β."""
    least: Any = min(flat(M.q))
    return magnitudes(0, 3).map(lambda k: 4 * k / least)


ALGORITHM = r"""From $v_1 = 0$, run SGD on $J_D$ with the plug-in gradient and steps $\tau_t$,
    projected on the box $\|v\|_\infty \le D$."""


@st.composite
def many_states(draw: st.DrawFn) -> Instance:
    """An MDP of many absorbing states, by its numbers alone."""
    S = 2 * int(draw(magnitudes(0, 6)))
    eta = 4 * S * draw(magnitudes(0, 3))
    # Both schedules cross the box after about |S|⁴η² steps; Lemma 10 starts at 64|S|³η²D².
    T = int(eta**2 * S**3 * (S + 10**4) * draw(magnitudes(-2, 1)))
    delta = draw(rationals(0, "1/8", open_low=True, open_high=True))
    return {"S": S, "eta": eta, "gamma": draw(rationals(0, "1/2")), "delta": delta, "T": T}


_FIXED = {"gamma": Fraction(1, 100), "delta": Fraction(1, 10)}
WITNESS_19 = {"S": 10**4, "eta": Fraction(1000), "T": 5 * 10**19, **_FIXED}
WITNESS_10 = {"S": 10**5, "eta": Fraction(4 * 10**5), "T": 25 * 10**29, **_FIXED}

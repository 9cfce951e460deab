"""Lemmas 19 and 10: the rate of projected SGD on the dual, with the plug-in gradient.

Both bounds exceed the largest gap in the box for millions of steps. While they do, the failure
probability is exactly 0 and says nothing of the method. So each run is also held to the inequality
of Lemma 9 at its steps, which is where the bounds come from.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import Number, R, Real, ceil, convert, dot, log, maximum, minimum, norm, sqrt
from verify.arithmetic.strategies import magnitudes
from verify.claims import (
    About,
    Conclusions,
    Erratum,
    Foil,
    Instance,
    Lapse,
    Measured,
    claim,
    defines,
)
from verify.mdp import MDP
from verify.mdp.model import dense
from verify.papers.reps.assumptions import (
    ASSUMPTIONS,
    POSITIVE_ETA,
    RECONSTRUCTED,
    beta,
    dual_radius,
    regular_mdps,
)
from verify.papers.reps.biased_step import Update
from verify.papers.reps.concentration import CONFIDENCE, deltas, lnln
from verify.papers.reps.norms import minus
from verify.papers.reps.sample_estimates import size
from verify.papers.reps.simulation import seeds
from verify.solvers.reps import KL, Enclosure, Vector, dual, enclose, flat, gradient
from verify.solvers.reps.estimators import mean_gradient, sampled_gradient
from verify.solvers.reps.sampling import transitions
from verify.solvers.reps.sgd import Iterate, Schedule, SimpleSchedule, project, projected_sgd

UNCHECKED = (defines("35", "the number n(t) of samples at step t"),)

_EVERY_STEP = 16
"""A run is checked at each of this many steps, then at powers of two and at its end."""


@dataclass(frozen=True)
class Problem:
    """The dual on the box of a schedule, with enclosures of its gap J_D − J_D(v⋆)."""

    schedule: Schedule

    @cached_property
    def optimum(self) -> Enclosure:
        return enclose(self.schedule.M, KL(self.schedule.eta))

    def J(self, v: Vector) -> Real:
        return dual(self.schedule.M, KL(self.schedule.eta), v)

    def gap(self, v: Vector) -> Real:
        return self.J(v) - self.optimum.value

    @cached_property
    def largest_gap(self) -> Real:
        """A bound on the gap in the box. Each exponent of J_D is affine in v, so bound them all."""
        M, D = self.schedule.M, self.schedule.D
        ones = [[R(1)] * n for n in M.shape]
        slopes = {pair: [R(0)] * M.S for pair in M.pairs}
        for x in transitions(M):
            share, g = x.probability / M.q[x.s][x.a], sampled_gradient(M, ones, x)
            slopes[x.s, x.a] = [old + share * new for old, new in zip(slopes[x.s, x.a], g)]
        exponents = [M.r[s][a] + D * norm(slopes[s, a], 1) for s, a in M.pairs]
        return KL(self.schedule.eta).conjugate(exponents, flat(M.q)) - self.optimum.value

    @cached_property
    def least_gap(self) -> Real:
        """A lower bound on the gap in the box, from the tangent plane at a point near v⋆."""
        M, D, v = self.schedule.M, self.schedule.D, self.optimum.point
        w = project([x - (maximum(v) + minimum(v)) / 2 for x in v], D)
        slope = gradient(M, KL(self.schedule.eta), w)
        return self.gap(w) - dot(slope, w) - D * norm(slope, 1)

    def update(self, it: Iterate) -> Update:
        """The step that ``it`` takes, split as Lemma 9 needs it."""
        M, D = self.schedule.M, self.schedule.D
        v, x_star = project(it.v, D), project(self.optimum.point, D)
        grad, mean = gradient(M, KL(self.schedule.eta), v), mean_gradient(M, it.weights)
        noise, bias = minus(it.gradient, mean), minus(mean, grad)
        return Update(v, x_star, grad, noise, bias, self.schedule.tau(it.t), D)

    def run(self, steps: int, seed: int, bound: Callable[[int], Real]) -> Conclusions:
        """Hold a seeded run to the bound, and its steps to Lemma 9. A long one goes in float64."""
        iterates = projected_sgd(self.schedule, seed, float if steps > _EVERY_STEP else None)
        for it in islice(iterates, steps):
            if it.t <= _EVERY_STEP or it.t.bit_count() == 1 or it.t == steps:
                it, place = convert(it, Real), f"t = {it.t}"
                yield "the gap of a run", self.gap(it.average) <= bound(it.t), place
                step = self.update(it)
                yield "Lemma 9", self.J(step.x_next) - self.J(step.x_star) <= step.bound(), place
        yield "the bound is empty", self.largest_gap <= bound(steps)
        if self.schedule.M.S > 1:
            # √t times the bound never decreases, so this errs on the early side.
            empty = steps * (bound(steps) / self.largest_gap.upper) ** 2
            yield Measured("steps for which the bound is empty, at least", empty, largest=False)


def confidence_term(T: int, delta: Real) -> Real:
    return sqrt(lnln(2 * T) + log(R("5.2") / delta))


def lemma19_bound(schedule: Schedule, T: int) -> Real:
    """The bound as printed."""
    M, D = schedule.M, schedule.D
    noise = (18 + 16 * confidence_term(T, schedule.delta)) / beta(M)
    return 36 * D / sqrt(T) * maximum((M.S + 1) * schedule.eta * D, noise, 16)


def lemma10_bound(schedule: Schedule, t: int) -> Real:
    """The last line of the proof of Lemma 10."""
    scale = 72 * schedule.D**2 * schedule.M.S * schedule.eta / sqrt(t)
    return scale * (5 + 4 * confidence_term(t, schedule.delta))


def lemma10_start(M: MDP, eta: Real) -> int:
    """The first t of which Lemma 10 speaks."""
    return ceil(64 * (M.S * eta * dual_radius(M, eta)) ** 2 / beta(M))


def _runs(etas: Callable[[MDP], st.SearchStrategy[Fraction]], **fixed: int) -> About:
    def rest(M: MDP) -> st.SearchStrategy[Instance]:
        drawn = st.fixed_dictionaries({"eta": etas(M), "delta": deltas(), "seed": seeds()})
        return drawn.map(lambda symbols: symbols | {"steps": 8, **fixed})

    return About("M", regular_mdps(states=(1, 3), actions=(1, 2)), rest)


def two_rooms(rare: str, eta: int, steps: int, **fixed: int) -> Instance:
    """Two absorbing states, of which the rewarded one has initial probability ``rare``."""
    M = dense("1/100", [[[1, 0]], [[0, 1]]], [[0], [1]], mu=[1 - Fraction(rare), rare])
    return {
        "M": M,
        "eta": Fraction(eta),
        "delta": Fraction(1, 10),
        "seed": 0,
        "steps": steps,
        **fixed,
    }


_ALGORITHM = r"""From $v_1 = 0$, run SGD on $J_D$ with the plug-in gradient and steps $\tau_t$,
    projected on the box $\|v\|_\infty \le D$."""
_READING = RECONSTRUCTED + " Algorithm 3 is reconstructed as projected SGD on the box of radius D."
_METHOD = """The bound is empty at every length that is run: it exceeds the largest gap in the box,
    so up to that horizon the failure probability is exactly 0, and no false alarm can occur. The
    steps of a seeded run are also held to Lemma 9, with enclosures."""
_RUN: dict[str, Any] = {
    "hypotheses": {**POSITIVE_ETA, **CONFIDENCE, **ASSUMPTIONS},
    "cost": 4,
}


def _lemma19_statement(odds: str, factor: str) -> str:
    return rf"""Under Assumptions 1–3, let
    $D = \frac1{{1-\gamma}}\bigl(1 + \frac1\eta\log\frac{{|S||A|}}{{{odds}}}\bigr)$,
    $c' = 2(|S|+1)^2\eta^2D^2 + \frac{{320}}{{\beta^2}} + 240$, $\tau_t = D/(2\sqrt{{c't}})$ and
    $\xi_t = \min(\sqrt{{c'/t}}, \beta)$. {_ALGORITHM} At step $t$ use $n$ fresh samples, where
    $$\frac{{n}}{{\ln\ln(2n)}} \ge \frac{{120(\ln\frac{{83.2|S||A|t^2}}{{\delta}} + 1)}}
    {{\beta\xi_t^2}}\max(280\eta^2\gamma^2\|v_t\|_\infty^2, 1).$$
    Let $L_T = \ln\ln(2T) + \ln\frac{{5.2}}{{\delta}}$. With probability at least $1 - 2\delta$, for
    all $T$, the average $\bar v_T$ of $v_1, \dots, v_T$ satisfies
    $$\begin{{aligned}} &J_D(\bar v_T) - J_D(v_\star) \\ &\quad\le \frac{{{factor}}}{{\sqrt T}}
    \max\Bigl((|S|+1)\eta D, \frac{{18 + 16\sqrt{{L_T}}}}{{\beta}}, 16\Bigr).\end{{aligned}}$$"""


def _rate(schedule: Schedule, steps: int, T: int, seed: int, factor: Number) -> Conclusions:
    problem = Problem(schedule)
    yield from problem.run(steps, seed, lambda t: factor * lemma19_bound(schedule, t))
    # Every average lies in the box, so where this is false the lemma fails with probability 1.
    yield "the box reaches the bound", problem.least_gap <= factor * lemma19_bound(schedule, T)


@claim(
    "reps.lemma19",
    title="The rate of projected SGD with the plug-in gradient",
    statement=_lemma19_statement(r"\beta", "36 D"),
    reading=_READING + " The logarithm in (35) is garbled, and is taken from the proof.",
    uses=tuple(f"reps.lemma{n}" for n in (3, 5, 9, 12, 13, 18)),
    given=_runs(lambda M: magnitudes(-3, 3), T=10**40),
    method=_METHOD + " At a far time T, some point of the box must meet the bound.",
    erratum=Erratum(
        two_rooms("1/1000", eta=1, steps=8, T=10**15),
        r"""The bound fails for two separate reasons. In our copy the stated $D$ lacks the $\rho$
        that Lemma 5 and the proof have, which is a slip or a fault of the copy. A box of that
        radius may contain no minimiser: in this witness each of its points has a gap above the
        bound at $T = 10^{15}$. And with $\rho$ restored the bound still lacks a factor $|S|$, since
        the proof takes $D^2$ for $\|v_t - v_\star\|_2^2$. The witness of that is in
        reps.lemma19.step10.""",
        r"""The rate $1/\sqrt T$ survives, with the $D$ of Lemma 5 and a further factor $|S|$.""",
    ),
    lapses=(
        Lapse(
            r"""The bias $b_t$ is defined as the gradient minus the mean of its estimate; Lemma 9
            needs the opposite sign.""",
            "Change the sign. Only norms of the bias enter the bound.",
        ),
        Lapse(
            "Lemma 12 gives twice the stated bound on the gradient: the box has diameter $2D$.",
            r"The gradient is a difference of two distributions, and $\eta D > 1$ if $|S| \ge 2$.",
        ),
        Lapse(
            r"Lemma 9 bounds the gap at $v_{t+1}$, but the sum is of the gaps at $v_t$.",
            r"Add the gap at $v_1 = 0$, which is at most $2D$.",
        ),
        Lapse(
            r"""The martingale bound (36) needs increments that are always bounded, but (31) bounds
            them only when every batch is accurate.""",
            "Set an increment to 0 when its batch is inaccurate, which is known beforehand.",
        ),
    ),
    **_RUN,
)
def lemma19(M: MDP, eta: Real, delta: Real, steps: int, T: int, seed: int) -> Conclusions:
    D = (1 + log(size(M) / beta(M)) / eta) / (1 - M.gamma)
    yield from _rate(Schedule(M, eta, D, delta), steps, T, seed, factor=1)


def _repaired_rate(
    M: MDP, eta: Real, delta: Real, steps: int, T: int, seed: int, share: Number = 1
) -> Conclusions:
    schedule = Schedule(M, eta, dual_radius(M, eta), delta)
    yield from _rate(schedule, steps, T, seed, factor=share * M.S)


lemma19_repaired = lemma19.repaired(
    statement=_lemma19_statement(r"\beta\rho", "36 |S| D"),
    conclusions=_repaired_rate,
    edges=[two_rooms("1/1000", 1, 8, T=10**15), two_rooms("1/1000", 20, 1024, T=10**40)],
    foil=Foil("a bound 1,000 times smaller", share=R(1, 1000)),
)


@claim(
    "reps.lemma10",
    title="The rate of projected SGD, with a simpler schedule",
    statement=rf"""Under Assumptions 1–3, let $\eta \ge 4/\beta$ and
    $\tau_t = 1/(16|S|\eta\sqrt t)$, with the $D$ of Lemma 5. {_ALGORITHM}"""
    + r""" At step $t$ use $$n(t) \ge \frac{525\,t\,(\ln\frac{100|S||A|t^2}{\delta} + 1)^3}
    {\beta|S|^2}$$ samples, which may be reused. With probability at least $1 - 3\delta$, for all
    $t \ge 64|S|^2\eta^2D^2/\beta$, the average $\bar v_t$ of the iterates satisfies
    $$J_D(\bar v_t) \le J_D(v_\star) + \tilde O\Bigl(\frac{D^2|S|\eta}{\sqrt t}\Bigr).$$
    Here $\tilde O$ is taken to hide a factor $|S|$. If it hides only logarithms, the bound is
    false.""",
    reading=_READING
    + """ The Õ is read as the last line of the proof, 72 (5 + 4√(ln ln 2t + ln(5.2/δ))), times the
    factor |S| that the proof of Lemma 19 loses; reps.lemma10.step5 shows that it is needed. The
    sample that gives each gradient is fresh.""",
    uses=("reps.lemma19",),
    given=_runs(lambda M: magnitudes(0, 3).map(lambda k: 4 * k / min(flat(M.q)))),
    method=_METHOD
    + """ The lemma starts at t > 50,000 when there are two states. One run goes that far, in
    float64; the others are checked over their first steps, where the bound is not yet claimed.""",
    edges=[two_rooms("49/100", eta=8, steps=54_000)],
    lapses=(
        Lapse(
            r"""Lemma 19 needs $\xi_t \le \beta$ at every step. Here $\xi_t = 8|S|\eta D/\sqrt t$
            exceeds 1 at the early steps, whose batches are too small for Lemma 18.""",
            r"""The steps with $\xi_t \ge 1$ have a gap of at most $4D$ each, which the bound
            absorbs. For the others the proof of Lemma 18 needs only $\xi_t < 1$.""",
        ),
        Lapse(
            r"""Reused samples make $v_t$ depend on the batch, but Lemma 18 is for a fixed $v$.""",
            r"""The error of $\hat W$ is linear in $v$, so a union bound over the corners of the box
            covers every $v$. That multiplies $\xi_t$ by at most $\sqrt{1 + |S|/8}$, which the
            factor $|S|$ absorbs.""",
        ),
    ),
    foil=Foil("a bound 10,000 times smaller", share=R(1, 10**4)),
    **_RUN | {"hypotheses": _RUN["hypotheses"] | {"η ≥ 4/β": lambda M, eta: eta >= 4 / beta(M)}},
)
def lemma10(
    M: MDP, eta: Real, delta: Real, steps: int, seed: int, share: Number = 1
) -> Conclusions:
    schedule = SimpleSchedule(M, eta, dual_radius(M, eta), delta)
    yield from Problem(schedule).run(
        steps, seed, lambda t: share * M.S * lemma10_bound(schedule, t)
    )
    yield Measured("steps run, over the first t that applies", R(steps, lemma10_start(M, eta)))

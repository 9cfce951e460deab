"""The statement of Lemma 19."""

from verify.arithmetic import Number, R, Real, log, maximum, sqrt
from verify.arithmetic.strategies import magnitudes
from verify.claims import Conclusions, Erratum, Foil, Lapse, claim, defines
from verify.mdp import MDP
from verify.papers.reps.assumptions import beta, dual_radius
from verify.papers.reps.instances.samples import size
from verify.papers.reps.sgd_runs import (
    ALGORITHM,
    EMPTY_BOUND,
    READING,
    RUN,
    Problem,
    confidence_term,
    sgd_instances,
    two_rooms,
)
from verify.solvers.reps.sgd import Schedule

UNCHECKED = (defines("35", "the number n(t) of samples at step t"),)


def lemma19_bound(schedule: Schedule, T: int) -> Real:
    """The bound as printed."""
    M, D = schedule.M, schedule.D
    noise = (18 + 16 * confidence_term(T, schedule.delta)) / beta(M)
    return 36 * D / sqrt(T) * maximum((M.S + 1) * schedule.eta * D, noise, 16)


def _lemma19_statement(odds: str, factor: str) -> str:
    return rf"""Under Assumptions 1–3, let
    $D = \frac1{{1-\gamma}}\bigl(1 + \frac1\eta\log\frac{{|S||A|}}{{{odds}}}\bigr)$,
    $c' = 2(|S|+1)^2\eta^2D^2 + \frac{{320}}{{\beta^2}} + 240$, $\tau_t = D/(2\sqrt{{c't}})$ and
    $\xi_t = \min(\sqrt{{c'/t}}, \beta)$. {ALGORITHM} At step $t$ use $n$ fresh samples, where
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
    reading=READING + " The logarithm in (35) is garbled, and is taken from the proof.",
    uses=tuple(f"reps.lemma{n}" for n in (3, 5, 9, 12, 13, 18)),
    given=sgd_instances(lambda M: magnitudes(-3, 3), T=10**40),
    method=EMPTY_BOUND + " At a far time T, some point of the box must meet the bound.",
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
    **RUN,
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

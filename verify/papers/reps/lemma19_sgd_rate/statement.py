"""The statement of Lemma 19."""

from verify.arithmetic import Number, R, Real, maximum, sqrt
from verify.arithmetic.strategies import magnitudes
from verify.claims import Claim, Conclusions, Erratum, Foil, Lapse, defines
from verify.claims.proving.events import on_event
from verify.mdp import MDP
from verify.papers.reps import causes
from verify.papers.reps.assumptions import beta, dual_radius
from verify.papers.reps.batches import VILLE
from verify.papers.reps.instances.many_states import ON_THE_FAMILY
from verify.papers.reps.lemma19_sgd_rate.errata import WITNESS, lemma19_end
from verify.papers.reps.lemma19_sgd_rate.event import lemma19_on_event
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


def lemma19_bound(schedule: Schedule, T: int) -> Number:
    """The bound as printed."""
    M, D = schedule.M, schedule.D
    noise = (18 + 16 * confidence_term(T, schedule.delta)) / beta(M)
    return 36 * D / sqrt(T) * maximum((M.S + 1) * schedule.eta * D, noise, 16)


def _statement(factor: str) -> str:
    return rf"""Under Assumptions 1–3, let
    $D = \frac1{{1-\gamma}}\bigl(1 + \frac1\eta\log\frac{{|S||A|}}{{\beta\rho}}\bigr)$,
    $c' = 2(|S|+1)^2\eta^2D^2 + \frac{{320}}{{\beta^2}} + 240$, $\tau_t = D/(2\sqrt{{c't}})$ and
    $\xi_t = \min(\sqrt{{c'/t}}, \beta)$. {ALGORITHM} At step $t$ use $n$ fresh samples, where
    $$\frac{{n}}{{\ln\ln(2n)}} \ge \frac{{120(\ln\frac{{83.2|S||A|t^2}}{{\delta}} + 1)}}
    {{\beta\xi_t^2}}\max(280\eta^2\gamma^2\|v_t\|_\infty^2, 1).$$
    Let $L_T = \ln\ln(2T) + \ln\frac{{5.2}}{{\delta}}$. With probability at least $1 - 2\delta$, for
    all $T$, the average $\bar v_T$ of $v_1, \dots, v_T$ satisfies
    $$\begin{{aligned}} &J_D(\bar v_T) - J_D(v_\star) \\ &\quad\le \frac{{{factor}}}{{\sqrt T}}
    \max\Bigl((|S|+1)\eta D, \frac{{18 + 16\sqrt{{L_T}}}}{{\beta}}, 16\Bigr).\end{{aligned}}$$"""


lemma19 = Claim(
    id="reps.lemma19",
    title="The rate of projected SGD with the plug-in gradient",
    statement=_statement("36 D"),
    reading=f"""{READING} Our copy of the statement is garbled, so D, which lacks ρ there, and the
    logarithm in (35) are taken from the proof. Each batch is read as fresh, since Lemma 18 is for
    a fixed v.""",
    uses=tuple(f"reps.lemma{n}" for n in (3, 5, 9, 12, 13, 18)),
    hypotheses=lemma19_end.hypotheses,
    conclusions=lemma19_end.conclusions,
    erratum=Erratum(
        WITNESS,
        r"""Take $|S| = 10^4$ absorbing states with one action, of which half pay 1, with $\mu$ and
        $q$ uniform. A step moves $v$ by about $\tau_t$ in $\ell_1$, while $v_\star$ is about
        $|S|/2$ away. So with probability at least $1/2 - \delta$, the average still has a large gap
        at a time when the bound has fallen below it.""",
        r"The rate $1/\sqrt T$ survives, with a further factor $|S|$.",
        cause=causes.EUCLIDEAN_DIAMETER,
    ),
    lapses=(
        Lapse(
            r"""The bias $b_t$ is defined as the gradient minus the mean of its estimate; Lemma 9
            needs the opposite sign.""",
            "Change the sign. Only norms of the bias enter the bound.",
            cause=causes.SIGN_OF_THE_BIAS,
        ),
        Lapse(
            "Lemma 12 gives twice the stated bound on the gradient: the box has diameter $2D$.",
            r"The gradient is a difference of two distributions, and $\eta D > 1$ if $|S| \ge 2$.",
            cause=causes.RADIUS_FOR_DIAMETER,
        ),
        Lapse(
            r"Lemma 9 bounds the gap at $v_{t+1}$, but the sum is of the gaps at $v_t$.",
            r"Add the gap at $v_1 = 0$, which is at most $2D$.",
            cause=causes.SHIFTED_SUM,
        ),
        Lapse(
            r"""The martingale bound (36) needs increments that are always bounded, but (31) bounds
            them only when every batch is accurate.""",
            "Set an increment to 0 when its batch is inaccurate, which is known beforehand.",
            cause=causes.MARTINGALE_TERM,
        ),
        Lapse(
            r"In our copy the stated $D$ lacks the $\rho$ that Lemma 5 and the proof have.",
            "Take the $D$ of Lemma 5.",
            cause=causes.LOST_SYMBOLS,
        ),
    ),
    **ON_THE_FAMILY,
)


def _rate(M: MDP, eta: Real, delta: Real, steps: int, seed: int, share: Number = 1) -> Conclusions:
    schedule = Schedule(M, eta, dual_radius(M, eta), delta)
    yield from Problem(schedule).run(
        steps, seed, lambda t: share * M.S * lemma19_bound(schedule, t)
    )


lemma19_repaired = lemma19.repaired(
    statement=_statement("36 |S| D"),
    given=sgd_instances(lambda M: magnitudes(-3, 3)),
    conclusions=_rate,
    proof=on_event(
        lemma19_on_event,
        VILLE,
        "the events of Lemma 18, for each batch, and of Lemma 13, for the noise",
        "a union bound over the steps",
    ),
    method=EMPTY_BOUND,
    edges=[two_rooms("1/1000", 1, 8), two_rooms("1/1000", 20, 1024)],
    foil=Foil("a bound 1,000 times smaller", share=R(1, 1000)),
    **RUN,
)

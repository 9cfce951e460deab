"""The statement of Lemma 10."""

from verify.arithmetic import Number, R, Real, ceil, sqrt
from verify.claims import Claim, Conclusions, Erratum, Foil, Lapse, Measured
from verify.claims.proving.events import on_event
from verify.mdp import MDP
from verify.papers.reps import causes
from verify.papers.reps.assumptions import beta, dual_radius
from verify.papers.reps.batches import VILLE
from verify.papers.reps.instances.many_states import ON_THE_FAMILY
from verify.papers.reps.lemma10_simple_schedule.errata import WITNESS, lemma10_end
from verify.papers.reps.lemma10_simple_schedule.event import LongerSteps, lemma10_on_event
from verify.papers.reps.sgd_runs import (
    ALGORITHM,
    EMPTY_BOUND,
    READING,
    RUN,
    Problem,
    confidence_term,
    large_etas,
    sgd_instances,
    two_rooms,
)
from verify.solvers.reps.sgd import Schedule


def lemma10_bound(schedule: Schedule, t: int) -> Number:
    """The last line of the proof of Lemma 10."""
    scale = 72 * schedule.D**2 * schedule.M.S * schedule.eta / sqrt(t)
    return scale * (5 + 4 * confidence_term(t, schedule.delta))


def lemma10_start(M: MDP, eta: Real) -> int:
    """The first t of which Lemma 10 speaks."""
    return ceil(64 * (M.S * eta * dual_radius(M, eta)) ** 2 / beta(M))


def _statement(step: str, samples: str) -> str:
    return rf"""Under Assumptions 1–3, let $\eta \ge 4/\beta$ and
    $\tau_t = 1/({step}\eta\sqrt t)$, with the $D$ of Lemma 5. {ALGORITHM} At step $t$ use
    $$n(t) \ge \frac{{525\,t\,(\ln\frac{{100|S||A|t^2}}{{\delta}} + 1)^3}}{{\beta|S|^2}}$$
    {samples}. With probability at least $1 - 3\delta$, for all
    $t \ge 64|S|^2\eta^2D^2/\beta$, the average $\bar v_t$ of the iterates satisfies
    $$J_D(\bar v_t) \le J_D(v_\star) + \tilde O\Bigl(\frac{{D^2|S|\eta}}{{\sqrt t}}\Bigr).$$"""


lemma10 = Claim(
    id="reps.lemma10",
    title="The rate of projected SGD, with a simpler schedule",
    statement=_statement("16|S|", "samples, which may be reused"),
    reading=f"""{READING} The Õ hides the factor 72 (5 + 4√(ln ln 2t + ln(5.2/δ))) of the last line
    of the proof. The sample that gives each gradient is fresh.""",
    uses=("reps.lemma19",),
    hypotheses=lemma10_end.hypotheses,
    conclusions=lemma10_end.conclusions,
    erratum=Erratum(
        WITNESS,
        r"""Take $|S| = 10^5$ absorbing states with one action, of which half pay 1, with $\mu$ and
        $q$ uniform. With probability at least $1/2 - \delta$, a gap near $1/4$ remains at a time
        when the bound is of order $1/|S|$, up to logarithms. That is so for every large $|S|$, so
        no constant and no power of a logarithm in the $\tilde O$ covers it.""",
        r"The fault is the step. With $\tau_t = 1/(2\eta\sqrt t)$ the printed bound holds.",
        cause=causes.EUCLIDEAN_DIAMETER,
    ),
    lapses=(
        Lapse(
            r"""Lemma 19 needs $\xi_t \le \beta$ at every step. Here $\xi_t = 8|S|\eta D/\sqrt t$
            exceeds 1 at the early steps, whose batches are too small for Lemma 18.""",
            r"""The steps with $\xi_t \ge 1$ have a gap of at most $4D$ each, which the bound
            absorbs. For the others the proof of Lemma 18 needs only $\xi_t < 1$.""",
            cause=causes.EARLY_STEPS,
        ),
        Lapse(
            r"""Reused samples make $v_t$ depend on the batch, but Lemma 18 is for a fixed $v$.""",
            r"""The error of $\hat W$ is linear in $v$, so a union bound over the corners of the box
            covers every $v$. That takes a batch $1 + |S|/8$ times as large.""",
            cause=causes.REUSED_SAMPLES,
        ),
        Lapse(
            r"""The first batches can miss a pair, and its $\hat W$ is then $0/0$. With $10^4$
            states, one action, $q$ uniform and $\delta = 1/10$, the first has 264 samples.""",
            r"""Put $\hat W = 0$ there. An accurate batch has every pair, and the early steps are
            bounded whatever their estimates are.""",
            cause=causes.EARLY_STEPS,
        ),
    ),
    **ON_THE_FAMILY,
)


def _rate(M: MDP, eta: Real, delta: Real, steps: int, seed: int, share: Number = 1) -> Conclusions:
    schedule = LongerSteps(M, eta, dual_radius(M, eta), delta)
    yield from Problem(schedule).run(steps, seed, lambda t: share * lemma10_bound(schedule, t))
    yield Measured("steps run, over the first t that applies", R(steps, lemma10_start(M, eta)))


lemma10_repaired = lemma10.repaired(
    statement=_statement("2", "fresh samples, or $1 + |S|/8$ times as many if they are reused"),
    given=sgd_instances(large_etas),
    conclusions=_rate,
    proof=on_event(
        lemma10_on_event,
        VILLE,
        "the events of Corollary 5, for each later batch and all of the box, and of Lemma 13",
        "a union bound over the steps, and over the corners of the box if samples are reused",
    ),
    method=EMPTY_BOUND
    + """ The lemma starts at t > 50,000 when there are two states. One run goes that far, in
    float64; the others are checked over their first steps, where the bound is not yet claimed.""",
    edges=[two_rooms("49/100", eta=8, steps=54_000)],
    foil=Foil("a bound 25,000 times smaller", share=R(1, 25_000)),
    **RUN | {"hypotheses": RUN["hypotheses"] | {"η ≥ 4/β": lambda M, eta: eta >= 4 / beta(M)}},
)

"""The statement of Lemma 10."""

from verify.arithmetic import Number, R, Real, ceil, sqrt
from verify.arithmetic.strategies import magnitudes
from verify.claims import Conclusions, Foil, Lapse, Measured, claim
from verify.mdp import MDP
from verify.papers.reps.assumptions import beta, dual_radius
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
from verify.solvers.reps import flat
from verify.solvers.reps.sgd import Schedule, SimpleSchedule


def lemma10_bound(schedule: Schedule, t: int) -> Real:
    """The last line of the proof of Lemma 10."""
    scale = 72 * schedule.D**2 * schedule.M.S * schedule.eta / sqrt(t)
    return scale * (5 + 4 * confidence_term(t, schedule.delta))


def lemma10_start(M: MDP, eta: Real) -> int:
    """The first t of which Lemma 10 speaks."""
    return ceil(64 * (M.S * eta * dual_radius(M, eta)) ** 2 / beta(M))


@claim(
    "reps.lemma10",
    title="The rate of projected SGD, with a simpler schedule",
    statement=rf"""Under Assumptions 1–3, let $\eta \ge 4/\beta$ and
    $\tau_t = 1/(16|S|\eta\sqrt t)$, with the $D$ of Lemma 5. {ALGORITHM}"""
    + r""" At step $t$ use $$n(t) \ge \frac{525\,t\,(\ln\frac{100|S||A|t^2}{\delta} + 1)^3}
    {\beta|S|^2}$$ samples, which may be reused. With probability at least $1 - 3\delta$, for all
    $t \ge 64|S|^2\eta^2D^2/\beta$, the average $\bar v_t$ of the iterates satisfies
    $$J_D(\bar v_t) \le J_D(v_\star) + \tilde O\Bigl(\frac{D^2|S|\eta}{\sqrt t}\Bigr).$$
    Here $\tilde O$ is taken to hide a factor $|S|$. If it hides only logarithms, the bound is
    false.""",
    reading=READING
    + """ The Õ is read as the last line of the proof, 72 (5 + 4√(ln ln 2t + ln(5.2/δ))), times the
    factor |S| that the proof of Lemma 19 loses; reps.lemma10.step5 shows that it is needed. The
    sample that gives each gradient is fresh.""",
    uses=("reps.lemma19",),
    given=sgd_instances(lambda M: magnitudes(0, 3).map(lambda k: 4 * k / min(flat(M.q)))),
    method=EMPTY_BOUND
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
    **RUN | {"hypotheses": RUN["hypotheses"] | {"η ≥ 4/β": lambda M, eta: eta >= 4 / beta(M)}},
)
def lemma10(
    M: MDP, eta: Real, delta: Real, steps: int, seed: int, share: Number = 1
) -> Conclusions:
    schedule = SimpleSchedule(M, eta, dual_radius(M, eta), delta)
    yield from Problem(schedule).run(
        steps, seed, lambda t: share * M.S * lemma10_bound(schedule, t)
    )
    yield Measured("steps run, over the first t that applies", R(steps, lemma10_start(M, eta)))

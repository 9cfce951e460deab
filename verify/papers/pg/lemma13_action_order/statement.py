"""Lemma 13: a short step cannot lift a worse action above a better and likelier one."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import R, Real, minimum
from verify.arithmetic.strategies import rationals
from verify.claims import Conclusions, Foil, Instance, Lapse, claim
from verify.mdp import Evaluation, HardMDP, Table
from verify.mdp.generators import logits
from verify.mdp.hard import a0, a1, a2, bar
from verify.papers.pg.causes import TIME_INDEX
from verify.papers.pg.instances.one_step import ANY_STEP, MODELS, SMALL, after, before, logit_table


@st.composite
def trailing(
    draw: st.DrawFn,
    last: int,
    *,
    adjoint: bool = False,
    models: st.SearchStrategy[HardMDP] = MODELS,
) -> Instance:
    """A step of at most (1 − γ)/2, from a θ under which action ``last`` is least likely at s."""
    M = draw(models)
    s = draw(st.integers(1 if adjoint else 3, M.H))
    row = bar(s) if adjoint else s
    theta = list(draw(logits(M)))
    lag = draw(st.just(Fraction(0)) | rationals(0, 3))
    theta[row] = tuple(min(theta[row]) - lag if a == last else x for a, x in enumerate(theta[row]))
    eta = (1 - M.gamma) / 2 * draw(rationals(0, 1, open_low=True))
    return {"M": M, "eta": eta, "theta": tuple(theta), "s": s}


_LEARNT = (-20, 20)
# The buffers have been learnt, so a₁ is best at 1̄, 2̄ and 3, and a₂ beats a₀ at 3.
OVERTAKEN = {
    "M": SMALL,
    "eta": Fraction(1, 20000),
    "theta": logit_table(SMALL, {1: _LEARNT, 2: _LEARNT}),
    "s": 3,
}

SHORT_STEP = {"0 < η ≤ (1 − γ)/2": lambda M, eta: [eta > 0, eta <= (1 - M.gamma) / 2]}
# Softmax keeps order, so π(a|s) ≤ π(b|s) is decided exactly on θ.
_A1_TRAILS = {"a₁ was least likely": lambda theta, s: theta[s][a1] <= minimum(theta[s])}

_NEWER_Q = Lapse(
    "The hypothesis is on the Q-values after the step, and the proof uses those before it.",
    "The value of a₀ is a constant and no Q-value ever falls, whatever η > 0, so an action that is "
    "no better than a₀ after the step was no better before it.",
    cause=TIME_INDEX,
)


@claim(
    "pg.lemma13.i",
    title="The worst action of a primary state stays the least likely",
    statement=r"""Let $3 \le s \le H$ and $0 < \eta \le (1-\gamma)/2$. If
    $Q^{(t-1)}(s,a_1) \le \min\{Q^{(t-1)}(s,a_0), Q^{(t-1)}(s,a_2)\}$ and
    $\pi^{(t-1)}(a_1|s) \le \min\{\pi^{(t-1)}(a_0|s), \pi^{(t-1)}(a_2|s)\}$, then
    $\pi^{(t)}(a_1|s) \le 1/3$ and
    $$\pi^{(t)}(a_1|s) \le \min\{\pi^{(t)}(a_0|s), \pi^{(t)}(a_2|s)\}.$$""",
    given=trailing(a1),
    hypotheses={
        **SHORT_STEP,
        **_A1_TRAILS,
        "a₁ was worst": lambda M, theta, s: _a1_is_worst(before(M, theta), s),
    },
    foil=Foil("no condition on the Q-values", without=["a₁ was worst"]),
    lapses=(
        Lapse(
            "The hypothesis is printed with Q^(t), after the step, where the proof has Q^(t−1).",
            "Read t − 1, as the proof and the one use in Lemma 12 do. We know of no step of the run"
            " at which the printed form fails.",
            cause=TIME_INDEX,
        ),
    ),
    cost=2,
    reading="We read the printed Q^(t) as Q^(t−1). With that index the proof uses nothing of how"
    " the earlier iterate was reached, so we check one step from any θ. States 1 and 2 have no"
    " action a₂, so s starts at 3.",
    uses=("pg.lemma1",),
)
def lemma13_i(M: HardMDP, eta: Real, theta: Table, s: int) -> Conclusions:
    pi = after(M, eta, theta).pi[s]
    yield "a₁ is least likely", pi[a1] <= minimum(pi[a0], pi[a2])
    yield "at most 1/3", pi[a1] <= R(1, 3)


def _a1_is_worst(e: Evaluation, s: int) -> Conclusions:
    return [e.Q[s][a0] >= e.Q[s][a1], e.Q[s][a2] >= e.Q[s][a1]]


lemma13_i_repaired = lemma13_i.repaired(
    reading="This is Lemma 13 (i) itself, with its misprinted index corrected."
)


@claim(
    "pg.lemma13.ii",
    title="A worse a₂ stays less likely than a₀",
    statement=r"""Let $3 \le s \le H$ and $0 < \eta \le (1-\gamma)/2$. If
    $Q^{(t)}(s,a_2) \le Q^{(t)}(s,a_0)$ and $\pi^{(t-1)}(a_2|s) \le \pi^{(t-1)}(a_0|s)$, then
    $\pi^{(t)}(a_2|s) \le \pi^{(t)}(a_0|s)$ and $\pi^{(t)}(a_2|s) \le 1/2$.""",
    given=trailing(a2),
    hypotheses={
        **SHORT_STEP,
        "a₂ was less likely": lambda theta, s: theta[s][a2] <= theta[s][a0],
        "a₂ is worse": lambda M, eta, theta, s: _a0_beats(after(M, eta, theta), s, a2),
    },
    foil=Foil("no condition on the Q-values", without=["a₂ is worse"]),
    edges=[OVERTAKEN, {**OVERTAKEN, "theta": logit_table(SMALL, {3: (0, -30, 0)})}],
    lapses=(_NEWER_Q,),
    cost=2,
    reading=ANY_STEP,
    uses=("pg.lemma1", "pg.lemma9.any_step"),
)
def lemma13_ii(M: HardMDP, eta: Real, theta: Table, s: int) -> Conclusions:
    return _stays_behind(after(M, eta, theta), s, a2)


@claim(
    "pg.lemma13.iii",
    title="A worse a₁ stays less likely at an adjoint state",
    statement=r"""Let $1 \le s \le H$ and $0 < \eta \le (1-\gamma)/2$. If
    $Q^{(t)}(\bar s,a_1) \le Q^{(t)}(\bar s,a_0)$ and
    $\pi^{(t-1)}(a_1|\bar s) \le \pi^{(t-1)}(a_0|\bar s)$, then
    $\pi^{(t)}(a_1|\bar s) \le \pi^{(t)}(a_0|\bar s)$ and $\pi^{(t)}(a_1|\bar s) \le 1/2$.""",
    given=trailing(a1, adjoint=True),
    hypotheses={
        **SHORT_STEP,
        "a₁ was less likely": lambda theta, s: theta[bar(s)][a1] <= theta[bar(s)][a0],
        "a₁ is worse": lambda M, eta, theta, s: _a0_beats(after(M, eta, theta), bar(s), a1),
    },
    foil=Foil("no condition on the Q-values", without=["a₁ is worse"]),
    edges=[OVERTAKEN],
    lapses=(_NEWER_Q,),
    cost=2,
    reading=ANY_STEP,
    uses=("pg.lemma1", "pg.lemma9.any_step"),
)
def lemma13_iii(M: HardMDP, eta: Real, theta: Table, s: int) -> Conclusions:
    return _stays_behind(after(M, eta, theta), bar(s), a1)


def _a0_beats(e: Evaluation, row: int, a: int) -> Conclusions:
    return [e.Q[row][a0] >= e.Q[row][a]]


def _stays_behind(e: Evaluation, row: int, a: int) -> Conclusions:
    yield "less likely than a₀", e.pi[row][a] <= e.pi[row][a0]
    yield "at most 1/2", e.pi[row][a] <= R(1, 2)

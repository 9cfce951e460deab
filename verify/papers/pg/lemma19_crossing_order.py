"""Lemma 19: the crossings come in the order of the chain."""

from verify.papers.pg.theory import *

from .instances.stages import POLICIES_UNDER_28
from .lemma04_first_crossings.any_size import lemma4_any_size
from .lemma04_first_crossings.first_adjoint import eq110
from .lemma08_q_functions import ceilings


@RUN_28.theorem(
    "pg.lemma19",
    title="The crossings come in the order of the chain",
    reading="The lemma states no hypothesis. It stands inside a proof that assumes (28).",
    given=states(2),
    lapses=Lapse(
        "For (164a) at s = 2 the proof invokes (31b), without its bound on |S|.",
        "The first adjoint state passes τ₂ once a₁ leads there and the first buffer has"
        " finished. By (114), (100) and (101), which need no such bound, that is before"
        " t₂(τ₂).",
        cause=LEAST_SIZE,
    ),
    foil=stronger(
        "each time exceeds the next by 1%",
        RUN,
        lambda: [T(s) >= R("1.01") * handover(s), handover(s) >= R("1.01") * T(s - 1)],
    ),
    equations=("164a", "164b"),
    method=TIMES,
)
def lemma19() -> Stating:
    yield assume({"2 ≤ s ≤ H": between(2, s, H)})
    yield "(164a)", T(s) >= handover(s)
    yield "(164b)", handover(s) >= T(s - 1)
    p = yield proof
    learnt = lemma4_any_size, crossing["finish_bar"](s=1, t=T(2))
    buffer = p.have(V(T(2), bar(1)) >= tau(2), learnt, eq110, p.use(first_handover, EQ28))
    crossed, handed = (p.use(from_below(t=x), positive(t=x)) for x in (T(s), handover(s)))
    gate = p.have(V(T(s), bar(s - 1)) >= tau(s), crossing["T"], buffer, crossed)
    p.have("(164a)", gate, crossing["T"], crossing["handover"](t=T(s)))
    p.have("(164b)", handed, crossing["handover"], crossing["T"](s=s - 1, t=handover(s)))


STEP = POLICY_8.narrowed(step_of="pg.lemma19", given=POLICIES_UNDER_28, over=PRINTED)


@STEP.theorem(
    "pg.lemma19.step1",
    title="A threshold is reached only after the one below it",
    foil=Foil("0.999 γτ_{s−1} for γτ_{s−1}", share=R("0.999")),
)
def from_below(share: Real | int = 1) -> Stating:
    yield NO_ZEROS
    gate, cap = V(ANY, bar(s - 1)), share * gamma * tau(s - 1)
    crossed, waiting = V(ANY, s) >= tau(s), V(ANY, s - 1) <= tau(s - 1)
    yield "for (164a)", forall(s, between(3, s, H), implies(crossed, gate > tau(s) / gamma))
    yield "for (164b)", forall(s, between(2, s, H), implies(waiting, [gate <= cap, cap < tau(s)]))
    p = yield proof
    with p.show("for (164a)"):
        walks = p.have(Q(ANY, s, a1) > tau(s), ceilings["actions"], ladder, value, policy["sums"])
        p.qed(walks, bellman["primary"])
    below = averaged["below"](s=bar(s - 1), top=gamma * tau(s - 1))
    p.have("for (164b)", below, bellman["adjoint"](s=s - 1), thresholds["falling"])


@STEP.step(
    "pg.lemma19.step2",
    title="The first adjoint state passes τ₂ early, at any size",
    reading="This step is not in the paper.",
)
def first_handover(gamma: Real, c_m: Real, c_b1: Real, c_b2: Real) -> Stating:
    r"""The first left side bounds $V(\bar 1)$ once $a_1$ is the likelier action and leads by $0.1$.
    The second line compares that time with (101), in units of $|S|/\eta$."""
    yield "the value", gamma * ranges.tau(gamma, 1) + R(1, 20) >= ranges.tau(gamma, 2)
    yield "the time", 9972 * c_b1 / (c_m * gamma**4) <= log(3) / (1 + 8 * c_m / c_b2)

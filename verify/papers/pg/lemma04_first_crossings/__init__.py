"""Lemma 4: the buffers take about |S|/η steps to learn, and S₁ and 1̄ finish before S₂."""

from verify.papers.pg.theory import *

from .buffers import buffer_times, eq103, least_time
from .first_adjoint import eq104, in_units

CROSSINGS = RUN_28.narrowed(method="The crossing times are estimated from the flow.")


@CROSSINGS.theorem(
    "pg.lemma4.a",
    title="The buffers cross in order, after about |S|/η steps",
    foil=Foil("0.29 for 15", C=R("0.29")),
    lapses=(
        Lapse(
            "Step 4 applies (99), which is for t < t₁(γ² − 1/4), at a time that may equal it.",
            "Apply it one step earlier. The argument gives away a factor 2, since it passes log 7 "
            "where (99) allows only half of that, and this covers the step.",
            cause=LAST_STEP,
        ),
        Lapse(
            "Step 5 refutes t₂(τ₂) ≤ |S| log 3/(2ηγ⁴(1 + 8c_m/c_b2)), which gives half of (101).",
            "The factor 2 is a misprint: the display that follows holds without it.",
            severity="slip",
        ),
    ),
    equations=("31a",),
)
def lemma4_a(C: Real | int = 15) -> Stating:
    yield assume({"|S| ≥ 1/(1−γ)²": N >= 1 / (1 - gamma) ** 2})
    yield "lower bound", log(3) / (1 + 17 * c_m / c_b1) * N / eta <= T(1)
    yield "order", chain(T(1), finish(1), T(2), finish(2))
    yield "upper bound", finish(2) <= C * c_b2 / c_m * N / eta
    p = yield proof
    p.have("lower bound", p.have(least_time(1) <= T(1), eq103))
    p.qed(buffer_times)


@CROSSINGS.theorem(
    "pg.lemma4.b",
    title="The first adjoint state is learnt before the second buffer crosses",
    foil=Foil("40,000 times the right side", C=40_000),
    equations=("31b",),
)
def lemma4_b(C: Real | int = 1) -> Stating:
    yield assume({"|S| ≥ 320γ³/(c_m(1−γ)²)": MANY_BOOSTERS})
    yield "(31b)", T(2) > C * finish_bar(1)
    p = yield proof
    p.qed(p.use(eq104), in_units)


UNCHECKED = (
    omits(
        "32",
        "It restates (31a) in orders of magnitude, with c_b1/c_m held fixed. (28) bounds that "
        "ratio only above, and t₁(τ₁) is proportional to it.",
    ),
)

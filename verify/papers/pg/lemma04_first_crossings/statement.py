"""Lemma 4: the buffers take about |S|/η steps to learn, and S₁ and 1̄ finish before S₂."""

from verify.arithmetic import R, Real, chain, log
from verify.claims import Foil, Lapse, omits
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, lemma
from verify.papers.pg.assumptions import many_boosters
from verify.papers.pg.causes import LAST_STEP
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.parameters import N, c_b1, c_b2, c_m, eta, gamma
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import a1, bar
from verify.papers.pg.model.symbols import pi
from verify.papers.pg.model.times import T, finish, finish_bar, scaled
from verify.papers.pg.runs import GROUP, pool

UNCHECKED = (
    omits(
        "32",
        "It restates (31a) in orders of magnitude, with c_b1/c_m held fixed. (28) bounds that "
        "ratio only above, and t₁(τ₁) is proportional to it.",
    ),
)

ESTIMATED = "The crossing times are estimated from the flow."


@theorem(
    "pg.lemma4.a",
    title="The buffers cross in order, after about |S|/η steps",
    setting=RUN,
    given=pool,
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
    method=ESTIMATED,
    group=GROUP,
)
def lemma4_a(C: Real | int = 15) -> Stating:
    yield from (EQ28, assume({"|S| ≥ 1/(1−γ)²": N >= 1 / (1 - gamma) ** 2}))
    yield "lower bound", log(3) / (1 + 17 * c_m / c_b1) * N / eta <= T(1)
    yield "order", chain(T(1), finish(1), T(2), finish(2))
    yield "upper bound", finish(2) <= C * c_b2 / c_m * N / eta


@theorem(
    "pg.lemma4.b",
    title="The first adjoint state is learnt before the second buffer crosses",
    setting=RUN,
    given=pool,
    foil=Foil("40,000 times the right side", C=40_000),
    equations=("31b",),
    method=ESTIMATED,
    group=GROUP,
)
def lemma4_b(C: Real | int = 1) -> Stating:
    yield from (EQ28, assume({"|S| ≥ 320γ³/(c_m(1−γ)²)": many_boosters()}))
    yield "(31b)", T(2) > scaled(C, finish_bar(1))


@lemma(RUN)
def before_the_second_buffer() -> Stating:
    """What Lemmas 6 and 19 need of Lemma 4. It holds with no bound on |S|."""
    yield EQ28
    yield "order", [T(1) <= finish(1), finish(1) <= T(2)]
    yield "lead", pi(T(2), bar(1), a1) >= R(1, 2)

"""The last line of the proof of Lemma 10, which fails on many states."""

from verify.arithmetic import Number, R, Real, sqrt
from verify.claims import Conclusions, Erratum, Foil, claim
from verify.papers.reps import causes
from verify.papers.reps.instances.many_states import (
    FAMILY,
    ON_THE_FAMILY,
    family,
    family_statement,
    gap_of_a_run,
    radius,
)
from verify.papers.reps.sgd_runs import confidence_term

WITNESS = family(10**5, 4 * 10**5, 25 * 10**29)
_BOUND10 = r"\frac{72 D^2 |S|%s\eta}{\sqrt T}\bigl(5 + 4\sqrt{L_T}\bigr)"


@claim(
    "reps.lemma10.step5",
    step_of="reps.lemma10",
    title="The last line of the proof, on many states",
    statement=family_statement(10, _BOUND10 % ""),
    hypotheses={
        **FAMILY,
        "η ≥ 4/β": lambda S, eta: eta >= 4 * S,
        "T ≥ 64|S|²η²D²/β": lambda S, eta, gamma, T: (
            T >= 64 * S**3 * (eta * radius(S, eta, gamma)) ** 2
        ),
    },
    erratum=Erratum(
        WITNESS,
        r"""As in Lemma 19, a gap near $1/4$ remains when the bound is of order $1/|S|$, up to
        logarithms. So no larger constant, and no power of a logarithm, mends it.""",
        "With its printed step, Lemma 10 needs a further factor of order $|S|$.",
        cause=causes.EUCLIDEAN_DIAMETER,
    ),
    **ON_THE_FAMILY,
)
def lemma10_end(
    S: int, eta: Real, gamma: Real, delta: Real, T: int, power: int = 1, share: Number = 1
) -> Conclusions:
    scale = share * 72 * radius(S, eta, gamma) ** 2 * S**power * eta / sqrt(T)
    gap = gap_of_a_run(S, eta, gamma, 1 / (16 * S * eta), T)
    bound = scale * (5 + 4 * confidence_term(T, delta))
    yield "the gap that remains, and the bound", gap <= bound


lemma10_end_repaired = lemma10_end.repaired(
    statement=family_statement(10, _BOUND10 % "^2"),
    constants={"power": 2},
    foil=Foil("|S|²/12,000 for |S|²", share=R(1, 12000)),
)

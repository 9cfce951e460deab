"""The last line of the proof of Lemma 19, which fails on many states."""

from verify.arithmetic import Number, R, Real, maximum, sqrt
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
from verify.papers.reps.sgd_runs import confidence_term, second_order_constant

WITNESS = family(10**4, 1000, 5 * 10**19)
_BOUND19 = r"""\frac{36 %s D}{\sqrt T}
    \max\Bigl((|S|+1)\eta D, \frac{18 + 16\sqrt{L_T}}{\beta}, 16\Bigr)"""


@claim(
    "reps.lemma19.step10",
    step_of="reps.lemma19",
    title="The last line of the proof, on many states",
    statement=family_statement(19, _BOUND19 % ""),
    hypotheses=FAMILY,
    erratum=Erratum(
        WITNESS,
        r"""The steps are so short that the iterates have gone only part of the way to $v_\star$
        when the bound is already of order $1/|S|$.""",
        "Lemma 19 needs a factor of order $|S|$.",
        cause=causes.EUCLIDEAN_DIAMETER,
    ),
    **ON_THE_FAMILY,
)
def lemma19_end(
    S: int, eta: Real, gamma: Real, delta: Real, T: int, power: int = 0, share: Number = 1
) -> Conclusions:
    D, beta = radius(S, eta, gamma), R(1, S)
    tau_1 = D / (2 * sqrt(second_order_constant(S, eta, D, beta)))
    largest = maximum((S + 1) * eta * D, (18 + 16 * confidence_term(T, delta)) / beta, 16)
    bound = share * S**power * 36 * D / sqrt(T) * largest
    yield "the gap that remains, and the bound", gap_of_a_run(S, eta, gamma, tau_1, T) <= bound


lemma19_end_repaired = lemma19_end.repaired(
    statement=family_statement(19, _BOUND19 % "|S|"),
    constants={"power": 1},
    foil=Foil("|S|/2,500 for |S|", share=R(1, 2500)),
)

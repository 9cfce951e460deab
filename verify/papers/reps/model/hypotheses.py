"""Assumptions 1–3, as the appendix's proofs use them."""

from verify.logic import assume, between, forall
from verify.papers.reps.model.symbols import (
    S,
    any_pi,
    beta,
    eta,
    i,
    is_pair,
    is_policy,
    is_state,
    marginal,
    q,
    r,
    rho,
    s,
    visitation,
)

_VISITED = forall(s, is_state(s), marginal(visitation(any_pi), s) >= rho)

A1 = assume(
    "Assumption 1", {"Assumption 1 (0 ≤ r ≤ 1)": forall(i, is_pair(i), between(0, r(i), 1))}
)
A2 = assume(
    "Assumption 2", {"Assumption 2 (q ≥ β > 0)": [beta > 0, forall(i, is_pair(i), q(i) >= beta)]}
)
A3 = assume(
    "Assumption 3",
    {
        "Assumption 3 (every visitation ≥ ρ > 0)": [
            rho > 0,
            forall(any_pi, is_policy(any_pi), _VISITED),
        ]
    },
)
ETA = assume({"η > 0": eta > 0})
SEVERAL_STATES = assume({"|S| ≥ 2": S >= 2})
DEFINED = (ETA, A2)
"""What it takes for J_P and J_D to be defined."""
REGULAR = (ETA, A1, A2, A3)

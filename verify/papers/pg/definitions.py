"""The definitions of Sections 2 and 3, and the quantities that several lemmas name."""

from verify.arithmetic import Real
from verify.claims import Hypotheses, defines, omits
from verify.mdp import HardMDP
from verify.papers.pg.runs import Level, crossing
from verify.solvers.crossings.events import Event

UNCHECKED = (
    defines("2", "the value V^π(s)"),
    defines("3", "the value V^π(μ) of an initial distribution"),
    defines("4", "the Q-function"),
    defines("5", "the advantage"),
    defines("6", "the optimal V* and Q*"),
    defines("7", "the softmax policy"),
    defines("8", "the objective"),
    defines("9a", "the softmax PG update"),
    defines("9c", "the discounted visitation d"),
    defines("11", "the depth H"),
    defines("12", "the sizes of the buffers"),
    defines("13", "the size of the booster sets"),
    defines("14", "τ_s, p and r_s"),
    defines("15", "the absorbing state"),
    defines("16", "the primary states"),
    defines("17", "the adjoint states"),
    defines("18", "the buffer states"),
    defines("19", "the first two adjoint states"),
    defines("20", "the booster states"),
    omits("23", "V* ≈ 1 is an informal gloss on (22), which Lemma 1 checks"),
)

WELL_FORMED: Hypotheses = {
    "0 < γ < 1": lambda M: [0 < M.gamma, M.gamma < 1],
    "H ≥ 2": lambda M: M.H >= 2,
    "0 < p ≤ 1": lambda M: [0 < M.p, M.p <= 1],
    "the partition (10) fits": lambda M: min(M.m, M.n1, M.n2) >= 1 and M.N >= M.least_N,
}
"""What (10)–(20) need in order to describe an MDP at all."""

IS_POLICY: Hypotheses = {
    "π is a policy": lambda pi: [
        *(sum(row) == 1 for row in pi),
        *(x >= 0 for row in pi for x in row),
    ]
}

ALIKE = (
    "As the notation (21) presumes, a policy treats all states of one buffer alike. "
    "Softmax PG from θ = 0 does."
)
KEY_STATES = (
    "The other states have no choice to make: an absorbing state is worth 0, and a booster γ times "
    "the key state that it feeds."
)
C_0 = r"$c_0 = 1222/(c_{\mathrm m}\gamma)$"


def finish(row: int) -> Event:
    """The first t at which the row is within 1/4 of its optimal value."""
    return crossing(row, Level.HIGH if row > 0 else Level.HIGH_BAR)


def delay(M: HardMDP, eta: Real, C: Real | int = 1222) -> Real:
    """c₀/(η(1−γ)²), where c₀ = C/(c_m γ)."""
    return C / (M.c_m * M.gamma * eta * (1 - M.gamma) ** 2)

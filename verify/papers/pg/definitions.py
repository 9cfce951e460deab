"""The definitions of Sections 2 and 3, and how several statements read them."""

from verify.claims import Hypotheses, defines, omits
from verify.papers.pg.model.hypotheses import HARD_MDP
from verify.papers.pg.regime import as_tests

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


ANY_POLICY_TESTS: Hypotheses = {
    **as_tests(HARD_MDP),
    "π is a policy": lambda pi: [
        *(sum(row) == 1 for row in pi),
        *(x >= 0 for row in pi for x in row),
    ],
}
"""The hypotheses of a claim with a Python body about any policy on a hard MDP."""

ALIKE = (
    "As the notation (21) presumes, a policy treats all states of one buffer alike. "
    "Softmax PG from θ = 0 does."
)
KEY_STATES = (
    "The other states have no choice to make: an absorbing state is worth 0, and a booster γ times "
    "the key state that it feeds."
)

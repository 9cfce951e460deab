"""The definitions of Sections 2 and 3, and how several statements read them."""

from verify import defines, omits

ALIKE = (
    "As the notation (21) presumes, a policy treats all states of one buffer alike. "
    "Softmax PG from θ = 0 does."
)
KEY_STATES = (
    "The other states have no choice to make: an absorbing state is worth 0, and a booster γ times "
    "the key state that it feeds."
)
ANY_STEP = """The lemma says nothing of how the earlier iterate was reached, and its proof uses
nothing of the kind, so it is read as a statement about one step from any θ."""
BOUNDED = """The bound |Q| ≤ 1 needs c_p to be small, as Section 3 says it is. We take the bound
c_p ≤ 1/6 of Lemma 8. The lemma itself needs none, since d(s) ≤ 1 − γ and |Q| ≤ 1/(1 − γ)."""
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

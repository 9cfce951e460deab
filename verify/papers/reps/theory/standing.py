"""The settings in which results are stated, each with its standing hypotheses.

No proof in them need cite what an MDP is, or show that the model's symbols have values.
"""

from verify.logic.library.completeness import frontiers_exist
from verify.logic.library.sums import sum_of_constant

from .objectives import *
from .settings import BARE, regularised


@theory.discounted.interpretation(BARE, {})
def tabular(p: Derivation) -> None:
    p.qed(is_mdp)


@BARE.theorem("reps.model.mdp", title="A finite MDP", cost=8)
def mdp() -> Stating:
    """There are $N$ state-action pairs. Pair $i$ belongs to the state $s_i$, and $i(s)$ is a pair
    of the state $s$."""
    yield "sizes", [S >= 1, N >= 1, N >= S, actions >= 1, N <= S * actions]
    yield "γ", [gamma >= 0, gamma < 1]
    yield "states", forall(i, is_pair(i), is_state(state(i)))
    yield "actions", forall(s, is_state(s), [is_pair(first_pair(s)), state(first_pair(s)) == s])
    yield "P", forall([i, s], is_pair(i), is_state(s), P(i, s) >= 0)
    yield "P", forall(i, is_pair(i), over_states(P(i, s)) == 1)
    yield "μ", [forall(s, is_state(s), mu(s) >= 0), over_states(mu) == 1]
    yield "q", is_distribution(q)
    p = yield proof
    parts, ones = tabular.lemma, entries(i, 1)
    p.know(parts["sizes"])
    few = p.have(forall(s, is_state(s), between(1, theory.actions(s), actions)), is_mdp)
    counted = over_states(theory.marginal(ones))
    each = few, sum_of_constant(c=1, low=0, high=theory.actions(s) - 1)
    ends = p.termwise(counted >= S, each), p.termwise(counted <= S * actions, each)
    whole = tabular(theory.sum_by_states)(x=ones), sum_of_constant(c=1, low=0, high=N - 1)
    p.have("sizes", ends, whole, few(s=0), tabular(theory.some_pair))
    p.have("actions", few, first_pair(s), parts["pairs"](a=0))
    p.qed(is_mdp)


@BARE.lemma
def values_exist() -> Stating:
    """Visitations, values and policies have values."""
    yield forall(pi, has_value(visitation(pi)))
    yield forall([pi, rewards], has_value(value(pi, rewards)))
    yield [forall(lam, has_value(policy_of(lam))), has_value(pi_best)]
    p = yield proof
    p.know(tabular(theory.value_exists), tabular(theory.visitation_exists["exists"]))
    p.know(tabular(theory.optimum_exists), tabular(theory.best_action_is_best["exists"]))


KNOWN: list[Any] = [mdp, convexity.signs_in(theory.STATES, BARE.narrowed(facts=[mdp]))]
ANY_MDP = BARE.narrowed(facts=[values_exist])
finite_mdp = ANY_MDP.narrowed(facts=KNOWN)


_EITHER = Setting(
    "REPS with either regulariser", regularised, (alpha,), OBJECTIVES + OPTIMA, ANY_MDP
)
_posed = _EITHER.narrowed(*EITHER, facts=[mdp, frontiers_exist])


@_posed.lemma
def objectives_exist() -> Stating:
    """The weights are positive, and so the objectives and their optima have values."""
    yield "q", forall(i, is_pair(i), q(i) > 0)
    yield "Z", forall(v, Z(v) > 0)
    terms = [
        forall([gains, level], alpha > 1, has_value(volume(gains, level))),
        *(forall(gains, alpha > 1, has_value(x(gains))) for x in (x_star, tilt)),
        *(forall(lam, has_value(x)) for x in (F(lam), J_P(lam))),
        forall([lam, v], has_value(J_L(lam, v))),
        *(forall(v, has_value(x(v))) for x in (candidate, J_D, gradient, multiplier)),
        forall([epsilon, v], has_value(is_near_optimal(epsilon, v))),
        *map(has_value, (optimum, minimiser, v_star)),
    ]
    yield terms
    p = yield proof
    p.know(p.have("q", A2))
    with p.show("Z") as positive:
        p.qed(p.use(positive_sum(f=lambda i: q(i) * exp(eta * A(v, i)), low=0, high=N - 1)), Z(v))
    p.know(positive)
    for term in terms:
        p.know(p.have(term))


REGULARISED = _EITHER.narrowed(facts=[objectives_exist])
KL_REPS = REGULARISED.narrowed(KULLBACK_LEIBLER, name="REPS with the KL regulariser")
_ORDERS = About("M", mdps(ragged=True), lambda M: with_alpha(points(M)))
TSALLIS = REGULARISED.narrowed(given=_ORDERS, name="Tsallis REPS")

any_dual = REGULARISED.narrowed(*EITHER, facts=KNOWN)
"""η > 0 and Assumption 2, with either regulariser."""
kl_dual = KL_REPS.narrowed(*DEFINED, facts=KNOWN)
"""η > 0 and Assumption 2."""
kl_regular = kl_dual.narrowed(*REGULAR)
"""η > 0 and Assumptions 1–3."""
tsallis_dual = TSALLIS.narrowed(*POSED, facts=KNOWN)
"""η > 0, Assumption 2 and 1 < α ≤ 2."""
tsallis_regular = tsallis_dual.narrowed(*STANDARD)
"""η > 0, Assumptions 1–3 and 1 < α ≤ 2."""

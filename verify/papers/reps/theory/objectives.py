"""The regularisers, the primal and the dual, and their optima, all as definitions.

The regulariser is Tsallis's of order α, and at α = 1 it is the KL one.
"""

from verify.logic.library.completeness import cluster_point, crossing, frontier

from .symbols import *

alpha = constant("alpha")
"""The order of the regulariser."""
gains = vector("gains", "u")
"""A vector over the pairs. An instance's ``u`` may be one over the states."""
a: Any = vector("a")
b: Any = vector("b")
level = real("level", "x")

is_kl = alpha == 1
KULLBACK_LEIBLER = assume("the KL regulariser", {"the KL regulariser": is_kl})
RANGE = assume({"1 < α ≤ 2": [alpha > 1, alpha <= 2]})
EITHER = (*DEFINED, assume({"α ≥ 1": alpha >= 1}))
"""What it takes for J_P and J_D to be defined."""
POSED, STANDARD = (*DEFINED, RANGE), (*REGULAR, RANGE)


def power(ratio: Any) -> Formula:
    return ratio ** (alpha - 1)


def scaled(term: Any) -> Formula:
    return term / (eta * (alpha - 1))


def cost(mass: Any, weight: Any) -> Formula:
    """The Tsallis F is the mean of this under λ, at the entries of λ and q."""
    return scaled(power(mass / weight) - 1)


def poured(height: Any, i: Any) -> Formula:
    """The mass of a pair at which u + x* is ``height``."""
    return q(i) * (eta * (alpha - 1) / alpha * maximum(height, 0)) ** (1 / (alpha - 1))


def advantages(v: Any) -> Any:
    return entries(i, A(v, i))


def tsallis_penalty(lam: Any) -> Formula:
    return over_pairs(lam(i) * cost(maximum(lam(i), 0), q(i)))


@define("F(#1)", lam, opaque=True)
def F(lam: Any) -> Any:
    """The regulariser."""
    return cases(is_kl, (kl(lam, q) - over_pairs(lam)) / eta, tsallis_penalty(lam))


@define("J_P(#1)", lam, opaque=True)
def J_P(lam: Any) -> Any:
    """The regularised objective."""
    return reward(lam) - F(lam)


@define("J_L(#1, #2)", lam, v, opaque=True)
def J_L(lam: Any, v: Any) -> Any:
    """Its Lagrangian."""
    return (1 - gamma) * at_start(v) + over_pairs(lam(i) * A(v, i)) - F(lam)


@define("m(#1, #2)", gains, level, opaque=True)
def volume(gains: Any, level: Any) -> Any:
    """The mass of all the pairs, when they are filled to a level."""
    return over_pairs(poured(gains(i) + level, i))


def level_range(gains: Any) -> tuple[Formula, Formula]:
    """At the first level no pair has mass, and past the second each has more than q."""
    size = max_over_pairs(abs(gains(i)))
    return -size, size + scaled(alpha)


@define("x_*(#1)", gains, opaque=True)
def x_star(gains: Any) -> Any:
    """The level at which the positive parts in λ(u) sum to 1."""
    return crossing(lambda x: volume(gains, x), 1, *level_range(gains))


@define(r"\lambda(#1)", gains, opaque=True)
def tilt(gains: Any) -> Any:
    """The distribution that gains most, net of the Tsallis regulariser."""
    return entries(i, poured(gains(i) + x_star(gains), i))


@define(r"\lambda^{#1}", v, opaque=True)
def candidate(v: Any) -> Any:
    """The distribution that maximises the Lagrangian at the prices v."""
    return entries(i, cases(is_kl, q(i) * exp(eta * A(v, i)) / Z(v), tilt(advantages(v))(i)))


@define("J_D(#1)", v, opaque=True)
def J_D(v: Any) -> Any:
    """The dual."""
    return J_L(candidate(v), v)


@define(r"\nabla J_D(#1)", v, opaque=True)
def gradient(v: Any) -> Any:
    """The gradient of the dual: the flow that the candidate fails to balance."""
    return entries(s, residual(candidate(v), s))


def remainder(u: Any, w: Any) -> Formula:
    """How far J_D at u lies above its tangent at w."""
    return J_D(u) - J_D(w) - inner(gradient(w), u - w)


dual_function = convexity.KnownFunction(J_D, gradient, theory.STATES)
"""J_D, as the theory of convexity takes a function."""


def induced(v: Any) -> Any:
    """The policy of a dual point."""
    return policy_of(candidate(v))


origin, reference = entries(s, 0), visitation(policy_of(q))
"""A dual point and a visitation, between whose values the optimum lies."""


def is_earned(level: Any) -> Proposition:
    return exists(any_pi, is_policy(any_pi), level <= J_P(visitation(any_pi)))


@named(r"J_P(\lambda^\star_\eta)", opaque=True)
def optimum() -> Any:
    """The supremum of the regularised objective over the policies."""
    return frontier(is_earned, J_P(reference), J_D(origin))


def loss(v: Any) -> Formula:
    """What the policy of a dual point loses of the regularised objective."""
    return optimum - J_P(visitation(induced(v)))


def nudged(share: Any) -> Any:
    """The reference, with a share of its mass moved to the pair j, or taken from it."""
    return entries(i, (1 - share) * reference(i) + cases(i == j, share, 0))


def ceiling(share: Any) -> Formula:
    """At a nearly optimal point of mean 0, this bounds that share of the advantage of j."""
    return J_D(origin) + 1 + F(nudged(share)) - (1 - share) * reward(reference)


_leeway = maximum(ceiling(reference(j)), ceiling(-reference(j))) / reference(j)
leeway = greatest(j, 0, N - 1, abs(r(j)) + cases(reference(j) > 0, _leeway, 0))
extent = leeway / (1 - gamma)


@define(r"#2 \text{ is } #1 \text{-optimal}", epsilon, v, opaque=True)
def is_near_optimal(epsilon: Any, v: Any) -> Any:
    """The point is no larger than the extent, and the dual there is within ε of its infimum."""
    return [forall(s, is_state(s), abs(v(s)) <= extent), forall(a, J_D(v) <= J_D(a) + epsilon)]


@named(r"v^\circ", opaque=True)
def minimiser() -> Any:
    """A cluster point of the nearly optimal dual points. Under Assumption 3 it minimises J_D."""
    return cluster_point(is_near_optimal, S, extent)


@define(r"\nu(#1)", v, opaque=True)
def multiplier(v: Any) -> Any:
    """The multiplier of the constraint that the candidate sums to 1."""
    return cases(is_kl, log(Z(v)) / eta, scaled(1) - x_star(advantages(v)))


@named("v^*", opaque=True)
def v_star() -> Any:
    """The dual optimum: a minimiser, shifted so that its multiplier is 0."""
    return entries(s, minimiser(s) + multiplier(minimiser) / (1 - gamma))


@named(r"\pi^\star_\eta")
def pi_eta() -> Any:
    """The policy of the dual optimum. It is a best one for the regularised objective."""
    return induced(minimiser)


OBJECTIVES = (F, J_P, J_L, x_star, tilt, candidate, J_D, gradient)
OPTIMA = tuple(x.args[0] for x in (optimum, v_star, pi_eta))

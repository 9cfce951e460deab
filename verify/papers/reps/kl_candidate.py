"""The KL candidate of a dual point maximises the Lagrangian."""

from verify.papers.reps.theory import *

from .entropy_conjugate import conjugate


@kl_dual.lemma
def candidates() -> Stating:
    """The candidate is a distribution with no zeros."""
    yield "Z", Z(v) > 0
    yield "positive", forall(i, is_pair(i), candidate(v)(i) > 0)
    yield "distribution", is_distribution(candidate(v))
    p = yield proof
    formula = p.use(model.tilted)
    weights = positive_sum(f=lambda i: q(i) * exp(eta * A(v, i)), **PAIRS)
    weighty = p.have("Z", p.use(weights, A2, mdp["sizes"]), Z(v))
    positive = p.have("positive", formula, weighty, A2)
    whole = over_pairs(q(i) * exp(eta * A(v, i)))
    summed = p.termwise(over_pairs(candidate(v)) == whole / Z(v), formula)
    p.have("distribution", positive, summed, weighty, Z(v))


@kl_dual.lemma
def every_action() -> Stating:
    """The policy of a dual point takes every action."""
    yield "policy", [is_policy(induced(v)), follows(candidate(v), induced(v))]
    yield "positive", forall(i, is_pair(i), induced(v)(i) > 0)
    p = yield proof
    shape = p.use(candidates)
    own = p.use(facts.own_policy(lam=candidate(v)), shape)
    p.have("positive", own, shape)


@kl_dual.lemma
def tilted_lagrangian() -> Stating:
    """The Lagrangian falls short of its maximum by a divergence."""
    yield assume(is_distribution(lam))
    ceiling = (1 - gamma) * at_start(v) + (1 + log(Z(v))) / eta
    yield J_L(lam, v) == ceiling - kl(lam, candidate(v)) / eta
    p = yield proof
    p.know(p.use(candidates["Z"]))
    formula, whole = p.use(model.tilted), over_pairs(q(i) * exp(eta * A(v, i)))
    at_advantage = conjugate["identity"](u=entries(i, A(v, i)), q=q, n=N)
    identity = p.use(at_advantage, A2, is_distribution(lam))
    tilted = entries(j, q(j) * exp(eta * A(v, j)) / whole)
    same = p.termwise(kl(lam, tilted) == kl(lam, candidate(v)), formula, Z(v), A2)
    penalty = p.use(model.regulariser, is_distribution(lam))
    p.defined(p.use(candidates["positive"]))
    p.qed(identity, same, penalty, Z(v), J_L(lam, v))


@kl_dual.lemma
def closed_dual() -> Stating:
    """The dual in closed form."""
    yield J_D(v) == (1 - gamma) * at_start(v) + (1 + log(Z(v))) / eta
    p = yield proof
    own, shape = candidate(v), p.use(candidates)
    none = p.termwise(kl(own, own) == 0, log_of_product["quotient"](x=own(i), y=own(i)))
    p.defined(shape, Z(v))
    p.qed(none, p.use(tilted_lagrangian(lam=own), shape), p.use(model.dual["value"]))


@kl_dual.lemma
def maximises() -> Stating:
    """The candidate maximises the Lagrangian, with room to spare."""
    yield assume(is_distribution(lam))
    yield J_D(v) - J_L(lam, v) >= over_pairs(abs(lam(i) - candidate(v)(i))) ** 2 / (2 * eta)
    p = yield proof
    far = p.use(pinsker(f=lam, g=candidate(v), **PAIRS), p.use(candidates), is_distribution(lam))
    p.qed(far, p.use(tilted_lagrangian), p.use(closed_dual))


@kl_dual.lemma
def attains() -> Stating:
    """So the facts of duality hold of the KL regulariser."""
    yield duals.maximal
    p = yield proof
    with p.show(""):
        with p.show(forall([v, w], is_distribution(w), J_L(w, v) <= J_D(v))):
            p.use(maximises(lam=w))
        p.qed(candidates["distribution"])


@kl_dual.lemma
def convex() -> Stating:
    """The dual lies above its tangents."""
    yield remainder(u, w) >= 0
    p = yield proof
    p.use(duals.convex, attains)

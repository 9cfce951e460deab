"""The KL candidate of a dual point maximises the Lagrangian."""

from verify.papers.reps.theory import *
from verify.theories.convex import kl_to_itself

from .entropy_conjugate import conjugate


@kl_dual.lemma
def candidates() -> Stating:
    """The candidate is a distribution with no zeros."""
    yield "Z", Z(v) > 0
    yield "positive", forall(i, is_pair(i), candidate(v)(i) > 0)
    yield "distribution", is_distribution(candidate(v))
    p = yield proof
    weights = entries(i, q(i) * exp(eta * A(v, i)))
    p.know(p.have("Z", p.use(positive_sum(f=weights, **PAIRS)), Z(v)))
    summed = p.termwise(over_pairs(candidate(v)) == over_pairs(weights) / Z(v), model.tilted)
    p.have("distribution", p.have("positive", model.tilted), summed, Z(v))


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
    ceiling, lost = (1 - gamma) * at_start(v) + (1 + log(Z(v))) / eta, kl(lam, candidate(v))
    yield J_L(lam, v) == ceiling - lost / eta
    yield lost >= facts.apart(candidate(v), lam) ** 2 / 2
    p = yield proof
    p.know(shape := p.use(candidates))
    identity = p.use(
        conjugate["identity"](u=entries(i, A(v, i)), q=q, n=N), A2, is_distribution(lam)
    )
    tilted = entries(j, q(j) * exp(eta * A(v, j)) / over_pairs(q(i) * exp(eta * A(v, i))))
    same = p.termwise(kl(lam, tilted) == lost, model.tilted, Z(v))
    far = p.use(pinsker(f=lam, g=candidate(v), **PAIRS), shape, is_distribution(lam))
    p.qed(identity, same, p.use(model.regulariser), Z(v), J_L(lam, v), far)


@kl_dual.lemma
def attains() -> Stating:
    """So the facts of duality hold of the KL regulariser."""
    yield duals.maximal
    p = yield proof
    with p.show(forall([v, w], is_distribution(w), duals.with_room(w, v))):
        own, shape = candidate(v), p.use(candidates["distribution"])
        values = [p.use(tilted_lagrangian(lam=each), shape) for each in (w, own)]
        p.qed(values, p.use(kl_to_itself(u=own, n=N), shape), J_D(v))
    with p.show(""):
        p.qed(candidates["distribution"])


@kl_dual.lemma
def convex() -> Stating:
    """The dual lies above its tangents."""
    yield remainder(u, w) >= 0
    p = yield proof
    p.use(duals.above_tangents["convex"], attains)

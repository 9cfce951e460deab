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
    weights = over_pairs(q(i) * exp(eta * A(v, i)))
    summed = p.termwise(over_pairs(candidate(v)) == weights / Z(v), model.tilted)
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
def attains() -> Stating:
    """The Lagrangian falls short by a divergence from the candidate, so duality holds."""
    yield duals.maximal
    p = yield proof
    with p.show(forall([v, w], is_distribution(w), duals.with_room(w, v))):
        p.know(shape := p.use(candidates))
        own, top = candidate(v), (1 - gamma) * at_start(v) + (1 + log(Z(v))) / eta
        tilted = entries(j, q(j) * exp(eta * A(v, j)) / over_pairs(q(i) * exp(eta * A(v, i))))
        values = []
        for x in w, own:
            identity = p.use(conjugate["identity"](u=advantages(v), q=q, n=N, lam=x), shape)
            same = p.termwise(kl(x, tilted) == kl(x, own), model.tilted, Z(v))
            parts = identity, same, p.use(model.regulariser(lam=x), shape), Z(v), J_L(x, v)
            values.append(p.have(J_L(x, v) == top - kl(x, own) / eta, parts))
        far = p.use(pinsker(f=w, g=own, low=0, high=N - 1), shape)
        p.qed(values, far, p.use(convexity.kl_to_itself(u=own, n=N), shape), J_D(v))
    with p.show(""):
        p.qed(candidates["distribution"])


@kl_dual.lemma
def convex() -> Stating:
    """The dual lies above its tangents."""
    yield remainder(u, w) >= 0
    p = yield proof
    p.use(duals.above_tangents["convex"], attains)

"""Softmax policies, and the policy gradient theorem."""

from verify.logic.library import limits
from verify.logic.library.elementary import exp_of_sum
from verify.logic.library.sums import positive_sum
from verify.theories.mdp.optimality import *

moved = parameters("moved", r"\theta'")
kappa, h = real("kappa"), real("h")


@with_optimum.lemma
def softmax_is() -> Stating:
    """A softmax policy is proportional to the exponentials of its parameters."""
    yield "exists", forall(theta, [has_value(softmax(theta)), forall(s, partition(theta, s) > 0)])
    u, Z = theta(s, a), partition(theta, s)
    yield "share", forall(theta, for_all_actions(softmax(theta)(s, a) == exp(u) / Z))
    yield "log", forall(theta, for_all_actions(softmax(theta)(s, a) == exp(u - log(Z))))
    p = yield proof
    with p.show(forall([theta, s], partition(theta, s) > 0)) as positive:
        terms = positive_sum(f=lambda a: exp(theta(s, a)), **each_action(s))
        p.qed(p.use(terms, p["sizes"]), partition(theta, s))
    p.defined(p.have("exists", positive(s=[s, state(i)]), p["numbering"]))
    share = p.have("share", softmax(theta), p["pairs"])
    with p.show("log"):
        p.qed(share, p.calculus(exp(u - log(Z)) == exp(u) / Z, p.have(Z > 0, positive)))


_normalised = with_optimum.narrowed(facts=[policy_iteration_exists, softmax_is["exists"]])


@_normalised.lemma
def softmax_is_policy() -> Stating:
    """A softmax policy is a policy, which takes every action."""
    yield forall(theta, [is_policy(softmax(theta)), softmax(theta) > 0])
    p = yield proof
    positive = p.have(forall(theta, softmax(theta) > 0), softmax(theta), p["numbering"])
    with p.show(forall(theta, marginal(softmax(theta)) == 1)) as whole:
        weights, Z = over_actions(s, lambda a: exp(theta(s, a))), partition(theta, s)
        p.qed(p.termwise(marginal(softmax(theta))(s) == weights / Z, softmax_is["share"]), Z)
    p.qed(positive, whole)


with_softmax = _normalised.narrowed(facts=[softmax_is_policy])


@with_softmax.lemma
def softmax_uniform() -> Stating:
    """At θ = 0 the actions of a state are equally likely."""
    yield for_all_actions(softmax(zeros)(s, a) == 1 / actions(s))
    p = yield proof
    with p.show(""):
        count = p.have(partition(zeros, s) == actions(s), partition(zeros, s))
        p.qed(count, softmax_is["share"](theta=zeros))


@with_softmax.lemma
def _shifted_mean() -> Stating:
    yield assume("close", abs(other - pi) <= kappa * pi)
    yield assume("bound", abs(x) <= c)
    yield abs(mean(other, x) - mean(pi, x)) <= kappa * c
    p = yield proof
    with p.show(""):
        gap, most = mean(other, x)(s) - mean(pi, x)(s), kappa * c * marginal(pi)(s)
        p.qed([p.termwise(k * gap <= most, p["close"], p["bound"]) for k in (1, -1)])


@with_softmax.lemma
def value_first_order() -> Stating:
    """Near a policy, its own visitation gives the change of value up to second order."""
    gain = dot(d(pi), mean(other, A(pi))) / (1 - gamma)
    size = norm(A(pi), "inf")
    yield assume("close", abs(other - pi) <= kappa * pi)
    yield abs(dot(mu, V(other) - V(pi)) - gain) <= gamma * kappa**2 * size / (1 - gamma) ** 2
    p = yield proof
    far, change, both = kappa * size / (1 - gamma), Q(other) - Q(pi), [pi, other]
    small = p.use(_shifted_mean(x=A(pi), c=size), p["close"]), mean_advantage, own_means["A"]
    near = p.use(value_near(pi=other, rewards=r, v=V(pi), c=kappa * size), small)
    apart = p.have(abs(V(other) - V(pi)) <= far, near)
    sides = [p.use(ahead_monotone(v=V(x), w=V(y), c=far), apart) for x, y in (both, both[::-1])]
    second = p.use(_shifted_mean(x=change, c=gamma * far), p["close"], sides)
    error, residual = mean(other, change) - mean(pi, change), T_pi(pi, V(other)) - V(other)
    bound = p.use(visitation_within(v=error, c=kappa * (gamma * far)), second)
    parts = dot(d(pi), error) + dot(d(pi), mean(other, A(pi)))
    with p.each_term(parts == -dot(d(pi), residual)) as rest:
        means = (mean(x, change)(s) == (mean(x, Q(other)) - mean(x, Q(pi)))(s) for x in both)
        own = [*map(p.termwise, means), own_means["Q"](pi=both), mean_advantage]
        p.have(error(s) + mean(other, A(pi))(s) == -residual(s), own)
    turned = p.termwise(dot(mu, V(other) - V(pi)) == -dot(mu, V(pi) - V(other)))
    exact = dot(mu, V(other) - V(pi)) - gain == dot(d(pi), error) / (1 - gamma)
    p.qed(bound, p.have(exact, rest, turned, value_gap(rewards=r, v=V(other))))


@lemma
def _tilted() -> Stating:
    u, m, Z = real("u"), real("m"), real("Z")
    yield assume(abs(u) <= m, m <= R(1, 2))
    yield "range", between(1 - m, exp(u), 1 + 3 * m / 2)
    close = [abs(exp(u) / Z - 1) <= 5 * m, abs((exp(u) - 1) / Z - u) <= 5 * m**2]
    yield "ratio", implies(between(1 - m, Z, 1 + 3 * m / 2), close)
    p = yield proof
    short = p.have(between(-1, u, 1), p.hypotheses)
    taylor = p.calculus(between(1 + u, exp(u), 1 + u + u**2), short)
    ranged = p.have("range", taylor, p.hypotheses)
    with p.show("ratio"):
        p.know(p.have([Z >= R(1, 2), m >= 0], p.hypotheses))
        bent = p.have(abs(exp(u) - 1 - u) <= m**2, taylor, p.hypotheses)
        off = p.have(abs(u * (1 - Z)) <= 3 * m**2 / 2, p.hypotheses)
        p.have(close[1], p.have(abs(exp(u) - 1 - u * Z) <= 5 * m**2 * Z, bent, off))
        p.have(close[0], p.have(abs(exp(u) - Z) <= 5 * m * Z, ranged))


@with_softmax.lemma
def softmax_tilts() -> Stating:
    """A move of the parameters multiplies the policy by the move's exponentials."""
    now, tilt = softmax(theta), PAIRS.entries(lambda i: exp(moved(i) - theta(i)))
    yield "normaliser", forall(s, mean(now, tilt)(s) == partition(moved, s) / partition(theta, s))
    yield "policy", for_all_actions(softmax(moved)(s, a) * mean(now, tilt)(s) == (now * tilt)(s, a))
    p = yield proof
    law = exp_of_sum(x=theta(i), y=moved(i) - theta(i))
    splits = p.have(forall(i, exp(moved(i)) == exp(theta(i)) * tilt(i)), law)
    shares = softmax_is["share"](theta=[theta, moved])
    with p.show("normaliser") as whole:
        weights = over_actions(s, lambda a: exp(moved(s, a)))
        summed = p.termwise(mean(now, tilt)(s) == weights / partition(theta, s), shares, splits)
        p.qed(summed, partition(moved, s))
    p.have("policy", whole, shares, splits)


@with_softmax.lemma
def softmax_expansion() -> Stating:
    """J is its linear part up to second order, in every direction at once."""
    now, step = softmax(theta), moved - theta
    m, size = norm(step, "inf"), norm(A(now), "inf")
    slope = dot(visitation(now), step * A(now)) / (1 - gamma)
    yield assume("small", m <= R(1, 2))
    yield abs(J(moved) - J(theta) - slope) <= 30 * size * m**2 / (1 - gamma) ** 2
    p = yield proof
    new, tilt = softmax(moved), PAIRS.entries(lambda i: exp(step(i)))
    Z, low, high = mean(now, tilt), 1 - m, 1 + 3 * m / 2
    each = p.have(forall(i, between(low, tilt(i), high)), _tilted["range"](u=step(i), m=m, Z=1))
    with p.show(forall(s, between(low, Z(s), high))) as ranged:
        mass = marginal(now)(s)
        p.qed(p.termwise(Z(s) >= low * mass, each), p.termwise(Z(s) <= high * mass, each))
    rest = PAIRS.entries(lambda i: (tilt(i) - 1) / Z(state(i)) - step(i))
    ratio = PAIRS.entries(lambda i: tilt(i) / Z(state(i)))
    here = ranged(s=state(i)), p["numbering"], p["small"]
    scalars = _tilted["ratio"](u=step(i), m=m, Z=Z(state(i)))
    near = p.have([abs(ratio - 1) <= 5 * m, abs(rest) <= 5 * m**2], scalars, here)
    tilted = p.have(new == now * ratio, softmax_tilts["policy"](s=state(i), a=action(i)), here)
    second = p.use(value_first_order(pi=now, other=new, kappa=5 * m), tilted, near)
    error = mean(new, A(now)) - mean(now, step * A(now))
    with p.show(abs(error) <= 5 * m**2 * size) as small:
        terms = p.have(abs(rest * A(now)) <= 5 * m**2 * size, near)
        most = p.have(norm(rest * A(now), "inf") <= 5 * m**2 * size, terms)
        parts = mean(now, rest * A(now))(s) + (1 / Z(s)) * mean(now, A(now))(s)
        same = p.termwise(error(s) == parts, tilted, p["pairs"])
        p.qed(same, most, mean_within_norm(pi=now, x=rest * A(now)), own_means["A"](pi=now))
    linear = p.use(visitation_within(pi=now, v=error, c=5 * m**2 * size), small)
    means = dot(d(now), mean(new, A(now))) - dot(d(now), mean(now, step * A(now)))
    split = p.termwise(dot(d(now), error) == means)
    change = p.termwise(J(moved) - J(theta) == dot(mu, V(new) - V(now)))
    p.qed(second, linear, split, change, visitation_weighs["weighs"](pi=now, x=step * A(now)))


def _along(h: Term) -> Formula:
    return J(theta + h * unit(i))


_SLOPE = visitation(softmax(theta))(i) * A(softmax(theta))(i) / (1 - gamma)


@with_softmax.lemma
def partial_derivative() -> Stating:
    """J has a derivative in each parameter, by ε and δ."""
    yield limits.has_derivative(_along, 0, _SLOPE)
    p = yield proof
    now, step = softmax(theta), theta + h * unit(i) - theta
    bend, m = 30 * norm(A(now), "inf") / (1 - gamma) ** 2, norm(step, "inf")
    close = abs(_along(h) - J(theta) - _SLOPE * h) <= bend * h**2
    with p.show(forall(h, abs(h) <= R(1, 2), close)) as line:
        short, terms = p.have(m <= abs(h)), visitation(now) * A(now) * h
        only = over_pairs(lambda k: cases(k == i, terms(k), 0))
        same = p.termwise(dot(visitation(now), step * A(now)) == only)
        one = p.use(single_term(f=terms, k=i, **EACH_PAIR))
        near = p.use(softmax_expansion(moved=theta + h * unit(i)), short)
        p.qed(near, same, one, p.have(bend * m**2 <= bend * h**2, short))
    remainder = limits.derivative_by_remainder(phi=_along, y=0, D=_SLOPE, delta=R(1, 2), c=bend)
    p.use(remainder, line(h=[h, 0]))


_DERIVATIVE = limits.derivative_is(phi=_along, y=0, D=_SLOPE)


@with_softmax.lemma
def gradient_exists() -> Stating:
    """The gradient has a value, and so do the runs of both ascents."""
    yield "gradient", forall(theta, has_value(gradient(theta)))
    runs = softmax_pg(theta, eta, t), natural_pg(theta, eta, t)
    yield "runs", forall([theta, eta, t], [has_value(run) for run in runs])
    p = yield proof
    with p.show(forall([theta, i], has_value(limits.derivative(_along, 0)))) as each:
        p.use(_DERIVATIVE, p.use(partial_derivative))
    p.know(p.have("gradient", each))


with_gradients = with_softmax.narrowed(facts=[gradient_exists])


@with_gradients.lemma
def policy_gradient() -> Stating:
    """The policy gradient theorem, for softmax policies."""
    now = softmax(theta)
    slope = d(now)(s) * now(s, a) * A(now)(s, a) / (1 - gamma)
    yield for_all_actions(gradient(theta)(s, a) == slope)
    p = yield proof
    with p.show(forall(i, gradient(theta)(i) == _SLOPE)) as each:
        p.qed(p.use(_DERIVATIVE, p.use(partial_derivative)), gradient(theta))
    p.qed(each(i=pair(s, a)), p["pairs"])

"""The value of a policy: it exists, it solves Bellman's equation, and nothing else does."""

from verify.logic.library.limits import neumann_series, series, series_converges
from verify.theories.mdp.operators import *

_MOST, _EARNED = norm(rewards, "inf"), expected(pi, mean(pi, rewards), t)


@with_signs.lemma
def expected_within() -> Stating:
    """However far ahead a mean looks, it keeps within any bound on its terms."""
    yield assume("bound", abs(v) <= c)
    yield forall(t, t >= 0, abs(expected(pi, v, t)) <= c)
    p = yield proof
    with p.induction("", expected(pi, v, 0), p["bound"]) as now:
        later = p.use(after_within(v=expected(pi, v, t)), now.hypothesis)
        p.qed(later, expected(pi, v, t + 1), expected(pi, v, t))


@with_signs.lemma
def value_exists() -> Stating:
    """The discounted sum of a policy's rewards converges."""
    yield forall([pi, rewards], has_value(value(pi, rewards)))
    p = yield proof
    with p.show(""):
        bounded = p.use(expected_within(v=mean(pi, rewards), c=_MOST), mean_within_norm(x=rewards))
        p.use(series_converges(q=gamma, x=entries(t, _EARNED(s)), c=_MOST), bounded)


with_values = with_signs.narrowed(facts=[value_exists])


@with_values.lemma
def bellman() -> Stating:
    """Bellman's equation for a policy, with any rewards."""
    own = value(pi, rewards)
    yield "actions", own == mean(pi, rewards + gamma * ahead(own))
    yield "chain", own == mean(pi, rewards) + gamma * after(pi, own)
    p = yield proof
    later, first = (expected(pi, mean(pi, rewards), when) for when in (t + 1, 0))
    bounded = p.use(expected_within(v=mean(pi, rewards), c=_MOST), mean_within_norm(x=rewards))
    steps = p.have(forall(t, t >= 0, later == after(pi, _EARNED)), later, _EARNED)
    sums = p.have(forall(s, own(s) == series(gamma, entries(t, _EARNED(s)))), own)
    solves = neumann_series(K=partial(moves, pi), q=gamma, c=_MOST, f=own, **EACH_STATE)
    solved = p.use(
        solves(z=lambda t, s: expected(pi, mean(pi, rewards), t)(s)), bounded, steps, sums
    )
    p.have("actions", p.have("chain", solved, first), one_step(x=rewards, v=own))


@with_values.lemma
def bellman_residual() -> Stating:
    """What a backup adds to a vector is its gap to the value, less γ times that gap's next mean."""
    own, step = value(pi, rewards), mean(pi, rewards + gamma * ahead(v))
    yield c * (step - v) == c * (own - v) - gamma * after(pi, c * (own - v))
    p = yield proof
    with p.show(""):
        split = p.termwise(after(pi, c * (own - v))(s) == c * (after(pi, own) - after(pi, v))(s))
        p.qed(split, bellman["chain"], one_step(x=rewards))


@with_values.lemma
def value_at_most() -> Stating:
    """A vector that one backup raises by at most c is at most c/(1 − γ) below the value."""
    yield assume("step", mean(pi, rewards + gamma * ahead(v)) <= v + c)
    yield value(pi, rewards) <= v + c / (1 - gamma)
    p = yield proof
    p.use(maximum_principle(v=1 * (value(pi, rewards) - v)), bellman_residual(c=1), p["step"])


@with_values.lemma
def value_at_least() -> Stating:
    """A vector that one backup lowers by at most c is at most c/(1 − γ) above the value."""
    yield assume("step", mean(pi, rewards + gamma * ahead(v)) >= v - c)
    yield value(pi, rewards) >= v - c / (1 - gamma)
    p = yield proof
    p.use(maximum_principle(v=-1 * (value(pi, rewards) - v)), bellman_residual(c=-1), p["step"])


@with_values.lemma
def value_near() -> Stating:
    """A vector that nearly solves Bellman's equation is near the value."""
    yield assume("residual", abs(mean(pi, rewards + gamma * ahead(v)) - v) <= c)
    yield norm(value(pi, rewards) - v, "inf") <= c / (1 - gamma)
    p = yield proof
    p.qed(p.use(value_at_most, p["residual"]), p.use(value_at_least, p["residual"]))


@with_values.lemma
def value_unique() -> Stating:
    """Bellman's equation has no other solution."""
    yield assume("solves", v == mean(pi, rewards + gamma * ahead(v)))
    yield v == value(pi, rewards)
    p = yield proof
    p.use(value_near(c=0), p["solves"])


@with_values.lemma
def value_between() -> Stating:
    """Bounds on a policy's mean rewards, over 1 − γ, bound its value."""
    low, high = real("low", r"\ell"), real("high", "u")
    yield assume("range", [mean(pi, rewards) >= low, mean(pi, rewards) <= high])
    yield [value(pi, rewards) >= low / (1 - gamma), value(pi, rewards) <= high / (1 - gamma)]
    p = yield proof
    own = value(pi, rewards)
    turned = bellman["chain"], p["range"], p.have(after(pi, -own) == -after(pi, own))
    p.qed([p.use(maximum_principle(v=x, c=end), turned) for x, end in ((own, high), (-own, -low))])


@with_values.lemma
def mean_advantage() -> Stating:
    """The mean advantage under another policy is what that policy's backup adds to V."""
    yield mean(other, A(pi)) == T_pi(other, V(pi)) - V(pi)
    p = yield proof
    with p.show(""):
        p.termwise(mean(other, A(pi))(s) == T_pi(other, V(pi))(s) - V(pi)(s) * marginal(other)(s))


@with_values.lemma
def own_means() -> Stating:
    """Over a policy's own actions, the mean of Q is V, and that of the advantage is 0."""
    yield "Q", mean(pi, Q(pi)) == V(pi)
    yield "A", mean(pi, A(pi)) == 0
    p = yield proof
    p.have("A", p.have("Q", bellman["actions"]), mean_advantage(other=pi))

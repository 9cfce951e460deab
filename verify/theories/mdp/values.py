"""The value of a policy: it exists, it solves Bellman's equation, and nothing else does."""

from verify.logic import *
from verify.logic.library.limits import neumann_series, series, series_converges
from verify.logic.vectors import norm
from verify.theories.mdp.definitions import *
from verify.theories.mdp.model import *
from verify.theories.mdp.operators import (
    EACH_STATE,
    after_within,
    maximum_principle,
    mean_within_norm,
    one_step,
    with_signs,
)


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
def _summable() -> Stating:
    terms = abs(expected(pi, mean(pi, rewards), t)) <= norm(rewards, "inf")
    yield forall(t, t >= 0, terms)
    p = yield proof
    p.use(expected_within(v=mean(pi, rewards), c=norm(rewards, "inf")), mean_within_norm(x=rewards))


@with_signs.lemma
def value_exists() -> Stating:
    """The discounted sum of a policy's rewards converges."""
    yield forall([pi, rewards], has_value(value(pi, rewards)))
    p = yield proof
    terms = entries(t, expected(pi, mean(pi, rewards), t)(s))
    with p.show(""):
        p.use(series_converges(q=gamma, x=terms, c=norm(rewards, "inf")), _summable)


with_values = with_signs.narrowed(facts=[value_exists])


@with_values.lemma
def bellman() -> Stating:
    """Bellman's equation for a policy, with any rewards."""
    own = value(pi, rewards)
    yield "actions", own == mean(pi, rewards + gamma * ahead(own))
    yield "chain", own == mean(pi, rewards) + gamma * after(pi, own)
    p = yield proof

    def term(t: Term, s: Term) -> Formula:
        return expected(pi, mean(pi, rewards), t)(s)

    step = term(t + 1, s) == after(pi, expected(pi, mean(pi, rewards), t))(s)
    steps = p.have(forall([t, s], t >= 0, step), term(t + 1, s), expected(pi, mean(pi, rewards), t))
    sums = p.have(forall(s, own(s) == series(gamma, entries(t, term(t, s)))), own)
    chain = {"K": lambda s, s2: moves(pi, s, s2), "q": gamma, "c": norm(rewards, "inf")}
    solved = p.use(neumann_series(z=term, f=own, **chain, **EACH_STATE), _summable, steps, sums)
    p.have("chain", solved, expected(pi, mean(pi, rewards), 0))
    p.have("actions", one_step(x=rewards, v=own))


@with_values.lemma
def value_at_most() -> Stating:
    """A vector that one backup raises by at most c is at most c/(1 − γ) below the value."""
    yield assume("step", mean(pi, rewards + gamma * ahead(v)) <= v + c)
    yield value(pi, rewards) <= v + c / (1 - gamma)
    p = yield proof
    gap = value(pi, rewards) - v
    with p.show(gap <= c + gamma * after(pi, gap)) as step:
        split = p.termwise(after(pi, gap)(s) == after(pi, value(pi, rewards))(s) - after(pi, v)(s))
        p.qed(split, bellman["chain"], p["step"], one_step(x=rewards))
    p.use(maximum_principle(v=gap), step)


@with_values.lemma
def value_at_least() -> Stating:
    """A vector that one backup lowers by at most c is at most c/(1 − γ) above the value."""
    yield assume("step", mean(pi, rewards + gamma * ahead(v)) >= v - c)
    yield value(pi, rewards) >= v - c / (1 - gamma)
    p = yield proof
    gap = v - value(pi, rewards)
    with p.show(gap <= c + gamma * after(pi, gap)) as step:
        split = p.termwise(after(pi, gap)(s) == after(pi, v)(s) - after(pi, value(pi, rewards))(s))
        p.qed(split, bellman["chain"], p["step"], one_step(x=rewards))
    p.use(maximum_principle(v=gap), step)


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
    p.use(maximum_principle(v=own, c=high), bellman["chain"], p["range"])
    turned = p.have(after(pi, -own) == -after(pi, own))
    p.use(maximum_principle(v=-own, c=-low), bellman["chain"], p["range"], turned)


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

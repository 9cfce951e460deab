"""How two softmax policies on any MDP differ."""

from verify.arithmetic import exp
from verify.arithmetic.formula import Formula
from verify.logic import Derivation, Stating, assume, forall, lemma, proof, real
from verify.logic.library.sums import exchange, positive_sum
from verify.papers.pg.any_mdp.model import (
    DISCOUNTED,
    SOFTMAX,
    P,
    actions,
    bellman,
    flow,
    is_state,
    j,
    k,
    kernel,
    moves,
    mu,
    normaliser,
    offers,
    softmax,
    sum_actions,
    sum_states,
)
from verify.papers.pg.model.parameters import N, gamma
from verify.papers.pg.model.states import a, b, s
from verify.papers.pg.model.symbols import A, Q, V, d, pi, t, theta, u

x = real("x")


def gain(state: Formula) -> Formula:
    """The advantage under the policy t, on average under the policy u."""
    return sum_actions(state, pi(u, state, b) * A(t, state, b))


def rise(state: Formula) -> Formula:
    return V(u, state) - V(t, state)


@lemma(SOFTMAX)
def distribution() -> Stating:
    yield from (DISCOUNTED, assume(is_state(s)))
    yield "Z", normaliser(t, s) > 0
    yield "signs", forall(a, offers(s, a), pi(t, s, a) > 0)
    yield "sums", sum_actions(s, pi(t, s, b)) == 1


@proof(distribution)
def _(p: Derivation) -> None:
    Z, weights = normaliser(t, s), lambda b: exp(theta(t, s, b))
    summed = p.use(positive_sum(f=weights, low=0, high=actions(s) - 1), kernel["actions"])
    above = p.have("Z", summed, Z)
    p.have("signs", above, softmax)
    shares = p.termwise(sum_actions(s, pi(t, s, b)) == sum_actions(s, weights(b)) / Z, softmax(a=b))
    p.have("sums", shares, above, Z)


@lemma(SOFTMAX)
def tilted() -> Stating:
    yield from (DISCOUNTED, assume(is_state(s), offers(s, a), theta(u, s, a) == theta(t, s, a) + x))
    yield pi(u, s, a) == normaliser(t, s) / normaliser(u, s) * pi(t, s, a) * exp(x)


@proof(tilted)
def _(p: Derivation) -> None:
    p.defined(distribution["Z"](t=u))
    old = theta(t, s, a)
    moved = p.have(
        exp(theta(u, s, a)) == exp(old) * exp(x),
        p.hypotheses,
        p.calculus(exp(old + x) == exp(old) * exp(x)),
    )
    p.qed(moved, softmax(t=[t, u]), distribution["Z"](t=[t, u]))


@lemma(SOFTMAX)
def balanced() -> Stating:
    yield from (DISCOUNTED, assume(is_state(s)))
    yield sum_actions(s, pi(t, s, b) * A(t, s, b)) == 0


@proof(balanced)
def _(p: Derivation) -> None:
    mean, mass = sum_actions(s, pi(t, s, b) * Q(t, s, b)), sum_actions(s, pi(t, s, b))
    split = p.termwise(sum_actions(s, pi(t, s, b) * A(t, s, b)) == mean - V(t, s) * mass)
    p.qed(split, bellman["V"], distribution["sums"])


@lemma(SOFTMAX)
def differences() -> Stating:
    """The Bellman equations of one policy, less those of another."""
    yield from (DISCOUNTED, assume(is_state(s)))
    ahead = gamma * sum_states(k, P(s, a, k) * rise(k))
    yield "Q", forall(a, offers(s, a), Q(u, s, a) - Q(t, s, a) == ahead)
    yield "V", rise(s) == gain(s) + sum_actions(s, pi(u, s, b) * (Q(u, s, b) - Q(t, s, b)))


@proof(differences)
def _(p: Derivation) -> None:
    with p.show("Q"):
        new, old = (sum_states(k, P(s, a, k) * V(when, k)) for when in (u, t))
        p.qed(p.termwise(sum_states(k, P(s, a, k) * rise(k)) == new - old), bellman["Q"](t=[t, u]))
    mean, mass = sum_actions(s, pi(u, s, b) * Q(u, s, b)), sum_actions(s, pi(u, s, b))
    better = sum_actions(s, pi(u, s, b) * (Q(u, s, b) - Q(t, s, b)))
    mixed = sum_actions(s, pi(u, s, b) * Q(t, s, b))
    split = [p.termwise(gain(s) == mixed - V(t, s) * mass), p.termwise(better == mean - mixed)]
    p.have("V", split, bellman["V"](t=u), distribution["sums"](t=u))


@lemma(SOFTMAX)
def performance_difference() -> Stating:
    yield DISCOUNTED
    yield (1 - gamma) * sum_states(k, mu(k) * rise(k)) == sum_states(k, d(u, k) * gain(k))


@proof(performance_difference)
def _(p: Derivation) -> None:
    def onward(state: Formula) -> Formula:
        return sum_states(k, moves(u, state, k) * rise(k))

    states = {"low": 0, "high": N - 1, "low_2": 0}
    with p.show(forall(s, is_state(s), rise(s) == gain(s) + gamma * onward(s))) as one_step:
        term = pi(u, s, b) * P(s, b, k) * rise(k)
        by_action = sum_actions(s, sum_states(k, term))
        better = sum_actions(s, pi(u, s, b) * (Q(u, s, b) - Q(t, s, b)))
        with p.each_term(better == gamma * by_action) as spread:
            inside = p.termwise(
                sum_states(k, term) == pi(u, s, b) * sum_states(k, P(s, b, k) * rise(k))
            )
            p.qed(inside, differences["Q"](a=b))
        with p.each_term(sum_states(k, sum_actions(s, term)) == onward(s)) as gathered:
            inside = p.termwise(
                sum_actions(s, term) == rise(k) * sum_actions(s, pi(u, s, b) * P(s, b, k))
            )
            p.qed(inside, moves(u, s, k))
        swap = exchange(
            h=lambda k, b: pi(u, s, b) * P(s, b, k) * rise(k), high_2=actions(s) - 1, **states
        )
        p.qed(differences["V"], spread, gathered, swap)

    term = d(u, j) * moves(u, j, k) * rise(k)
    weighted = sum_states(j, d(u, j) * rise(j))
    with p.each_term(
        weighted == sum_states(j, d(u, j) * gain(j)) + gamma * sum_states(j, sum_states(k, term))
    ) as outgoing:
        p.qed(p.termwise(sum_states(k, term) == d(u, j) * onward(j)), one_step(s=j))
    starts = sum_states(k, mu(k) * rise(k))
    with p.each_term(
        weighted == (1 - gamma) * starts + gamma * sum_states(k, sum_states(j, term)), k
    ) as incoming:
        inside = p.termwise(
            sum_states(j, term) == rise(k) * sum_states(j, d(u, j) * moves(u, j, k))
        )
        p.qed(inside, flow["balance"](t=u, s=k))
    swap = exchange(h=lambda j, k: d(u, j) * moves(u, j, k) * rise(k), high_2=N - 1, **states)
    p.qed(outgoing, incoming, swap)

"""The plug-in gradient for any weights w, and its mean and spread over one sample (j, s′)."""

from typing import Any

from verify.logic import (
    Derivation,
    Stating,
    assume,
    cases,
    define,
    entries,
    forall,
    lemma,
    proof,
    real,
)
from verify.logic.library.sums import at_least_a_term, single_term
from verify.papers.reps.model import axioms
from verify.papers.reps.model.facts import STATES, by_state, sup_at_most, transposed
from verify.papers.reps.model.settings import ANY_MDP
from verify.papers.reps.model.symbols import (
    P,
    ahead,
    gamma,
    i,
    inflow,
    is_pair,
    is_state,
    j,
    l1,
    marginal,
    mu,
    over_pairs,
    over_states,
    q,
    residual,
    s,
    s2,
    squared,
    state,
    sup,
    u,
    w,
)

bound = real("bound")
source = entries(s, (1 - gamma) * mu(s))


def _at(point: Any, x: Any = 1, s: Any = s) -> Any:
    return cases(s == point, x, 0)


@define(r"\hat\nabla_{#4}(#1; #2, #3)", w, j, s2, s)
def estimate_at(w: Any, j: Any, s2: Any, s: Any) -> Any:
    return (1 - gamma) * mu(s) + w(j) * (gamma * _at(s2) - _at(state(j)))


def estimate(w: Any, j: Any, s2: Any) -> Any:
    return entries(s, estimate_at(w, j, s2, s))


def expected(term: Any) -> Any:
    """The mean of a formula in j and s′, over a sample from q × P."""
    return over_pairs(q(j) * over_states(P(j, s2) * term, s2), j)


@define(r"\mathbb E\hat\nabla_{#2}(#1)", w, s, opaque=True)
def mean_at(w: Any, s: Any) -> Any:
    return expected(estimate(w, j, s2)(s))


def mean(w: Any) -> Any:
    return entries(s, mean_at(w, s))


@define(r"\mathbb E\|\hat\nabla(#1) - #2\|_2^2", w, u, opaque=True)
def spread(w: Any, u: Any) -> Any:
    return expected(squared(estimate(w, j, s2) - u))


def mass(w: Any) -> Any:
    return entries(i, q(i) * w(i))


def moment(w: Any, factor: Any = None) -> Any:
    """Σ q w² (1 + γ² − 2γ P(s|s,a)), or the same with another factor."""
    factor = 1 + gamma**2 - 2 * gamma * P(j, state(j)) if factor is None else factor
    return over_pairs(q(j) * w(j) ** 2 * factor, j)


@define(r"\|#1\|_{1, 2, \infty} \le #2", u, bound)
def within(u: Any, bound: Any) -> Any:
    return [l1(u) <= bound, squared(u) <= bound**2, sup(u) <= bound]


@lemma(ANY_MDP)
def largest_norm() -> Stating:
    yield assume(l1(u) <= bound)
    yield within(u, bound)


@proof(largest_norm)
def _(p: Derivation) -> None:
    with p.show(forall(s, is_state(s), abs(u(s)) <= l1(u))) as entry:
        p.use(at_least_a_term(f=lambda s: abs(u(s)), k=s, **STATES))
    largest = p.use(sup_at_most(v=u), entry, p.hypotheses)
    squares = p.termwise(squared(u) <= bound * l1(u), entry, p.hypotheses)
    p.qed(largest, squares, p.termwise(l1(u) >= 0), p.hypotheses)
    p.defined(axioms.mdp["sizes"])


def picked(term: Any, point: Any) -> Any:
    """Σ_s [s = point] term(s) is term(point)."""
    return single_term(f=term, k=point, **STATES)


@lemma(ANY_MDP)
def mean_flow() -> Stating:
    """The mean is the flow that qw fails to balance."""
    yield forall(s, is_state(s), mean_at(w, s) == residual(mass(w), s))


@proof(mean_flow)
def _(p: Derivation) -> None:
    p.know(axioms.mdp)
    with p.show(""):
        lam, base = mass(w), (1 - gamma) * mu(s)
        flows = base * over_pairs(q(j), j) + gamma * inflow(lam, s) - marginal(lam, s)
        with p.each_term(expected(estimate(w, j, s2)(s)) == flows, j) as summed:
            rest, arriving = base - w(j) * _at(state(j)), over_states(_at(s, P(j, s2), s2), s2)
            inner = over_states(P(j, s2) * estimate(w, j, s2)(s), s2)
            split = rest * over_states(P(j, s2), s2) + gamma * w(j) * arriving
            p.qed(p.termwise(inner == split), picked(lambda k: P(j, k), s), axioms.mdp["P"](i=j))
        p.qed(summed, mean_at(w, s), residual(lam, s), axioms.mdp["q"])


@lemma(ANY_MDP)
def one_move() -> Stating:
    """The size of one sample's move, and its squared distance from u."""
    d, sample = u - source, estimate(w, j, s2)
    yield assume(is_pair(j), is_state(s2))
    yield "size", l1(sample - source) <= (1 + gamma) * abs(w(j))
    length = w(j) ** 2 * (1 + gamma**2 - 2 * gamma * _at(state(j), 1, s2))
    along = w(j) * (gamma * d(s2) - d(state(j)))
    yield "distance", squared(sample - u) == length - 2 * along + squared(d)


@proof(one_move)
def _(p: Derivation) -> None:
    d, sample = u - source, estimate(w, j, s2)
    signs = p.have([gamma >= 0, is_state(state(j))], axioms.mdp["γ"], axioms.mdp["states"](i=j))
    to, away = over_states(_at(s2)), over_states(_at(state(j)))
    ones = [p.use(picked(lambda _: 1, point), signs) for point in (s2, state(j))]
    size = gamma * abs(w(j)) * to + abs(w(j)) * away
    p.have("size", p.termwise(l1(sample - source) <= size, signs), ones)
    loop = 2 * gamma * _at(state(j), 1, s2)
    length = w(j) ** 2 * gamma**2 * to + w(j) ** 2 * (1 - loop) * away
    along = w(j) * gamma * over_states(_at(s2, d(s))) - w(j) * over_states(_at(state(j), d(s)))
    expanded = p.termwise(squared(sample - u) == length - 2 * along + squared(d))
    p.have("distance", expanded, ones, [p.use(picked(d, x), signs) for x in (s2, state(j))])


@lemma(ANY_MDP)
def spread_about() -> Stating:
    d = u - source
    along = over_states((mean_at(w, s) - source(s)) * d(s))
    yield spread(w, u) == moment(w) - 2 * along + squared(d)


@proof(spread_about)
def _(p: Derivation) -> None:
    d, lam = u - source, mass(w)
    onward, here = over_pairs(lam(j) * ahead(d, j), j), over_pairs(d(state(j)) * lam(j), j)
    parts = moment(w) - 2 * gamma * onward + 2 * here + squared(d) * over_pairs(q(j), j)
    with p.each_term(expected(squared(estimate(w, j, s2) - u)) == parts, j) as summed:
        own = p.have([is_state(state(j)), over_states(P(j, s2), s2) == 1], axioms.mdp(i=j))
        inner = over_states(P(j, s2) * squared(estimate(w, j, s2) - u), s2)
        level = w(j) ** 2 * (1 + gamma**2) + 2 * w(j) * d(state(j)) + squared(d)
        loop = over_states(_at(state(j), P(j, s2), s2), s2)
        split = level * over_states(P(j, s2), s2) - 2 * gamma * w(j) ** 2 * loop
        split -= 2 * gamma * w(j) * ahead(d, j)
        with p.each_term(inner == split, s2) as each:
            p.qed(p.use(one_move["distance"]))
        p.qed(each, own, p.use(picked(lambda k: P(j, k), state(j)), own))
    flows = gamma * over_states(inflow(lam, s) * d(s)) - over_states(d(s) * marginal(lam, s))
    along = over_states((mean_at(w, s) - source(s)) * d(s))
    net = p.termwise(along == flows, mean_flow, residual(lam, s), over=s)
    regrouped = transposed(lam=lam, v=d), by_state(g=d, f=lam)
    p.qed(summed, net, regrouped, spread(w, u), axioms.mdp["q"])

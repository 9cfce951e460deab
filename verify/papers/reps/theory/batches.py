"""Independent samples from q × P, and what the first t of them estimate.

A sample is a number k, which stands for a pair and a next state. The history h holds the samples.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from verify.papers.reps.theory import *
from verify.theories import probability
from verify.theories.probability import at_all_times as at_all_times
from verify.theories.probability import given_events, indicator, of_history, sample_sum
from verify.theories.probability import omega as omega

from .concentration import *

cell = family("cell", "g(#1, #2)", 2)


def pair_of(k: Any) -> Formula:
    return probability.quotient(k, S)


def next_of(k: Any) -> Formula:
    return probability.remainder(k, S)


def weight(k: Any) -> Formula:
    return q(pair_of(k)) * P(pair_of(k), next_of(k))


def expected(term: Any) -> Formula:
    """The mean of a formula in j and s′, over a sample from q × P."""
    return over_pairs(q(j) * over_states(P(j, s2) * term, s2), j)


def sample_mean(term: Any) -> Formula:
    """The same, of a function of the sample's number."""
    return total(k, 0, N * S - 1, lambda k: weight(k) * term(k))


MASS = sample_mean(lambda k: 1)


@finite_mdp.lemma
def a_sample() -> Stating:
    """A sample stands for a pair and a state, and its chance is not negative."""
    yield assume(between(0, k, N * S - 1))
    yield [is_pair(pair_of(k)), is_state(next_of(k)), weight(k) >= 0]
    p = yield proof
    inside = p.use(probability.members(m=N, n=S))
    p.qed(inside, mdp["P"](i=pair_of(k), s=next_of(k)), mdp["q"](i=pair_of(k)))


@finite_mdp.lemma
def over_samples() -> Stating:
    """A mean over the samples' numbers is one over their pairs and next states."""
    yield sample_mean(lambda k: cell(pair_of(k), next_of(k))) == expected(cell(j, s2))
    p = yield proof
    rows = over_pairs(over_states(q(j) * P(j, s2) * cell(j, s2), s2), j)
    pairs = probability.sum_over_pairs(m=N, n=S, g=lambda j, s: q(j) * P(j, s) * cell(j, s))
    p.qed(p.use(pairs), p.termwise(rows == expected(cell(j, s2)), over=j))


@finite_mdp.lemma
def mean_of_one() -> Stating:
    """The chances of the samples sum to 1."""
    yield [expected(1) == 1, MASS == 1]
    p = yield proof
    rows = p.termwise(expected(1) == over_pairs(q(j), j), mdp["P"](i=j), over=j)
    p.qed(rows, mdp["q"], over_samples(cell=lambda j, s: 1))


@probability.independent.interpretation(finite_mdp, probability.drawn_from(N * S, weight))
def samples(p: Derivation) -> None:
    p.qed(mdp["sizes"], a_sample, mean_of_one)


def visit(i: Any, k: Any) -> Formula:
    return indicator(pair_of(k) == i)


def collected(t: Any, g: Any, i: Any = i, h: Any = omega) -> Formula:
    """The sum of g over the next states of those of the first t samples that start at the pair."""
    return samples(sample_sum(t, lambda k: visit(i, k) * g(next_of(k)), h))


@define("N_{#1}(#2; #3)", t, i, h, opaque=True)
def count(t: Any, i: Any, h: Any) -> Any:
    return collected(t, lambda s: 1, i, h)


@define(r"\hat W_{#1}(#2, #3; #4)", t, v, i, h, opaque=True)
def W_hat(t: Any, v: Any, i: Any, h: Any) -> Any:
    """The mean next value. It is 0 for a pair that was never seen."""
    return cases(count(t, i, h) > 0, collected(t, v, i, h) / count(t, i, h), 0)


@define(r"\hat A_{#1}(#2, #3; #4)", t, v, i, h)
def A_hat(t: Any, v: Any, i: Any, h: Any) -> Any:
    return r(i) - v(state(i)) + gamma * W_hat(t, v, i, h)


@define("B_{#2}(#1)", v, i, opaque=True)
def B(v: Any, i: Any) -> Any:
    return exp(eta * A(v, i)) / Z(v)


@define(r"\hat Z_{#1}(#2; #3)", t, v, h, opaque=True)
def Z_hat(t: Any, v: Any, h: Any) -> Any:
    """t times the estimate of Z."""
    return over_pairs(count(t, j, h) * exp(eta * A_hat(t, v, j, h)), j)


@define(r"\hat B_{#1}(#2; #3)", t, v, h, opaque=True)
def B_hat(t: Any, v: Any, h: Any) -> Any:
    """The plug-in weights. They are 0 until there is a sample."""
    whole = Z_hat(t, v, h)
    return entries(i, cases(whole > 0, t * exp(eta * A_hat(t, v, i, h)) / whole, 0))


def at(point: Any, x: Any = 1, s: Any = s) -> Any:
    """x at one state, and 0 elsewhere."""
    return cases(s == point, x, 0)


@define(r"\hat\nabla_{#4}(#1; #2, #3)", w, j, s2, s)
def estimate_at(w: Any, j: Any, s2: Any, s: Any) -> Any:
    """An entry of the estimate of the gradient."""
    return (1 - gamma) * mu(s) + w(j) * (gamma * at(s2) - at(state(j)))


def estimate(w: Any, j: Any, s2: Any) -> Any:
    return entries(s, estimate_at(w, j, s2, s))


@define(r"\mathbb E\hat\nabla_{#2}(#1)", w, s, opaque=True)
def mean_at(w: Any, s: Any) -> Any:
    """An entry of its mean over the one sample."""
    return expected(estimate(w, j, s2)(s))


def mean(w: Any) -> Any:
    return entries(s, mean_at(w, s))


@define(r"\mathbb E\|\hat\nabla(#1) - #2\|_2^2", w, u, opaque=True)
def spread(w: Any, u: Any) -> Any:
    """Its mean squared distance from u."""
    return expected(squared(estimate(w, j, s2) - u))


@finite_mdp.narrowed(facts=samples.facts).lemma
def estimates_exist() -> Stating:
    """The counts and the estimates have values."""
    yield forall([t, i, h], has_value(count(t, i, h)))
    yield forall([t, v, i, h], has_value(W_hat(t, v, i, h)))
    yield forall([t, v, h], has_value(B_hat(t, v, h)))


sampled = Setting(
    "samples from q × P",
    extends=finite_mdp,
    hypotheses=[A2],
    notation=samples.notation,
    facts=[*samples.facts, estimates_exist, facts.small_beta],
)
confident = sampled.narrowed(CONFIDENT, assume(T >= 0), facts=LEVELS)
"""With a confidence δ and a horizon T."""
kl_sampled = Setting("samples for the KL dual", extends=(confident, kl_dual))


def likely(cost: Any, *event: Any, draws: Any = T) -> Proposition:
    """The samples ω fall in the event, but for a chance of ``cost``."""
    return samples(probability.with_probability(draws, 1 - cost, *event))


def for_all_pairs(cost: Any, event: Any) -> Proposition:
    """The event holds of every pair i, at ``cost`` times δ for each."""
    return likely(cost * S * actions * delta, forall(i, is_pair(i), event))


@contextmanager
def pair_by_pair(p: Derivation, event: Any, *lemmas: Any) -> Iterator[None]:
    """Prove ``for_all_pairs(2, event)``. The block has the lemmas' events, for one pair."""
    each = forall(i, is_pair(i), likely(2 * delta, event))
    with p.show(each) as one, given_events(p, one.goal, *map(p.use, lemmas)):
        yield
    union = probability.equal_union_bound(n=N, G=of_history(event, i), delta=2 * delta)
    p.qed(p.use(samples(union), one, mdp["sizes"]), mdp["sizes"])

"""Events: implication, complements, union bounds and Markov's inequality."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from verify.arithmetic import InputError
from verify.logic import *
from verify.logic.kernel.terms import substitute, unfolded
from verify.logic.library.sums import at_least_a_term
from verify.logic.tactics.derivation import Goal, Reason
from verify.logic.tactics.matching import same
from verify.logic.tactics.transcript import Block, Fact

from .expectation import X, tree
from .symbols import *
from .symbols import T, event_of, expectation, i, j, n

__all__ = [
    "complement",
    "countable_union_bound",
    "equal_union_bound",
    "given_events",
    "implied",
    "markov",
    "of_history",
    "union_bound",
]

A, B = (family(name, name + "(#1)", 1, "truth") for name in "AB")
G = family("G", "G_{#1}(#2)", 2, "truth")
c, delta, risk = real("c"), real("delta"), sequence("risk", r"\delta_{#1}")
low, high = integer("low"), integer("high")
_LIKELY = with_probability(T, 1 - risk(i), G(i, omega))


def of_history(formula: Term, *indices: Formula) -> Callable[..., Any]:
    """A formula as a function of its ``indices`` and of ω, which a lemma takes for a family."""
    return lambda *values: substitute(formula, dict(zip([*indices, omega], values, strict=True)))


@contextmanager
def given_events(
    p: Derivation, goal: Goal, *likely: Fact, by: Sequence[Reason] = ()
) -> Iterator[Block]:
    """Prove that an event is likely, from lines that say so of others. Chances of failure add.

    The block is given all their events, as ``block.supposed``, and must show its own. What else the
    arithmetic of the chances needs is cited in ``by``.
    """
    wanted = p.statement.conclusions[goal] if isinstance(goal, str) else goal
    bounded, events = zip(*map(_bounded, [wanted, *(x.formula for x in likely)]))
    mean, horizon, _, *more = bounded[0].args
    if not all(x.args[0] is mean and same(x.args[1], horizon) for x in bounded):
        raise InputError("given_events takes probabilities of one tree, at one horizon")
    whole = mean(horizon, entries(omega, 1), *more)
    with p.each_term(bounded[0] >= sum(bounded[1:]) - (len(likely) - 1) * whole, omega) as larger:
        with p.show(implies(*events[1:], events[0])) as block:
            yield block
        p.qed(block)
    p.have(goal, larger, likely, by)


def _bounded(bound: Any) -> tuple[Formula, Proposition]:
    """The probability that is bounded from below, and its event."""
    match getattr(unfolded(bound), "form", ()):
        case "and", only:
            return _bounded(only)
        case ("≥", mean, _) | ("≤", Formula(form=("-", 1, mean)), _) | ("≤", _, mean):
            match getattr(mean, "form", ()):
                case "defined", name, _, values, *_ if name.name == expectation.name:
                    if (event := event_of(values)) is not None:
                        return mean, event
    raise InputError("given_events takes a goal and lines that bound a probability from below")


@tree.lemma
def implied() -> Stating:
    """What an event implies is at least as likely."""
    yield assume("(implies)", surely(T, A(omega), B(omega)))
    yield Pr(T, A(omega)) <= Pr(T, B(omega))
    p = yield proof
    p.termwise("", p["(implies)"])


@tree.lemma
def complement() -> Stating:
    """An event and its complement have probabilities between 0 and 1, whose sum is 1."""
    yield "sum", Pr(T, A(omega)) + Pr(T, ~A(omega)) == 1
    yield "range", between(0, Pr(T, A(omega)), 1)
    p = yield proof
    both = p.termwise(Pr(T, A(omega)) + Pr(T, ~A(omega)) == E(T, 1))
    p.qed(both, p.termwise(Pr(T, A(omega)) >= 0), p.termwise(Pr(T, ~A(omega)) >= 0))


def _all_to(last: Formula | int) -> Proposition:
    return forall(i, between(low, i, last), G(i, omega))


@tree.lemma
def union_bound() -> Stating:
    """If event i fails with probability at most δᵢ, all hold with probability at least 1 − Σ δᵢ."""
    yield assume("(each)", forall(i, between(low, i, high), _LIKELY))
    yield with_probability(T, 1 - total(i, low, high, risk), _all_to(high))
    p = yield proof
    fails = 1 - indicator(G(i, omega))
    count, means = total(i, low, high, fails), total(i, low, high, E(T, fails))
    with p.each_term(Pr(T, _all_to(high)) + E(T, count) >= E(T, 1), omega) as some:
        with p.show(implies(count < 1, _all_to(high))) as none:
            p.use(at_least_a_term(f=lambda i: 1 - indicator(G(i, omega)), k=i))
        p.qed(none, p.termwise(count >= 0))
    with p.each_term(means <= total(i, low, high, risk), i) as each:
        p.qed(p.termwise(E(T, fails) == E(T, 1) - Pr(T, G(i, omega))), p["(each)"])
    p.qed(some, each, p.have(E(T, count) == means))


@tree.lemma
def equal_union_bound() -> Stating:
    """If each of n events fails with probability at most δ, some one does with at most nδ."""
    listed = between(0, i, n - 1)
    yield assume(n >= 0)
    yield assume("(each)", forall(i, listed, with_probability(T, 1 - delta, G(i, omega))))
    yield with_probability(T, 1 - n * delta, forall(i, listed, G(i, omega)))
    p = yield proof
    p.qed(p.use(union_bound(low=0, high=n - 1, risk=lambda i: delta), p["(each)"]))


@tree.lemma
def countable_union_bound() -> Stating:
    """The union bound over endlessly many events, whose chances of failure sum to at most δ."""
    yield assume("(each)", forall(i, i >= low, _LIKELY))
    yield assume("(sum)", forall(n, n >= low, total(i, low, n, risk) <= delta))
    yield with_probability(T, 1 - delta, forall(i, i >= low, G(i, omega)))
    p = yield proof
    always, fails = forall(i, i >= low, G(i, omega)), first(j, ~G(low + j, omega))
    span = total(omega, 0, histories(T) - 1, abs(fails))
    last = low + ceil(abs(span))  # on any history on which an event fails, one does by then
    finite = p.use(union_bound(high=last), p["(each)"])
    with p.each_term(Pr(T, _all_to(last)) <= Pr(T, always), omega) as enough:
        sizes = at_least_a_term(f=of_history(abs(fails)), k=omega, low=0, high=histories(T) - 1)
        with p.show(implies(_all_to(last), always)) as all_hold:
            p.qed(p.use(sizes), p.meaning(fails)(j=i - low), all_hold.supposed(i=low + fails))
    p.qed(finite, enough, p["(sum)"](n=last))


@tree.lemma
def markov() -> Stating:
    """Markov's inequality."""
    yield assume(c > 0)
    yield assume("(sign)", surely(T, X(omega) >= 0))
    yield Pr(T, X(omega) >= c) <= E(T, X) / c
    p = yield proof
    p.qed(p.termwise(c * Pr(T, X(omega) >= c) <= E(T, X), p["(sign)"]))

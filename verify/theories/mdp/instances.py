"""An instance of a statement: how it is drawn, and what the real solvers make of each symbol."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import Real, convert, dot, flat, maximum
from verify.arithmetic.lanes import argmax
from verify.arithmetic.strategies import picked
from verify.claims import About
from verify.claims.parameters import call
from verify.claims.proving.default_instances import Plan, drawn_for
from verify.claims.proving.formula_test import ALSO_AT
from verify.claims.record import Instance
from verify.logic import assume
from verify.logic.computing import Beyond, Undefined, indexed
from verify.logic.kernel.terms import kind_of, sort
from verify.logic.statements import Lemma
from verify.mdp import MDP, Table
from verify.solvers import policy_gradient
from verify.solvers.optimal import deterministic_policy, optimal
from verify.theories.mdp import definitions as x
from verify.theories.mdp import model

LONGEST_RUN = 40
"""The most rounds of an algorithm that are computed."""
_SHORT_RUN = 8
"""The largest free integer that is drawn, unless a hypothesis asks for more."""


def listed(vector: Any, length: int) -> list[Real]:
    """The entries of a vector of the language, which may be a function."""
    entry = indexed(vector)
    return [k if type(k) is Real else Real(k) for k in map(entry, range(length))]


def table(M: MDP, vector: Any) -> Table:
    """A vector over the pairs, with a row to each state."""
    entries = iter(listed(vector, len(M.pairs)))
    return tuple(tuple(islice(entries, n)) for n in M.shape)


def _policy(M: MDP, vector: Any) -> Table:
    pi = table(M, vector)
    flaws: list[Any] = [*(sum(row) != 1 for row in pi), *(chance < 0 for chance in flat(pi))]
    if any(flaw.truth for flaw in flaws):
        raise Undefined("a value or a visitation is asked of a table that is no policy")
    return pi


def _run(iterates: Callable[..., Iterator[Any]]) -> Callable[..., Any]:
    """The iterate at a time, from a function of the start that gives them all."""
    begun: dict[tuple[int, ...], tuple[Any, Iterator[Any], list[Any]]] = {}

    def at(*args: Any) -> Any:
        *start, t = args
        if t > LONGEST_RUN:
            raise Beyond(f"a run is computed for {LONGEST_RUN} rounds, and not for {t}")
        key = tuple(map(id, start))
        _, rest, found = begun.pop(key, None) or (start, iterates(*start), [])
        found += islice(rest, max(max(t, 0) + 1 - len(found), 0))
        begun[key] = start, rest, found
        return found[max(t, 0)]

    return at


def _repeated(step: Callable[[Any], Any], start: Any) -> Iterator[Any]:
    while True:
        yield start
        start = step(start)


def _times(matrix: Table, vector: Any) -> list[Any]:
    return [dot(row, vector) for row in matrix]


def solved(M: MDP) -> dict[Any, Any]:
    """The symbols of the theory on one MDP. Its pairs are numbered state by state."""
    number = {pair: i for i, pair in enumerate(M.pairs)}
    successors = cache(lambda i: dict(M.successors[M.pairs[i][0]][M.pairs[i][1]]))
    rewards = flat(M.r)

    def value(pi: Any, paid: Any = rewards) -> Any:
        return (M if paid is rewards else replace(M, r=table(M, paid))).evaluate(_policy(M, pi)).V

    def backed(v: Any) -> Any:
        return tuple(map(maximum, M.backup(listed(v, M.S))))

    def greedy(v: Any) -> Any:
        best = [argmax(row) for row in M.backup(listed(v, M.S))]
        return flat(deterministic_policy(M, best))

    def expected(pi: Any, v: Any) -> Iterator[Any]:
        return _repeated(partial(_times, M.transitions(table(M, pi))), listed(v, M.S))

    def occupancy(pi: Any) -> Iterator[Any]:
        return _repeated(partial(_times, list(zip(*M.transitions(table(M, pi))))), M.mu)

    def softmax(theta: Any) -> Table:
        return policy_gradient.softmax_policy(table(M, theta))

    def ascent(method: Callable[..., Any], theta: Any, eta: Any) -> Iterator[Any]:
        return (flat(step.theta) for step in method(M, Real(eta), table(M, theta)))

    return {
        **{model.S: M.S, model.N: len(number), model.actions: M.shape, model.gamma: M.gamma},
        **{model.state: [s for s, _ in M.pairs], model.action: [a for _, a in M.pairs]},
        **{model.mu: M.mu, model.r: rewards, x.value: value, x.T: backed, x.greedy: greedy},
        model.pair: [[number[s, a] for a in range(n)] for s, n in enumerate(M.shape)],
        model.P: lambda i, s: successors(i).get(s, 0),
        x.d: lambda pi: M.evaluate(_policy(M, pi)).d,
        x.V_star.args[0]: lambda: optimal(M).V,
        x.softmax: lambda theta: flat(softmax(theta)),
        x.gradient: lambda theta: flat(policy_gradient.gradient(M, M.evaluate(softmax(theta)))),
        **{x.expected: _run(expected), x.occupancy: _run(occupancy)},
        x.value_iteration: _run(partial(_repeated, backed)),
        x.policy_iteration: _run(partial(_repeated, lambda pi: greedy(value(pi)))),
        x.softmax_pg: _run(partial(ascent, policy_gradient.softmax_pg)),
        x.natural_pg: _run(partial(ascent, policy_gradient.natural_pg)),
    }


def with_transitions(M: MDP, chances: Any) -> MDP:
    """The MDP with a vector of transitions in place of its own."""
    entries = iter(listed(chances, len(M.pairs) * M.S))
    rows = [[enumerate(islice(entries, M.S)) for _ in range(n)] for n in M.shape]
    return replace(M, successors=tuple(tuple(map(tuple, each)) for each in rows))


def instances(
    models: st.SearchStrategy[MDP], bind: Callable[[MDP], Mapping[Any, Any]], lemma: Lemma
) -> About:
    """An MDP, then each variable of a kind, and then the rest as the hypotheses allow."""
    statement = lemma.statement
    free, bound = statement.variables, Plan(statement).sampled
    plain = [v for v in free.values() if not _draws(v)]
    short = [assume(v <= _SHORT_RUN) for v in plain if not callable(v) and sort(v) == "integer"]
    plan = Plan(replace(statement, assumptions=(*statement.assumptions, *short)))

    @st.composite
    def rest(draw: st.DrawFn, M: MDP) -> Instance:
        def drawn(variables: Mapping[str, Any]) -> dict[str, Any]:
            kinds = {name: draws for name, v in variables.items() if (draws := _draws(v))}
            return {name: draw(call(draws, {"M": M})) for name, draws in kinds.items()}

        found, points = drawn(free), {name: _flat(k) for name, k in drawn(bound).items()}
        if plain:
            given = {free[name]: _flat(k) for name, k in found.items()}
            given |= {bound[name]: [k] for name, k in points.items() if bound[name] not in given}
            exact = dict(zip(given, convert(list(given.values()), Real)))
            more = dict(draw(picked(drawn_for, plan, {**bind(convert(M, Real)), **exact})))
            points, found = more.pop(ALSO_AT, {}) | points, found | more
        return found | ({ALSO_AT: points} if points else {})

    return About("M", models, rest)


def _draws(variable: Any) -> Any:
    return getattr(kind_of(variable), "draws", None)


def _flat(value: Any) -> Any:
    return tuple(flat(value)) if isinstance(value, tuple | list) else value

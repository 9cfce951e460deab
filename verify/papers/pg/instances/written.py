"""The symbols on the hard MDP written out state by state, which is where its equations are tested.

The lumped solver is built on the same equations, and so would share their mistakes.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any

from verify import Evaluation, HardMDP, optimal, softmax_pg
from verify.logic import Real
from verify.mdp import Table, WrittenOut, write_out
from verify.modelling import indexed

from .. import model
from ..regime import parameters_of
from ..theory.names import Pi, ascent, theta_0, values, visits
from . import binds

LARGEST = 40
METHOD = (
    f"An MDP of up to {LARGEST} states is written out from (15)–(20), and solved as any MDP is. "
    "A larger one goes to the lumped solver."
)


def _by_row(written: WrittenOut, tables: Sequence[Any]) -> Callable[..., Any]:
    """A family of t and a row, read at the row's last copy."""
    entry = indexed(tables)
    return lambda t, row, *action: entry(t, written.copies[row][-1], *action)


def _policies(written: WrittenOut, run: Sequence[Evaluation]) -> dict[Any, Any]:
    letters = model.V, model.Q, model.pi, model.d
    return {f: _by_row(written, [getattr(e, f.name) for e in run]) for f in letters}


def one_policy(M: HardMDP, pi: Table) -> dict[Any, Any]:
    lumped = binds.one_policy(M, pi)
    if M.N > LARGEST:
        return lumped
    written = write_out(M)
    return lumped | _policies(written, [written.mdp.evaluate(written.spread(pi, Real(1)))])


def optimum(M: HardMDP, pi: Table) -> dict[Any, Any]:
    if M.N > LARGEST:
        return binds.constants(M, None)
    best = optimal((written := write_out(M)).mdp)
    V, Q = (partial(_by_row(written, [table]), 0) for table in (best.V, best.Q))
    return parameters_of(M) | {model.V_star: V, model.Q_star: Q}


def iterates(M: HardMDP, eta: Real, theta: Table | None = None) -> dict[Any, Any]:
    lumped = binds.iterates(M, eta, theta)
    if M.N > LARGEST:
        return lumped
    written = write_out(M)
    start = theta and written.spread(theta, Real(0))
    run = list(islice(softmax_pg(written.mdp, eta, start), binds.STEPS))
    parameters = _by_row(written, [it.theta for it in run])
    return lumped | _policies(written, [it.evaluation for it in run]) | {model.theta: parameters}


def by_pairs(table: Table) -> list[Any]:
    """A table as a vector, in the order in which the formal MDP numbers its pairs."""
    return [row[a] for a in range(3) for row in table if a < len(row)]


def every_state(M: HardMDP, pi: Table) -> dict[Any, Any]:
    """The rows from the lumped solver, and the vectors over all states from the written-out MDP."""
    written = write_out(M)
    full = written.mdp.evaluate(written.spread(pi, Real(1)))
    vectors = {Pi: lambda _: by_pairs(full.pi), values: lambda _: full.V, visits: lambda _: full.d}
    return binds.one_policy(M, pi) | vectors


def every_parameter(M: HardMDP, eta: Real, theta: Table) -> dict[Any, Any]:
    """The same, for the first iterates of softmax PG."""
    written = write_out(M)
    run = softmax_pg(written.mdp, eta, written.spread(theta, Real(0)))
    thetas = [by_pairs(it.theta) for it in islice(run, binds.STEPS)]
    return binds.iterates(M, eta, theta) | {theta_0: thetas[0], ascent: lambda _, __, t: thetas[t]}

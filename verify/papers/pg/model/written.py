"""The symbols on the hard MDP written out state by state, which is where the axioms are tested.

The lumped solver is built on the same equations as the axioms, and so would share their mistakes.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any

from verify.arithmetic import Real
from verify.logic.evaluation import indexed
from verify.mdp import Evaluation, HardMDP, Table
from verify.mdp.written_out import WrittenOut, write_out
from verify.papers.pg.model import settings
from verify.papers.pg.model import symbols as x
from verify.solvers.optimal import optimal
from verify.solvers.policy_gradient import softmax_pg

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
    return {f: _by_row(written, [getattr(e, f.name) for e in run]) for f in (x.V, x.Q, x.pi, x.d)}


def one_policy(M: HardMDP, pi: Table) -> dict[Any, Any]:
    if M.N > LARGEST:
        return settings.one_policy(M, pi)
    written = write_out(M)
    evaluation = written.mdp.evaluate(written.spread(pi, Real(1)))
    return settings.one_policy(M, pi) | _policies(written, [evaluation])


def optimum(M: HardMDP, pi: Table) -> dict[Any, Any]:
    if M.N > LARGEST:
        return settings.one_policy(M, pi)
    written = write_out(M)
    best = optimal(written.mdp)
    V, Q = (partial(_by_row(written, [table]), 0) for table in (best.V, best.Q))
    return one_policy(M, pi) | {x.V_star: V, x.Q_star: Q}


def iterates(M: HardMDP, eta: Real, theta: Table | None = None) -> dict[Any, Any]:
    lumped = settings.iterates(M, eta, theta)
    if M.N > LARGEST:
        return lumped
    written = write_out(M)
    start = theta and written.spread(theta, Real(0))
    run = list(islice(softmax_pg(written.mdp, eta, start), settings.STEPS))
    parameters = _by_row(written, [it.theta for it in run])
    return lumped | _policies(written, [it.evaluation for it in run]) | {x.theta: parameters}

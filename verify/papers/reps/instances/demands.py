"""The test of a result which says that so many steps reach a tolerance."""

from collections.abc import Callable
from dataclasses import dataclass

from verify.arithmetic import convert
from verify.papers.reps.theory import *
from verify.solvers.reps import KL, Regulariser, Tsallis

from ..theory.run import T, kl_run, tsallis_run
from .runs import Shortfall, fits, temptations


@dataclass(frozen=True, eq=False)
class Demand:
    """After ``steps`` steps the ``shortfall`` is within the tolerance, which is ξ or ε.

    An instance gives η, unless the result makes a ``choice`` of it for each ε. The regulariser is
    Tsallis's if the instance gives α.
    """

    steps: Callable[[Any], Formula]
    shortfall: Callable[[MDP, Regulariser], Shortfall]
    choice: Any = None

    def __call__(
        self, M: MDP, tolerance: Real, eta: Any = 1, alpha: Real | None = None
    ) -> tuple[Regulariser, Real]:
        """The regulariser, and T rounded up: an enclosure of an integer has no ceiling."""

        def at(term: Formula, eta: Any) -> Real:
            if alpha is None:
                return measure(term, M, eta, {xi: tolerance})
            return measured(term, M, eta, alpha, {xi: tolerance})

        eta = at(self.choice(xi), 1) if self.choice else eta
        F = KL(eta) if alpha is None else Tsallis(eta, alpha)
        return F, at(self.steps(xi), eta).upper

    def bind(
        self, M: MDP, eta: Any = 1, alpha: Real | None = None, fewer: Any = 1, **symbols: Any
    ) -> dict[Any, Any]:
        """The run, with the least T that is allowed."""
        F, steps = self(M, _tolerance(symbols), eta, alpha)
        run = kl_run(M, F.eta) if alpha is None else tsallis_run(M, F.eta, alpha)
        # Only one and the same enclosure is known to equal itself.
        chosen = {self.choice: lambda _: F.eta} if self.choice else {}
        return run | chosen | {T: ceil(steps / fewer)}

    def testable(self, rest: st.SearchStrategy[Instance]) -> st.SearchStrategy[Instance]:
        """Temptations whose run fits the budget, and whose start is not within the tolerance."""

        def worth_running(instance: Instance) -> bool:
            shortfall, tolerance, T = self._task(instance)
            return fits(shortfall.M, T) and bool((shortfall.at_start() > tolerance).truth)

        instances = st.builds(lambda M, others: {"M": M, **others}, temptations(), rest)
        return instances.filter(worth_running)

    def figures(self, instance: Instance) -> dict[str, Real]:
        """The T that is demanded on one instance, and the T that was enough."""
        shortfall, tolerance, T = self._task(instance)
        found = [x for x in shortfall.within(tolerance, ceil(T)) if isinstance(x, Measured)]
        return {f"{x.name}, on the first instance": Real(x.value) for x in found[:2]}

    def _task(self, instance: Instance) -> tuple[Shortfall, Real, Real]:
        given = convert(dict(instance), Real)
        F, T = self(given["M"], _tolerance(given), given.get("eta"), given.get("alpha"))
        return self.shortfall(given["M"], F), _tolerance(given), T


def _tolerance(symbols: Instance) -> Real:
    return symbols["xi"] if "xi" in symbols else symbols["epsilon"]

"""The test of a result which says that so many steps reach a tolerance."""

from collections.abc import Callable
from dataclasses import dataclass

from verify.modelling import convert
from verify.papers.reps.theory import *
from verify.solvers.reps import Regulariser

from ..theory.run import T, with_run
from ..theory.settings import regulariser
from .runs import Shortfall, temptations

MAX_WORK = 10**7
"""A claim runs at most this many steps times state-action pairs on one instance."""


@dataclass(frozen=True, eq=False)
class Demand:
    """After ``steps`` steps the ``shortfall`` is within the tolerance, which is ξ or ε.

    An instance gives η, unless the result makes a ``choice`` of it for each ε. The regulariser is
    Tsallis's if the instance gives α.
    """

    steps: Callable[[Any], Formula]
    shortfall: Callable[[MDP, Regulariser], Shortfall]
    choice: Any = None

    def __call__(self, M: MDP, tolerance: Real, eta: Any = 1, alpha: Any = None) -> Any:
        """The regulariser, and T rounded up: an enclosure of an integer has no ceiling."""
        eta = measure(self.choice(xi), M, 1, {xi: tolerance}, alpha) if self.choice else eta
        steps = measure(self.steps(xi), M, eta, {xi: tolerance}, alpha)
        return regulariser(eta, alpha), steps.upper

    def bind(self, M: MDP, eta: Any = 1, alpha: Any = None, fewer: Any = 1, **symbols: Any) -> Any:
        """The run, with the least T that is allowed."""
        F, steps = self(M, _tolerance(symbols), eta, alpha)
        # Only one and the same enclosure is known to equal itself.
        chosen = {self.choice: lambda _: F.eta} if self.choice else {}
        return with_run(M, F.eta, alpha) | chosen | {T: ceil(steps / fewer)}

    def testable(self, **symbols: Any) -> st.SearchStrategy[Instance]:
        """Temptations whose run fits the budget, and whose start is not within the tolerance."""

        def worth_running(instance: Instance) -> bool:
            M, F, tolerance, T = self._task(instance)
            fits = T * len(M.pairs) <= MAX_WORK
            return bool(fits and (self.shortfall(M, F).at_start() > tolerance).truth)

        return st.fixed_dictionaries({"M": temptations(), **symbols}).filter(worth_running)

    def figures(self, instance: Instance) -> dict[str, Real]:
        """The T that is demanded on one instance, and the T that was enough."""
        M, F, tolerance, T = self._task(instance)
        enough = self.shortfall(M, F).enough(tolerance, ceil(T))
        found = {"demanded": ceil(T), "that was enough": enough}
        return {f"T {name}, on the first instance": Real(steps) for name, steps in found.items()}

    def _task(self, instance: Instance) -> tuple[MDP, Regulariser, Real, Real]:
        given = convert(dict(instance), Real)
        F, T = self(given["M"], _tolerance(given), given.get("eta"), given.get("alpha"))
        return given["M"], F, _tolerance(given), T


def _tolerance(symbols: Instance) -> Real:
    return symbols["xi"] if "xi" in symbols else symbols["epsilon"]

"""The search for a counterexample: known instances, fresh draws, and then climbs."""

import contextlib
import weakref
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, Any

from hypothesis.strategies import DrawFn, SearchStrategy

from verify.claims.instances import encode
from verify.claims.record import EXAMPLES, About, Budget, Claim, Instance
from verify.claims.results import Case
from verify.search import corpus
from verify.search.aims import Aim
from verify.search.climber import Climber
from verify.search.hypothesis_internals import composed, drawing
from verify.search.shrinking import simplified
from verify.search.tally import Tally
from verify.search.tape import Rejected, Script, Source, Style
from verify.search.trials import Point, is_false
from verify.search.witnesses import witness

if TYPE_CHECKING:
    from verify.search.scouting import Scout

WORK = 14_000_000
"""The function calls that the climbs of a default search may spend."""
EVALUATIONS = 40_000
"""The most evaluations that they may make, however cheap."""
_TO_A_DRAW = 1400
"""The most evaluations for each draw of an instance: a small space is soon combed."""
_MOST_EFFORT = 5
"""One shard climbs for no longer than this many default searches."""
ENOUGH = 10
"""A check is vacuous unless this many instances, or a quarter of all, meet its hypotheses."""
_FEWEST = 20
"""A light search halves its draws, but not below this many."""
_SIMPLIFYING = 0.35
_ATTEMPTS = 10
"""How many draws are made for each one wanted, where a strategy's filter rejects most."""


def generator_of(given: Any, budget: Budget) -> SearchStrategy[Any] | Iterable[Instance]:
    """A strategy, or a list of instances."""
    if callable(given) and not isinstance(given, SearchStrategy):
        given = given(budget)
    if isinstance(given, About):
        given = composed(_staged, given, _Rest(given.rest))
    if isinstance(given, SearchStrategy):
        given.validate()
    return given


def _staged(draw: DrawFn, about: About, rest: Callable[[Any], Any]) -> Instance:
    subject = draw(about.subjects)
    return {about.symbol: subject, **draw(rest(subject))}


class _Outline:
    """Stands for a subject, and lets only its sizes be read."""

    def __init__(self, subject: Any) -> None:
        self.subject = subject

    def __getattribute__(self, name: str) -> Any:
        if name not in ("S", "shape", "pairs"):
            raise _NotBySizes
        return getattr(object.__getattribute__(self, "subject"), name)


class _NotBySizes(BaseException):
    """More of a subject was asked for than its sizes."""


class _Rest:
    """A strategy costs more to build than to draw from. So one that reads only the sizes of its
    subject, and does not hold on to it, serves all of that shape; any other, one subject."""

    def __init__(self, build: Callable[[Any], Any]) -> None:
        self.build, self.by_shape = build, True
        self.kept: dict[Any, tuple[Any, Any]] = {}

    def __call__(self, subject: Any) -> Any:
        self.by_shape &= "reusable" in vars(type(subject))
        key = subject.shape if self.by_shape else id(subject)
        if key not in self.kept:
            strategy = self._by_sizes(subject) if self.by_shape else self.build(subject)
            if strategy is None and self.by_shape:
                self.by_shape = False
                return self(subject)
            if len(self.kept) > (200 if self.by_shape else 8):
                self.kept.clear()
            self.kept[key] = subject, strategy
        return self.kept[key][1]

    def _by_sizes(self, subject: Any) -> Any:
        held = weakref.ref(outline := _Outline(subject))
        with contextlib.suppress(Exception, _NotBySizes):
            strategy = self.build(outline)
            del outline
            return strategy if held() is None else None
        return None


def redrawn(claim: Claim, case: Case, budget: Budget) -> Instance | None:
    """The instance of a finding, if it was drawn from the claim's strategy."""
    strategy = generator_of(claim.given, budget) if case.draws else None
    if not isinstance(strategy, SearchStrategy):
        return None
    source = Source.replaying(corpus.unpacked(case.draws))
    with contextlib.suppress(Rejected), drawing(strategy, source) as instance:
        return instance if encode(instance) == case.instance else None
    return None


class Search(Tally):
    """One claim's search. ``known`` instances, from a corpus, only ever add to it."""

    def __init__(self, claim: Claim, digits: int, known: Sequence[Script] = ()) -> None:
        super().__init__(claim, digits)
        self.known = known
        self.found: Point | None = None
        """The counterexample, if it was drawn."""
        self.lanes, self.obstacle = 0, ""
        """How many of the evaluations ran in lanes, and the first reason why some could not."""
        self.light = False
        """Whether to make do with half the draws and a quarter of the climbs."""

    def visit_all(self, instances: Iterable[Instance]) -> None:
        for instance in instances:
            if self.counterexample:
                return
            self.visit(instance)

    def run(self, given: Any, budget: Budget, effort: float, *, simplify: bool = True) -> None:
        """Search until the budget is spent, or a counterexample is found.

        A search that need not ``simplify`` is one that expects to find something, as for a foil.
        If lanes find nothing, it then climbs exactly as well, with the whole budget.
        """
        strategy = generator_of(given, budget)
        if not isinstance(strategy, SearchStrategy):
            return self.visit_all(strategy)
        if self.counterexample:
            return None
        share = min(effort * budget.examples / EXAMPLES, _MOST_EFFORT)
        wanted = -(-budget.examples // self.claim.cost)
        if self.light:
            share, wanted = share / 4, min(wanted, max(wanted // 2, _FEWEST))
        # The corpus has a climber of its own, so that the other's draws are the same without it.
        climber, keeper = self._scout(strategy, budget), self._scout(strategy, budget)
        known = self._replay(keeper)
        drawn = [] if self.found else self._draw(climber, wanted)
        if not self.found and (longest := max(drawn, default=0)):
            most = min(EVALUATIONS / self.claim.cost, _TO_A_DRAW * longest)
            if self.tightest and not any(c.order[0] < 2 for c in self.tightest.values()):
                share /= 4  # an identity offers nothing to climb
            self._climb(climber, keeper, known, share, most, lanes=True)
            few = self.met < min(ENOUGH, self.tried / 4)
            if not self.found and (climber.lanes or keeper.lanes) and (few or not simplify):
                self._climb(climber, keeper, known, share, most, lanes=False)
            self.lanes += climber.lanes + keeper.lanes
            self.evaluations += climber.lanes + keeper.lanes
            self.obstacle = self.obstacle or climber.obstacle
        if self.found and simplify:
            climber.look = self.probe
            scale = _SIMPLIFYING * min(1, max(share, 0.3))
            self.found = simplified(climber, self.found, scale * WORK, scale * EVALUATIONS)
            self.counterexample = self.found.instance, self.found.outcome
        return None

    def _scout(self, strategy: SearchStrategy[Any], budget: Budget) -> "Scout":
        from verify.search.scouting import Scout

        return Scout(strategy, self.look, self.probe, Random(budget.seed), lambda: self.claim)

    def _climb(
        self,
        climber: "Scout",
        keeper: "Scout",
        known: list[Point],
        share: float,
        most: float,
        lanes: bool,
    ) -> None:
        climber.allow(share * WORK, share * most, lanes=lanes)
        self.found = climber.run()
        # A short search does best to spend as much again near what is known to be tight.
        more = min(share, max(share / 4, 0.01)) / max(len(known), 1)
        for point in known:
            keeper.allow(more * WORK, more * most, lanes=lanes)
            keeper.aim = Aim.random(keeper.random, point.outcome.lines)
            self.found = self.found or keeper.run([point], restarts=False)

    def _replay(self, climber: Climber) -> list[Point]:
        points = []
        for source in map(Source.replaying, self.known):
            if not self.found and (point := climber.evaluate(source, self.look)):
                points.append(point)
                self.found = point if is_false(point) else None
        return points

    def _draw(self, climber: Climber, wanted: int) -> list[int]:
        """Judge fresh instances in full, the simplest first. Gives the lengths of their tapes."""
        lengths: list[int] = []
        for n in range(_ATTEMPTS * max(wanted, EXAMPLES)):
            style = Style.random(climber.random) if n % 2 else Style(simplest=n == 0)
            if point := climber.evaluate(Source(climber.random, style), self.visit):
                lengths.append(len(point.tape))
                self.found = point if is_false(point) else None
            # A light search makes up for the draws that missed the hypotheses.
            short = self.light and self.met < min(ENOUGH, wanted) and len(lengths) < 8 * wanted
            if self.found or (len(lengths) >= wanted and not short):
                break
        return lengths

    def witness(self) -> Case | None:
        """The counterexample, for a reader."""
        if not self.counterexample:
            return None
        found = witness(self.claim, *self.counterexample, brief=bool(self.claim.group))
        return replace(found, draws=corpus.packed(self.found.tape)) if self.found else found

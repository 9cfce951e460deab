"""The search for a counterexample: known instances, fresh draws, and then climbs."""

import contextlib
import weakref
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from random import Random
from typing import Any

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
        given = composed(_staged, given, _remembering(given.rest))
    if isinstance(given, SearchStrategy):
        given.validate()
    return given


def _staged(draw: DrawFn, about: About, rest: Callable[[Any], Any]) -> Instance:
    subject = draw(about.subjects)
    return {about.symbol: subject, **draw(rest(subject))}


class _Outline:
    """Stands for a subject, and lets only its sizes be read."""

    class Refused(BaseException):
        """More was asked for. A user's ``except Exception`` does not hide this."""

    def __init__(self, subject: Any) -> None:
        self.subject = subject

    def __getattribute__(self, name: str) -> Any:
        if name not in ("S", "shape", "pairs"):
            raise _Outline.Refused
        return getattr(object.__getattribute__(self, "subject"), name)


def _remembering(build: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """A strategy costs more to build than to draw from. So one that reads only the sizes of its
    subject, and does not hold on to it, serves all of that shape; any other, one subject."""
    by_shape: dict[Any, Any] = {}
    kept: dict[int, tuple[Any, Any]] = {}

    def built(subject: Any) -> Any:
        if not kept and "reusable" in vars(type(subject)):
            if subject.shape not in by_shape:
                held = weakref.ref(outline := _Outline(subject))
                with contextlib.suppress(Exception, _Outline.Refused):
                    strategy, outline = build(outline), None  # type: ignore[assignment]
                    by_shape.update({subject.shape: strategy} if held() is None else {})
            if subject.shape in by_shape:
                return by_shape[subject.shape]
        kept[id(subject)] = entry = kept.pop(id(subject), None) or (subject, build(subject))
        if len(kept) > 8:
            del kept[next(iter(kept))]
        return entry[1]

    return built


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
        from verify.search.scouting import Scout

        # The corpus has a climber of its own, so that the other's draws are the same without it.
        climber, keeper = (
            Scout(strategy, self.look, self.probe, Random(budget.seed), lambda: self.claim)
            for _ in range(2)
        )
        known = self._replay(keeper)
        drawn = [] if self.found else self._draw(climber, wanted)
        if not self.found and (longest := max(drawn, default=0)):
            most = min(EVALUATIONS / self.claim.cost, _TO_A_DRAW * longest)
            if self.tightest and not any(c.order[0] < 2 for c in self.tightest.values()):
                share /= 4  # an identity offers nothing to climb
            for lanes in (True, False):
                climber.allow(share * WORK, share * most, lanes=lanes)
                self.found, keeper.prices = climber.run(), dict(climber.prices)
                if lanes and simplify and not self.found and climber.is_lost:
                    climber.allow(share * WORK, share * most)
                    self.found = climber.run()
                # A short search does best to spend as much again near what is known to be tight.
                more = min(share, max(share / 4, 0.01)) / max(len(known), 1)
                for point in known:
                    keeper.allow(more * WORK, more * most, lanes=lanes)
                    keeper.aim = Aim.random(keeper.random, point.outcome.lines)
                    self.found = self.found or keeper.run([point], restarts=False)
                few = self.met < min(ENOUGH, self.tried / 4)
                if self.found or not (climber.lanes or keeper.lanes) or (simplify and not few):
                    break
            self.lanes += climber.lanes + keeper.lanes
            self.evaluations += climber.lanes + keeper.lanes
            self.obstacle = self.obstacle or climber.obstacle
        if self.found and simplify:
            climber.look = self.probe
            scale = _SIMPLIFYING * min(1, max(share, 0.3))
            self.found = simplified(climber, self.found, scale * WORK, scale * EVALUATIONS)
            self.counterexample = self.found.instance, self.found.outcome
        return None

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

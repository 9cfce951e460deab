"""How tight is a claim? The loosest value of a constant that fails, and how it grows."""

import dataclasses
import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations
from random import Random
from typing import Any

from hypothesis.strategies import SearchStrategy

from verify.arithmetic import InputError, precision
from verify.claims.evaluation import explain
from verify.claims.proving.default_instances import any_values
from verify.claims.record import EXAMPLES, Budget, Claim, Instance
from verify.claims.results import FORMAT, Case
from verify.claims.theorems import Theorem
from verify.search import corpus
from verify.search.checking import known
from verify.search.draws import sample
from verify.search.scouting import Scout
from verify.search.search import EVALUATIONS, WORK, Search, generator_of
from verify.search.sharpening.frontier import Dial, Frontier
from verify.search.sharpening.symbols import Symbol
from verify.search.shrinking import simplified
from verify.search.tape import Places, Source, script_of
from verify.search.timeout import OutOfTime, Timeout
from verify.search.witnesses import witness

_TO_A_ROW, _TO_A_LATER_ROW = 0.2, 0.04
"""The share of a default search for a row, and for one that lanes climb from the last row's end."""
_TO_SIMPLIFY = 0.2


@dataclass(frozen=True)
class Row:
    """The loosest refuted value among the instances on which the symbol has one ``value``."""

    value: Fraction
    refuted_at: Fraction | None
    witness: Case | None


@dataclass(frozen=True, repr=False)
class Sharpness:
    """What ``sharpen`` found. Each refutation is certified; that none is looser is a conjecture."""

    id: str
    constant: str
    stated: Fraction
    refuted_at: Fraction | None
    """The loosest value of the constant that ``witness`` refutes, or None if none was refuted."""
    witness: Case | None
    looser: str | None
    """Which values loosen the claim, "larger" or "smaller"."""
    evaluations: int
    endless: bool = False
    """Whether the search stopped only because the value was as far out as it goes."""
    against: str | None = None
    table: tuple[Row, ...] = ()
    variable: str | None = None
    exponent: float | None = None
    """The refuted value grows like this power of ``variable``: for 1 − γ, of 1/(1 − γ)."""

    def __repr__(self) -> str:
        value = None if self.refuted_at is None else float(self.refuted_at)
        growth = (
            ""
            if self.exponent is None
            else f", growing like {self.variable} to the {self.exponent}"
        )
        return f"<Sharpness {self.id}: refuted at {self.constant} = {value}{growth}>"

    @property
    def refutes_claim(self) -> bool:
        """Whether the claim is false as it is stated."""
        if self.refuted_at is None:
            return False
        return (
            self.refuted_at >= self.stated
            if self.looser == "larger"
            else self.refuted_at <= self.stated
        )

    def to_json(self) -> dict[str, Any]:
        def plain(items: list[tuple[str, Any]]) -> dict[str, Any]:
            return {key: float(x) if type(x) is Fraction else x for key, x in items}

        document = dataclasses.asdict(self, dict_factory=plain)
        return {"format": FORMAT, **document, "table": list(document["table"])}


def sharpen(
    claim: Claim,
    constant: str,
    against: str | None = None,
    budget: Budget | None = None,
    *,
    progress: Callable[[int], None] = lambda rows: None,
) -> Sharpness:
    """Find the loosest value of a keyword constant that a certified witness refutes.

    ``against`` names a symbol, such as ``"1-gamma"``, ``"S"`` or ``"T"``. The value is then found
    at several values of that symbol, and a power law is fitted.
    """
    budget = budget or Budget()
    dial = Dial.of(claim, constant, budget.digits)
    try:
        with Timeout(budget.seconds).spending(), precision(budget.digits):
            return _Sharpener(dial, budget).run(against, progress)
    except OutOfTime:
        raise InputError(f"{claim.id} ran past its time limit of {budget.seconds} s") from None
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{claim.id} cannot be searched: {explain(error, claim)}") from error


class _Sharpener:
    def __init__(self, dial: Dial, budget: Budget) -> None:
        self.dial, self.budget, claim = dial, budget, dial.claim
        generator = generator_of(claim.given, budget)
        self.strategy = generator if isinstance(generator, SearchStrategy) else None
        self.listed = [*([claim.erratum.witness] if claim.erratum else []), *claim.edges]
        self.listed += [] if isinstance(generator, SearchStrategy) else generator
        if isinstance(claim, Theorem) and claim.over and self.strategy is None:
            self.strategy = any_values(claim.lemma)
        self.starts = known(claim, budget)
        self.share = budget.examples / EXAMPLES
        self.evaluations = self.lanes = 0
        self.shrunk: set[tuple[int, ...]] = set()

    def run(self, against: str | None, progress: Callable[[int], None]) -> Sharpness:
        claim, name, stated = self.dial.claim, self.dial.name, self.dial.stated
        some = self.listed + (
            sample(self.strategy, 40, self.budget.seed) if self.strategy is not None else []
        )
        symbol = Symbol.of(against, some) if against else None
        if not (dial := self.dial.oriented(some) or self.dial.oriented(self._extremes())):
            outcomes = [self.dial.judge(instance, stated) for instance in some]
            if outcomes and all(x.status != "true" and x.status != "false" for x in outcomes):
                raise InputError(f"no instance of {claim.id} could be judged: {outcomes[0].reason}")
            if outcomes and not any(x.status == "true" for x in outcomes):
                raise InputError(f"{claim.id} is false whatever {name} is")
            return Sharpness(claim.id, name, stated, None, None, None, self.evaluations)
        self.dial, looser = dial, "larger" if dial.looser > 0 else "smaller"
        if not symbol:
            value, case = self._frontier(frontier := Frontier(dial), {}, self.share)
            return Sharpness(
                claim.id, name, stated, value, case, looser, self.evaluations, frontier.endless
            )
        table = self._table(symbol, progress)
        refuted = [(row.refuted_at, row.witness) for row in table if row.refuted_at is not None]
        value, case = max(refuted, key=lambda pair: pair[0] * dial.looser, default=(None, None))
        found = Sharpness(claim.id, name, stated, value, case, looser, self.evaluations)
        exponent = _exponent(table, symbol.complement)
        return replace(
            found, against=symbol.name, table=table, variable=symbol.variable, exponent=exponent
        )

    def _extremes(self) -> list[Instance]:
        """Counterexamples at either end of the dial, where fresh draws give none."""
        found = []
        for value in self.dial.ladder()[:: len(self.dial.ladder()) - 1]:
            search = Search(self.dial.set(value), self.budget.digits, self.starts)
            if self.strategy is not None:
                search.run(self.strategy, self.budget, _TO_A_ROW, simplify=False)
            self.evaluations += search.evaluations
            found += [search.counterexample[0]] if search.counterexample else []
        return found

    def _table(self, symbol: Symbol, progress: Callable[[int], None]) -> tuple[Row, ...]:
        pins: dict[Fraction, Places] = (
            {value: {} for value in symbol.rungs({symbol.value(x) for x in self.listed})}
            if self.strategy is None
            else symbol.pins(self.strategy, Random(self.budget.seed))
        )
        if len(pins) < 2:
            raise InputError(f"{symbol.name} takes fewer than two positive values in the instances")
        rows: list[Row] = []
        for value, pinned in pins.items():
            frontier = Frontier(self.dial, lambda x, value=value: symbol.value(x) == value)  # type: ignore[misc]
            share = self.share * _TO_A_ROW
            if self.lanes and rows[-1].witness:
                share = min(share, max(self.share, 1) * _TO_A_LATER_ROW)
            rows.append(Row(value, *self._frontier(frontier, pinned, share)))
            progress(len(rows))
        return tuple(rows)

    def _frontier(
        self, frontier: Frontier, pinned: Places, share: float
    ) -> tuple[Fraction | None, Case | None]:
        frontier.try_all(self.listed)
        if self.strategy is not None:
            self._climb(frontier, self.strategy, pinned, share)
        self.evaluations += frontier.evaluations
        if frontier.value is None or frontier.instance is None:
            return None, None
        outcome = self.dial.judge(frontier.instance, frontier.value)
        if outcome.status != "false":
            raise InputError(f"{self.dial.claim.id} gives different answers on one instance")
        case = witness(self.dial.set(frontier.value), frontier.instance, outcome, brief=False)
        return frontier.value, replace(
            case, draws=corpus.packed(frontier.point.tape) if frontier.point else ""
        )

    def _climb(
        self, frontier: Frontier, strategy: SearchStrategy[Any], pinned: Places, share: float
    ) -> None:
        random, look = Random(self.budget.seed), frontier.look
        climber = Scout(strategy, look, look, random, lambda: self.dial.set(frontier.target))
        climber.pinned = pinned
        sources = [Source.replaying(script, pinned) for script in self.starts]
        climber.allow(share * WORK, share * EVALUATIONS / 2 / self.dial.claim.cost)
        frontier.climb(climber, [climber.evaluate(source, frontier.look) for source in sources])
        frontier.evaluations += climber.lanes
        self.lanes += climber.lanes
        if not frontier.point or frontier.value is None:
            return
        frontier.target = frontier.value
        point = frontier.point._replace(
            outcome=self.dial.judge(frontier.point.instance, frontier.value)
        )
        scale = min(share, 1) * _TO_SIMPLIFY / (1 + bool(pinned))
        # A shape that an earlier row could not shrink is not tried again.
        fresh = climber.sizes(point.tape) not in self.shrunk
        frontier.point = simplified(climber, point, scale * WORK, scale * EVALUATIONS, shrink=fresh)
        self.shrunk.add(climber.sizes(frontier.point.tape))
        # The next row begins where this one ended.
        self.starts = [script_of(frontier.point.tape)]
        frontier.advance(frontier.point.instance)


def _exponent(table: Sequence[Row], inverse: bool) -> float | None:
    """The median slope between two rows, on logarithmic axes, which one stray row cannot move."""
    points = [(math.log(r.value), math.log(abs(r.refuted_at))) for r in table if r.refuted_at]
    slopes = [(y1 - y0) / (x1 - x0) for (x0, y0), (x1, y1) in combinations(points, 2)]
    return round(statistics.median(slopes) * (-1 if inverse else 1), 2) + 0.0 if slopes else None

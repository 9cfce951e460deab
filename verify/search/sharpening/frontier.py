"""The loosest value of one constant that a certified witness refutes.

The search climbs on the claim with the constant just past the loosest value refuted so far. Each
counterexample moves that value as far as the instance allows.
"""

import contextlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from verify.arithmetic import InputError, Real
from verify.claims.evaluation import Outcome, judge
from verify.claims.record import Claim, Foil, Instance
from verify.search.climb import Climb
from verify.search.scouting import Scout
from verify.search.tape import Tape
from verify.search.trials import Point, Reached, is_false
from verify.search.witnesses import constants

LIMIT = Fraction(10**60)
"""A constant goes no farther from 1 than this factor."""
_DIGITS = Context(prec=5)
_NEXT = Fraction(1, 5000)
"""The share by which a counterexample must improve on the last."""


@dataclass(frozen=True)
class Dial:
    """A constant of a claim, and the way in which it loosens the claim."""

    claim: Claim
    name: str
    stated: Fraction
    digits: int
    whole: bool = False
    """Whether the claim can take only integers for it."""
    signed: bool = False
    """Whether it must pass 0 for the claim to fail."""
    looser: int = 1

    @staticmethod
    def of(claim: Claim, name: str, digits: int) -> "Dial":
        known = constants(claim)
        if name not in known:
            has = f"it has {', '.join(known)}" if known else "give its body one, as in `c=2`"
            raise InputError(f"{claim.id} has no constant {name!r}; {has}")
        stated = Real(known[name]).fraction()
        return Dial(claim, name, stated, digits, signed=not stated)

    def set(self, value: Fraction) -> Claim:
        return _set(self.claim, self.name, int(value) if self.whole else value)

    def judge(self, instance: Instance, value: Fraction) -> Outcome:
        return judge(self.set(value), instance, self.digits)

    def moved(self, value: Fraction, share: Fraction, way: int = 1) -> Fraction:
        """A looser value, or with ``way`` −1 a tighter one."""
        way *= self.looser
        if self.signed:
            new = value + way * share * max(abs(value), abs(self.stated) or 1)
        else:
            new = value * (1 + share) ** (way if value > 0 else -way)
        if self.whole:
            return Fraction(round(new) if round(new) != value else value + way)
        return _short(new)

    def reaches(self, value: Fraction) -> bool:
        if self.whole:
            # It may count the turns of a loop.
            return abs(value) <= 100 * abs(self.stated) + 100
        return abs(value) <= LIMIT and (self.signed or abs(value) >= 1 / LIMIT)

    def ladder(self) -> list[Fraction]:
        """Values from far on the tight side of the stated one to far on its loose side."""
        shares = [Fraction(x) for x in ((1, 15) if self.whole else (1, 1000, 10**18))]
        tight = [self.moved(self.stated, share, -1) for share in reversed(shares)]
        return [*tight, self.stated, *(self.moved(self.stated, share) for share in shares)]

    def oriented(self, instances: list[Instance]) -> "Dial | None":
        """The dial, turned the way that these instances show, if they show any."""
        dial = self
        if self.stated.denominator == 1:
            whole = replace(self, whole=True)
            if any(
                self.judge(x, self.stated).error and not whole.judge(x, self.stated).error
                for x in instances[:10]
            ):
                dial = whole
        for way in (dial, replace(dial, signed=True)):
            low = high = 0
            for instance in instances:
                false = [way.judge(instance, c).status == "false" for c in way.ladder()]
                if not all(false):
                    low, high = low + any(false[: false.index(False)]), high + false[-1]
                if low + high >= 8:
                    break
            if min(low, high) > max(low, high) / 2:
                raise InputError(
                    f"{self.claim.id} fails both for a smaller {self.name} and for a larger, "
                    "so no value of it is the loosest"
                )
            if low or high:
                return replace(way, looser=1 if low > high else -1)
        return None

    def farthest(self, instance: Instance, false: Fraction) -> Fraction:
        """The loosest value that refutes ``instance``, given one that does."""
        share, false = _NEXT, self._leap(instance, false)
        while self.reaches(true := self.moved(false, share)):
            if self.judge(instance, true).status != "false":
                break
            false, share = true, share * 16
        else:
            return false
        while (middle := self._between(false, true)) not in (false, true):
            refuted = self.judge(instance, middle).status == "false"
            false, true = (middle, true) if refuted else (false, middle)
            if abs(true - false) * LIMIT < 1:
                break
        return false

    def _leap(self, instance: Instance, false: Fraction) -> Fraction:
        """Most bounds are linear in their constant, and then two values show where it is met."""
        other = self.moved(false, Fraction(1), -1)
        outcomes = [self.judge(instance, x) for x in (false, other)]
        if self.whole or any(x.status != "false" for x in outcomes):
            return false
        a, b = ((c.lhs - c.rhs).fraction() for c in (x.lines[0].comparison for x in outcomes))
        root = false - a * (other - false) / (b - a) if a != b else false
        guess = self.moved(root, _NEXT / 4, -1) if root * false > 0 else false
        farther = self.reaches(guess) and (guess - false) * self.looser > 0
        return guess if farther and self.judge(instance, guess).status == "false" else false

    def _between(self, a: Fraction, b: Fraction) -> Fraction:
        if self.whole:
            return Fraction((a + b) // 2)
        if a * b > 0 and not Fraction(1, 4) < a / b < 4:
            return _short(a * Fraction(float(b / a) ** 0.5))
        return _short((a + b) / 2)


@lru_cache(8, typed=True)
def _set(claim: Claim, name: str, value: Any) -> Claim:
    return claim.foiled(Foil(name, **{name: value}))


def _short(x: Fraction) -> Fraction:
    return Fraction(_DIGITS.divide(Decimal(x.numerator), Decimal(x.denominator)))


class Frontier:
    """The loosest refuted value so far, among the instances that ``admits``, and its witness."""

    def __init__(self, dial: Dial, admits: Callable[[Instance], bool] = lambda _: True) -> None:
        self.dial, self.admits = dial, admits
        self.value: Fraction | None = None
        self.instance: Instance | None = None
        self.point: Point | None = None
        self.target = dial.ladder()[0]
        self.evaluations = 0

    def look(self, instance: Instance, tape: Tape | None = None) -> Outcome:
        if not self.admits(instance):
            return Outcome("unmet", "it belongs to another row", passed=-1)
        self.evaluations += 1
        return judge(self.dial.set(self.target), instance, self.dial.digits, scout=True)

    @property
    def endless(self) -> bool:
        """Whether every value within reach is refuted."""
        return self.value is not None and not self.dial.reaches(
            self.dial.moved(self.value, Fraction(10**9))
        )

    def advance(self, instance: Instance) -> None:
        """Take the frontier as far as this counterexample to the target allows."""
        self.value, self.instance = self.dial.farthest(instance, self.target), instance
        self.target = self.dial.moved(self.value, _NEXT)

    def try_all(self, instances: Iterable[Instance]) -> None:
        for instance in instances:
            if self.look(instance).status == "false":
                self.advance(instance)
                self.point = None

    def climb(self, scout: Scout, tapes: Iterable[Point | None]) -> None:
        """Spend the scout's budget, beginning at these points."""
        found = next((point for point in tapes if point and is_false(point)), None)
        starts = [point for point in tapes if point]
        scout.lingers = True
        while not self.endless and (found := found or scout.run(starts)):
            # The wider the margin, the farther the frontier moves. Lanes have widened it already.
            wider = found if scout.scouting > 0 else _widened(scout, found)
            # If the constant is in a hypothesis, the wider one may only just meet it.
            self.point = found if wider is found else max(wider, found, key=self._reach)
            self.advance(self.point.instance)
            scout.forget()
            found, starts = None, [self.point._replace(outcome=self.look(self.point.instance))]
        scout.lingers = False

    def _reach(self, point: Point) -> Fraction:
        return self.dial.looser * self.dial.farthest(point.instance, self.target)


def _widened(scout: Scout, point: Point) -> Point:
    climb = Climb(scout, point, scout.aim, scout.shape(point.tape), 0.5)
    scout.goal = lambda _: False
    with contextlib.suppress(Reached):
        climb.run()
    scout.goal = is_false
    return climb.point

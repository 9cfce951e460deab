"""From a counterexample to one that a person can check: small, round, and plainly false."""

import contextlib
import json
from collections import defaultdict, deque
from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, product
from random import Random

from verify.arithmetic.scales import Axis, Scale, Steps
from verify.claims.instances import encode
from verify.claims.slack import margin
from verify.search.aims import Aim
from verify.search.climb import Climb
from verify.search.climber import Climber
from verify.search.symmetry import role
from verify.search.tape import Key, Places, Style, Tape
from verify.search.trials import Point, Reached, is_false

PLAIN = 0.05
"""Sides that differ by this share differ plainly."""
_SIMPLEST = Style(simplest=True)


def simplified(
    climber: Climber, point: Point, work: float, evaluations: float, *, shrink: bool = True
) -> Point:
    """The simplest counterexample that the climber finds from ``point``, within this budget."""
    simplifier = _Simplifier(climber, point, work, evaluations)
    if shrink:
        simplifier.widen(0.05)
        simplifier.shrink(1 if climber.lanes else 0.4)
    simplifier.widen(0.05)
    for stage, share in (simplifier.round, 0.3), (simplifier.trade, 0.15), (simplifier.untie, 0.1):
        with simplifier.spending(share):
            stage()
    return simplifier.best


def _length(point: Point) -> int:
    return len(json.dumps(encode(point.instance)))


def _plainness(point: Point) -> float:
    """The margin of a counterexample. Sides that are short fractions differ plainly in any case."""
    if not is_false(point):
        return -1
    comparison = point.outcome.lines[0].comparison
    sides = comparison.lhs, comparison.rhs
    short = all(
        x.is_rational and x.value.height_bits() <= (20 if x.value.q == 1 else 7) for x in sides
    )
    return 1 if short else margin(comparison)


class _Simplifier:
    def __init__(self, climber: Climber, point: Point, work: float, evaluations: float) -> None:
        self.climber, self.best, self.budget = climber, point, (work, evaluations)
        self.aim = Aim(point.outcome.lines[0].label)
        self.need = 0.0

    @contextlib.contextmanager
    def spending(self, share: float) -> Iterator[None]:
        self.climber.allow(*(share * x for x in self.budget))
        self.climber.goal = lambda _: False
        with contextlib.suppress(Reached):
            yield

    def _plain(self, point: Point) -> bool:
        return _plainness(point) >= self.need

    def widen(self, share: float) -> None:
        """Climb on until the margin is plain, or as wide as it gets."""

        def enough(point: Point) -> bool:
            if _plainness(point) > _plainness(self.best):
                self.best = point
            return _plainness(self.best) >= 2 * PLAIN

        with self.spending(share):
            self.climber.goal = enough
            if not enough(self.best):
                Climb(
                    self.climber, self.best, self.aim, self.climber.shape(self.best.tape), 2
                ).run()
        self.need = min(PLAIN, _plainness(self.best) / 3)

    def shrink(self, share: float) -> None:
        """Search again in smaller shapes: first the least, then ever nearer to the present one."""
        climber, pinned = self.climber, self.climber.pinned
        first, *others = climber.shape(self.best.tape) or [()]
        self._lessen([first], share / 2)
        # The actions of all the states at once, and then those of each.
        kin: dict[Axis, list[Key]] = defaultdict(list)
        for key in filter(self.best.tape.__contains__, others):
            kin[self.best.tape[key].axis].append(key)
        groups = [keys for keys in kin.values() if len(keys) > 1] + [[key] for key in others]
        for keys in groups:
            self._lessen(keys, share / 2 / len(groups))
        climber.pinned = pinned

    def _lessen(self, keys: list[Key], share: float) -> None:
        """Bring these sizes down to the least cap under which the claim fails, and pin them."""
        climber, tape = self.climber, self.best.tape
        if not (keys := [key for key in keys if key in tape]):
            return
        pinned, largest = climber.pinned, max((tape[key] for key in keys), key=lambda d: d.place)
        smaller = list(largest.axis.simpler(largest.place))
        low, high = 0, len(smaller)
        while low < high:
            k = low if low < 2 else (low + high) // 2
            climber.pinned = {**pinned, **dict.fromkeys(keys, smaller[k])}
            low, high = (low, k) if self._search(share / min(len(smaller), 4)) else (k + 1, high)
        tape = self.best.tape
        climber.pinned = {**pinned, **{key: tape[key].place for key in keys if key in tape}}

    def _search(self, share: float) -> bool:
        with self.spending(share):
            start = self.climber.trial(_SIMPLEST, self.best.tape)
            self.climber.goal, self.climber.aim = self._plain, self.aim
            self.climber.forget()
            found = (
                start
                if start and self._plain(start)
                else self.climber.run([start] if start else [])
            )
            self.best = found or self.best
            return bool(found)
        return False

    def round(self) -> None:
        """Make draws simpler, a role at a time and then singly, for as long as any gives way."""
        before = None
        while before is not self.best:
            before = self.best
            while any(map(self._try, chain(_deletions(self.best.tape), _removals(self.best.tape)))):
                pass
            roles: dict[object, list[Key]] = {}
            for key, draw in self.best.tape.items():
                roles.setdefault(role(key, draw), []).append(key)
            for keys in (keys for keys in roles.values() if len(keys) > 2):
                if draw := self.best.tape.get(keys[0]):  # type: ignore[assignment]
                    for place in list(draw.axis.simpler(1.0))[:2]:
                        if self._try(dict.fromkeys(keys, place)):
                            break
            self._round_together(list(roles.values()))
            for key in list(self.best.tape):
                while (draw := self.best.tape.get(key)) and any(  # type: ignore[assignment]
                    self._try({key: place}, key) for place in draw.axis.simpler(draw.place)
                ):
                    pass

    def _round_together(self, groups: list[list[Key]]) -> None:
        """Move draws to round values near them: a group at once, or else half by half."""
        queue = deque((keys, most) for most in (2, 10) for keys in groups)
        while queue:
            keys, most = queue.popleft()
            changes = _rounded(self.best.tape, keys, most)
            if changes and not self._try(changes) and (half := len(changes) // 2):
                queue += (list(changes)[:half], most), (list(changes)[half:], most)

    def _try(self, changes: Places, key: Key | None = None) -> bool:
        """Keep a change that leaves the claim plainly false, and the instance no more complex."""
        new = self.climber.trial(_SIMPLEST, self.best.tape, changes)
        if not new or not self._plain(new):
            return False
        if (_length(new), _rank(new.tape, key)) >= (_length(self.best), _rank(self.best.tape, key)):
            return False
        self.best = new
        return True

    def untie(self) -> None:
        """Move off a tie, such as one of an argmax, on which the claim fails only by convention."""
        self.need /= 10
        while frailty := self._frailty(self.best):
            tape = self.best.tape
            points = (self.climber.trial(_SIMPLEST, tape, x) for x in _neighbours(tape))
            better = (x for x in points if x and self._plain(x) and self._frailty(x) < frailty)
            if not (point := next(better, None)):
                return
            self.best = point

    def _frailty(self, point: Point) -> int:
        """How many of a few slight shakes make the claim true."""
        shaken = (self.climber.trial(_SIMPLEST, point.tape, x) for x in _shakes(point.tape))
        return sum(bool(x and x.outcome.status == "true") for x in shaken)

    def trade(self) -> None:
        """Round one stubborn draw, and let the other stubborn ones make up for it."""
        for key in sorted(_stubborn(self.best.tape), key=lambda k: len(self.best.tape[k].name)):
            draw = self.best.tape.get(key)
            for place in list(draw.axis.simpler(draw.place))[:12] if draw else ():
                if self._trade(key, place):
                    break

    def _trade(self, key: Key, place: float) -> bool:
        climber, old = self.climber, self.best
        free = set(_stubborn(old.tape)) - {key}
        if not free or not (start := climber.trial(_SIMPLEST, old.tape, {key: place})):
            return False
        climber.goal = self._plain
        try:
            Climb(climber, start, self.aim, start.tape.keys() - free, 0.6).run()
            return False
        except Reached as end:
            if not end.point:
                raise
            self.best = end.point
        finally:
            climber.goal = lambda _: False
        try:
            self.round()
        finally:
            self.best = min(old, self.best, key=_length)
        return self.best is not old


def _rank(tape: Tape, key: Key | None) -> tuple[int, float]:
    """Breaks ties between instances of one length, in a way that cannot go round in a circle."""
    if key is None:
        return sum(draw.value.denominator for draw in tape.values()), 0
    if key not in tape:
        return 0, 0
    return tape[key].value.denominator, abs(tape[key].value) + (tape[key].value < 0) / 2


def _rounded(tape: Tape, keys: list[Key], most: int) -> Places:
    """For draws whose denominators exceed ``most``, the nearest round values whose do not."""
    changes = {}
    for key in keys:
        if key in tape and tape[key].value.denominator > most:
            axis, place, value, *_ = tape[key]
            near = [x for x in axis.simpler(place) if axis.value(x).denominator <= most]
            if near:
                changes[key] = min((abs(axis.value(x) - value), x) for x in near)[1]
    return changes


def _smooth(tape: Tape) -> dict[Key, Scale]:
    """The draws that can move a little, and change nothing of the instance's form."""
    return {
        key: axis
        for key, (axis, _, value, *_) in tape.items()
        if isinstance(axis, Scale) and not axis.whole and (value or not axis.rare)
    }


def _shakes(tape: Tape) -> Iterator[Places]:
    """Slight changes to all the numbers, in pairs that break a tie in opposite ways."""
    axes, random = _smooth(tape), Random(0)
    for _ in range(2):
        luck = {key: random.uniform(-1, 1) for key in axes}
        for sign in (1, -1):
            yield {
                key: _shaken(axis, tape[key].place, sign * luck[key]) for key, axis in axes.items()
            }


def _shaken(axis: Scale, place: float, luck: float) -> float:
    size = axis.size(place)
    return axis.resized(place, -9 + luck if size is None else size + luck / 500)


def _neighbours(tape: Tape) -> Iterator[Places]:
    """Changes of one number by a tenth, and then by a hundredth."""
    for step in (Fraction(sign, n) for n in (10, 100) for sign in (1, -1)):
        for key, axis in _smooth(tape).items():
            if axis.value(place := axis.place(x := tape[key].value + step)) == x:
                yield {key: place}


def _stubborn(tape: Tape) -> list[Key]:
    return [
        key
        for key, (axis, _, value, *_) in tape.items()
        if type(axis) is Scale and (value.denominator > 2 or abs(value) > 10)
    ]


def _deletions(tape: Tape) -> Iterator[Places]:
    """Changes that take one element out of a list, and move the later ones up."""
    for key, draw in tape.items():
        if type(draw.axis) is Steps and not draw.name and draw.value == 1 and len(key) > 2:
            *head, n, _ = key
            k = len(head)
            later = {x: d for x, d in tape.items() if list(x[:k]) == head and int(x[k]) > int(n)}
            if later:
                yield {(*head, int(x[k]) - 1, *x[k + 1 :]): d.place for x, d in later.items()}


def _removals(tape: Tape) -> Iterator[Places]:
    """Changes that take out one state or one action, and move the later ones up.

    A size that is named for a state counts second indices there. Any other may count either.
    """
    for size, (axis, _, count, name, _) in tape.items():
        if type(axis) is Steps and axis.size and count > axis.low:
            state = name[:-1]
            for n, gone in product((1,) if state else (0, 1), range(count)):
                changes = {}
                for key, draw in tape.items():
                    named = range(len(key) - len(draw.name), len(key))
                    at = [k for k in (*draw.site.depths, *named) if type(key[k]) is int]
                    inside = len(at) > n and (not state or key[at[0]] == state[0])
                    if inside and (index := int(key[k := at[n]])) > gone:
                        changes[*key[:k], index - 1, *key[k + 1 :]] = draw.place
                yield changes | {size: axis.place(count - 1)}

"""The changes that a climb makes to a tape."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import Any

from verify.arithmetic.scales import Scale, Steps
from verify.search.tape import BOOLEAN, Draw, Key, Tape

Changes = dict[Key, float]


def family(draw: Draw) -> Any:
    """What draws share if one's place makes sense for another, though their ranges differ."""
    axis = draw.axis
    return (axis.whole, len(axis.arms)) if type(axis) is Scale and not draw.name else axis


def role(key: Key, draw: Draw) -> Any:
    """What draws of one kind share, such as all the rewards of one MDP."""
    if not draw.name:
        return draw.site.calls, family(draw) if type(draw.value) is int else draw.axis
    return key[: -len(draw.name)], draw.axis


def _twins(a: Draw, b: Draw) -> bool:
    """Whether they are the same entry of two like things, such as two policies."""
    return a.name == b.name and a.site.indices == b.site.indices


@dataclass(frozen=True)
class Symmetry:
    """Holds an instance's states, or a vector's entries, alike: all but those at the ends."""

    first: bool
    last: bool
    halves: bool
    actions: bool
    """Whether a state's actions, or a row's entries, are alike too: all but the first."""

    @staticmethod
    def random(random: Random, widest: int) -> "Symmetry":
        """For instances whose states have at most ``widest`` actions."""
        chances = 0.4, 0.5, 0.15, 0.7 * (widest > 3)
        return Symmetry(*(chance > 0 and random.random() < chance for chance in chances))

    def classes(self, tape: Tape) -> dict[Key, list[Key]]:
        """For each draw, those that move with it."""
        rows: dict[Any, dict[Any, list[Key]]] = defaultdict(lambda: defaultdict(list))
        for key, draw in tape.items():
            owner = key[: -len(draw.name)] if draw.name else role(key, draw)
            index = draw.name or draw.site.indices
            if self.actions and _action(draw):
                rows[owner, 1, *index[2:]][index[0]].append(key)
            elif draw.axis is not BOOLEAN:
                rest = index[:1] if index and type(index[0]) is str else index[1:]
                rows[owner, *rest][key].append(key)
        classes: dict[Key, list[Key]] = {}
        for row in rows.values():
            states, n = list(row.values()), len(row)
            cuts = {0, int(self.first), n - self.last, n // 2 * self.halves, n}
            for start, stop in pairwise(sorted(cuts)):
                keys = [key for state in states[start:stop] for key in state]
                classes |= dict.fromkeys(keys, keys)
        return classes


def _action(draw: Draw) -> int:
    """Its column, if it is an entry of a table, and otherwise 0."""
    s, a, *_ = *(draw.name or draw.site.indices), None, None
    return a if type(s) is int and type(a) is int and draw.axis is not BOOLEAN else 0


def widest(tape: Tape) -> int:
    """The length of the longest row of any table."""
    return 1 + max(map(_action, tape.values()), default=0)


class Experience:
    """Which roles matter to the claim, and which set the shape of an instance."""

    def __init__(self) -> None:
        self.tried: dict[Any, int] = defaultdict(int)
        self.mattered: dict[Any, int] = defaultdict(int)
        self.shaping: set[Key] = set()

    def note_shape(self, key: Key, changed: bool) -> None:
        if changed:
            self.shaping.add(key)

    def sets_shape(self, key: Key, draw: Draw) -> bool:
        if type(draw.axis) is not Steps:
            return False
        return draw.axis.size or (key in self.shaping and draw.axis.count > 2)

    def note(self, kind: Any, mattered: bool) -> None:
        self.tried[kind] += 1
        self.mattered[kind] += mattered

    def weight(self, kind: Any) -> float:
        return max(0.02, min(1, 3 * (self.mattered[kind] + 1) / (self.tried[kind] + 2)))


class Moves:
    """Proposals for one tape. ``frozen`` draws keep their places."""

    def __init__(
        self,
        tape: Tape,
        frozen: Collection[Key],
        experience: Experience,
        random: Random,
        symmetry: Symmetry | None = None,
    ) -> None:
        self.tape, self.random = tape, random
        self.classes = symmetry.classes(tape) if symmetry else {}
        self.roles: dict[Any, list[Key]] = defaultdict(list)
        self.peers: dict[Any, list[Key]] = defaultdict(list)
        for key, draw in tape.items():
            free = key not in frozen and self.classes.get(key, [key])[0] == key
            if free and (isinstance(draw.axis, Scale) or draw.axis.count > 1):
                self.roles[role(key, draw)].append(key)
                self.peers[family(draw)].append(key)
        self.kinds = list(self.roles)
        self.weights = [experience.weight(k) * len(self.roles[k]) ** 0.6 for k in self.kinds]
        self.breadth = sum(experience.weight(k) * len(self.roles[k]) for k in self.kinds)
        """About how many draws matter."""

    def spread(self, changes: Changes) -> Changes:
        """The changes, for every draw that the symmetry ties to one of them."""
        return {k: place for key, place in changes.items() for k in self.classes.get(key, [key])}

    def propose(self) -> Changes:
        """One to three moves at once."""
        random, changes = self.random, Changes()
        for _ in range(random.choice((1, 1, 1, 1, 2, 2, 3))):
            (kind,) = random.choices(self.kinds, self.weights)
            key, x = random.choice(self.roles[kind]), random.random()
            if x < 0.06:
                self._zoom(key, changes)
            elif x < 0.14 and len(self._peers(key)) > 1:
                self._graft(key, changes)
            else:
                self._move(self._company(key) if x < 0.42 else [key], changes)
        return changes

    def _peers(self, key: Key) -> list[Key]:
        return self.peers[family(self.tape[key])]

    def _move(self, keys: list[Key], changes: Changes) -> None:
        random, (axis, place, *_) = self.random, self.tape[keys[0]]
        x = random.random()
        if x < (0.45 if type(axis) is Scale else 0.25):
            step = random.choice((-1, 1)) * 10 ** -random.triangular(0.3, 3.5, 0.7)
            apart = random.random() < 0.25
            for key in keys:
                sign = random.choice((-1, 1)) if apart else 1
                changes[key] = self.tape[key].axis.nudged(self.tape[key].place, sign * step)
            return
        if x < 0.62 and type(axis) is Scale:
            place = axis.end(random)
        elif x > 0.88:
            place = (
                self.tape[random.choice(self._peers(keys[0]))].place if len(keys) == 1 else place
            )
        else:
            place = axis.fresh(random, random.choice((0.0, 0.3, 0.5)))
        changes.update(dict.fromkeys(keys, place))

    def _company(self, key: Key) -> list[Key]:
        """Draws that move with ``key``: its equals, its role, its row, its column or its twins."""
        random, draw = self.random, self.tape[key]
        peers, x = self._peers(key), random.random()
        if x < 0.35:
            others = [k for k in peers if self.tape[k].place == draw.place]
        elif x < 0.5:
            others = [k for k in peers if _twins(self.tape[k], draw)]
        else:
            peers = [k for k in peers if len(k) == len(key)]
            varying = [n for n, part in enumerate(key) if any(k[n] != part for k in peers)]
            kept = [n for n in varying if random.random() < 0.5]
            others = [k for k in peers if all(k[n] == key[n] for n in kept)]
        return [key, *others]

    def _graft(self, key: Key, changes: Changes) -> None:
        """Copy or swap like parts: a row, a state, or a whole policy."""
        random, tape = self.random, self.tape
        other = random.choice(self._peers(key))
        if random.random() < 0.5:
            twins = [k for k in self._peers(key) if _twins(tape[k], tape[key])]
            other = random.choice([k for k in twins if k != key] or [other])
        common = 0
        while common < min(len(key), len(other)) and key[~common] == other[~common]:
            common += 1
        cut = random.choice((common, random.randint(0, common)))
        to, source = key[: len(key) - cut], other[: len(other) - cut]
        swap = random.random() < 0.25
        # Part of the way, since many bounds are tightest as two things draw together.
        way = 1 if swap else random.choice((1, 1, 0.9, 0.6))
        for a, b in ((to, source), (source, to))[: 1 + swap]:
            for k, draw in tape.items():
                if k[: len(b)] != b:
                    continue
                target = a + k[len(b) :]
                if target not in tape:
                    changes[target] = draw.place
                elif target in self.peers.get(family(draw), ()):
                    share = way if type(draw.axis) is Scale else 1
                    changes[target] = share * draw.place + (1 - share) * tape[target].place

    def _scales(self) -> list[tuple[Key, Scale, float]]:
        """The draws that are not on an anchor, with log₁₀ of their distances from it."""
        return [
            (key, axis, size)
            for keys in self.peers.values()
            for key in keys
            if type(axis := self.tape[key].axis) is Scale
            and (size := axis.size(self.tape[key].place)) is not None
        ]

    def _zoom(self, key: Key, changes: Changes) -> None:
        """Multiply the small distances by one factor, or raise them to one power."""
        random = self.random
        step, share = random.gauss(0, 0.7), random.choice((1, 1, 0.6))
        shift, power = random.choice(((step, 1), (0, 2 ** (step / 2))))
        entries = [entry for entry in self._scales() if entry[2] < -0.5]
        if not entries or random.random() < 0.3:
            kind = family(self.tape[key])
            entries = [entry for entry in self._scales() if family(self.tape[entry[0]]) == kind]
        for k, axis, size in entries:
            if random.random() < share:
                changes[k] = axis.resized(self.tape[k].place, size * power + shift)

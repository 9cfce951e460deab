"""The changes that a climb makes to a tape."""

from collections import defaultdict
from collections.abc import Collection
from random import Random
from typing import Any

from verify.arithmetic.scales import Scale, Steps
from verify.claims.sampling import Draw, Key, Style, Tape, fresh

Changes = dict[Key, float]
_ANY = Style(ends=0.0, shallow=0.15)


def role(key: Key, draw: Draw) -> Any:
    """What draws of one kind share, such as all the rewards of one MDP."""
    if not draw.name:
        return draw.axis, len(key), key[:4]
    return key[: -len(draw.name)], draw.axis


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
        self, tape: Tape, frozen: Collection[Key], experience: Experience, random: Random
    ) -> None:
        self.tape, self.random = tape, random
        self.roles: dict[Any, list[Key]] = defaultdict(list)
        self.peers: dict[Any, list[Key]] = defaultdict(list)
        for key, draw in tape.items():
            if key not in frozen and (type(draw.axis) is Scale or draw.axis.count > 1):
                self.roles[role(key, draw)].append(key)
                self.peers[draw.axis].append(key)
        self.kinds = list(self.roles)
        self.weights = [experience.weight(k) * len(self.roles[k]) ** 0.6 for k in self.kinds]
        self.breadth = sum(experience.weight(k) * len(self.roles[k]) for k in self.kinds)
        """About how many draws matter."""

    def propose(self, earlier: Tape | None) -> Changes:
        """One to three moves at once. ``earlier`` is where the climb was a few steps ago."""
        random, changes = self.random, Changes()
        if earlier and random.random() < 0.08:
            self._onward(earlier, changes)
            if changes:
                return changes
        for _ in range(random.choice((1, 1, 1, 1, 2, 2, 3))):
            (kind,) = random.choices(self.kinds, self.weights)
            key, x = random.choice(self.roles[kind]), random.random()
            if x < 0.06:
                self._zoom(changes)
            elif x < 0.14 and len(self.peers[self.tape[key].axis]) > 1:
                self._graft(key, changes)
            else:
                self._move(self._company(key) if x < 0.42 else [key], changes)
        return changes

    def _move(self, keys: list[Key], changes: Changes) -> None:
        random, (axis, place, _, _) = self.random, self.tape[keys[0]]
        x = random.random()
        if x < (0.45 if type(axis) is Scale else 0.25):
            step = random.choice((-1, 1)) * 10 ** -random.triangular(0.3, 3.5, 0.7)
            for key in keys:
                changes[key] = axis.nudged(self.tape[key].place, step)
            return
        if x < 0.62 and type(axis) is Scale:
            place = axis.end(random)
        elif x < 0.72 and type(axis) is Scale:
            place = self._matched(axis, place)
        elif x > 0.88:
            place = self.tape[random.choice(self.peers[axis])].place if len(keys) == 1 else place
        else:
            place = axis.fresh(random, random.choice((0.0, 0.3, 0.5)))
        changes.update(dict.fromkeys(keys, place))

    def _company(self, key: Key) -> list[Key]:
        """Draws that move with ``key``: its equals, its role, its row, its column or its twins."""
        random, draw = self.random, self.tape[key]
        peers, x = self.peers[draw.axis], random.random()
        if x < 0.35:
            others = [k for k in peers if self.tape[k].place == draw.place]
        elif x < 0.5 and draw.name:
            others = [k for k in peers if self.tape[k].name == draw.name]
        else:
            peers = [k for k in peers if len(k) == len(key)]
            varying = [n for n, part in enumerate(key) if any(k[n] != part for k in peers)]
            kept = [n for n in varying if random.random() < 0.5]
            others = [k for k in peers if all(k[n] == key[n] for n in kept)]
        return [key, *others]

    def _graft(self, key: Key, changes: Changes) -> None:
        """Copy or swap like parts: a row, a state, or a whole policy."""
        random, tape = self.random, self.tape
        other = random.choice(self.peers[tape[key].axis])
        if tape[key].name and random.random() < 0.5:
            twins = [k for k in self.peers[tape[key].axis] if tape[k].name == tape[key].name]
            other = random.choice([k for k in twins if k != key] or [other])
        common = 0
        while common < min(len(key), len(other)) and key[~common] == other[~common]:
            common += 1
        cut = random.choice((common, random.randint(0, common)))
        to, source = key[: len(key) - cut], other[: len(other) - cut]
        swap = random.random() < 0.25
        for a, b in ((to, source), (source, to))[: 1 + swap]:
            for k, draw in tape.items():
                if k[: len(b)] == b:
                    target = a + k[len(b) :]
                    if target not in tape or (target in self.peers.get(draw.axis, ())):
                        changes[target] = draw.place

    def _small(self) -> list[tuple[Key, Scale, float]]:
        """The draws that are near an anchor and not on it, with log₁₀ of their distances."""
        return [
            (key, axis, size)
            for axis, keys in self.peers.items()
            if type(axis) is Scale and not axis.whole
            for key in keys
            if (size := axis.size(self.tape[key].place)) is not None and size < -0.5
        ]

    def _matched(self, axis: Scale, place: float) -> float:
        """A distance on the scale of another draw's, or of its square or its root."""
        if not (small := self._small()):
            return fresh(axis, self.random, _ANY)
        size = self.random.choice(small)[2] * self.random.choice((1, 1, 1, 2, 0.5))
        place = place if self.random.random() < 0.7 else axis.end(self.random)
        return axis.resized(place, size + self.random.gauss(0, 0.5))

    def _zoom(self, changes: Changes) -> None:
        """Multiply the small distances by one factor, or raise them to one power."""
        random = self.random
        step, share = random.gauss(0, 0.7), random.choice((1, 1, 0.6))
        shift, power = random.choice(((step, 1), (0, 2 ** (step / 2))))
        for key, axis, size in self._small():
            if random.random() < share:
                changes[key] = axis.resized(self.tape[key].place, size * power + shift)

    def _onward(self, earlier: Tape, changes: Changes) -> None:
        """Go on in the direction of the last few steps, as along a ridge."""
        stride = 2 ** self.random.uniform(-2, 1.5)
        for axis, keys in self.peers.items():
            for key in keys if type(axis) is not Steps else ():
                now = self.tape[key].place
                if key in earlier and 0 < abs(step := now - earlier[key].place) < 0.15:
                    changes[key] = min(max(now + stride * step, 0), 1)

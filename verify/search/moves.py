"""The changes that an exact climb makes to a tape."""

from collections import defaultdict
from collections.abc import Callable, Collection
from itertools import accumulate
from random import Random
from typing import Any

from verify.arithmetic.scales import Scale
from verify.search.symmetry import Symmetry, family, role
from verify.search.tape import Key, Places, Tape

_AT_ONCE = (1, 1, 1, 1, 2, 2, 3)


class Moves:
    """Proposals for the tapes of one climb. ``frozen`` draws keep their places."""

    def __init__(
        self,
        tape: Tape,
        frozen: Collection[Key],
        weight: Callable[[Any], float],
        random: Random,
        symmetry: Symmetry | None = None,
    ) -> None:
        self.draws, self.random = dict(tape), random
        self.classes = symmetry.classes(tape) if symmetry else {}
        roles: dict[Any, list[Key]] = defaultdict(list)
        self.peers: dict[Any, list[Key]] = defaultdict(list)
        for key, draw in tape.items():
            free = key not in frozen and self.classes.get(key, [key])[0] == key
            if free and (isinstance(draw.axis, Scale) or draw.axis.count > 1):
                roles[role(key, draw)].append(key)
                self.peers[family(draw)].append(key)
        self.roles, sizes = list(roles.values()), [(weight(k), len(x)) for k, x in roles.items()]
        self.chances = list(accumulate(w * n**0.6 for w, n in sizes))
        self.breadth = sum(w * n for w, n in sizes)
        """About how many draws matter."""

    def follows(self, tape: Tape) -> bool:
        """Take in the climb's next tape. Whether its draws are still much the same ones."""
        known = len(self.draws)
        self.draws.update(tape)
        return len(self.draws) == known < 1.3 * len(tape)

    def spread(self, changes: Places) -> Places:
        """The changes, for every draw that the symmetry ties to one of them."""
        return {k: place for key, place in changes.items() for k in self.classes.get(key, [key])}

    def propose(self, tape: Tape) -> Places:
        """One to three moves at once, without what would leave the tape as it is."""
        random, changes = self.random, dict[Key, float]()
        for keys in random.choices(self.roles, cum_weights=self.chances, k=random.choice(_AT_ONCE)):
            key, x = random.choice(keys), random.random()
            if x < 0.06:
                changes |= self._zoomed()
            elif x < 0.18:
                changes |= self._grafted(key)
            else:
                changes |= self._moved(self._company(key) if x < 0.45 else [key])
        for key, place in changes.items():
            if (draw := tape.get(key)) and draw.axis.value(place) != draw.value:
                return changes
        return {}

    def _peers(self, key: Key) -> list[Key]:
        return self.peers.get(family(self.draws[key])) or [key]

    def _moved(self, keys: list[Key]) -> Places:
        """By a step of any length, to an end, or anywhere."""
        random, draws, x = self.random, self.draws, self.random.random()
        smooth = type(axis := draws[keys[0]].axis) is Scale
        if x < (0.5 if smooth else 0.3):
            step = random.choice((-1, 1)) * 10 ** -random.triangular(0.3, 3.5, 0.7)
            return {key: draws[key].axis.nudged(draws[key].place, step) for key in keys}
        if smooth and x < 0.7:
            return dict.fromkeys(keys, axis.end(random))
        return dict.fromkeys(keys, axis.fresh(random, random.choice((0.0, 0.3, 0.5))))

    def _company(self, key: Key) -> list[Key]:
        """Draws that move with ``key``: its equals, or its row, its column or its twins."""
        random, peers = self.random, self._peers(key)
        if random.random() < 0.35:
            return [key, *(k for k in peers if self.draws[k].place == self.draws[key].place)]
        for n, part in enumerate(key):
            if random.random() < 0.55:
                peers = [k for k in peers if k[n : n + 1] == (part,)]
        return [key, *peers]

    def _grafted(self, key: Key) -> Places:
        """A copy of a like part: a draw, a row, a state, or a whole policy."""
        random, draws = self.random, self.draws
        other = random.choice(self._peers(key))
        common = 0
        while common < min(len(key), len(other)) and key[~common] == other[~common]:
            common += 1
        cut = random.choice((common, random.randint(0, common)))
        to, source = key[: len(key) - cut], other[: len(other) - cut]
        # Part of the way, since many bounds are tightest as two things draw together.
        way, changes = random.choice((1, 1, 0.9, 0.6)), {}
        for k, draw in draws.items():
            if k[: len(source)] == source:
                old = draws.get(target := to + k[len(source) :], draw)
                if old is draw or target in self.peers.get(family(draw), ()):
                    share = way if type(draw.axis) is Scale else 1
                    changes[target] = share * draw.place + (1 - share) * old.place
        return changes

    def _zoomed(self) -> Places:
        """Small distances from the anchors, multiplied by one factor."""
        step, share, changes = self.random.gauss(0, 0.7), self.random.choice((1, 1, 0.6)), {}
        for key in (key for keys in self.roles for key in keys if self.random.random() < share):
            axis, place, *_ = self.draws[key]
            if type(axis) is Scale and (size := axis.size(place) or 0) < -0.5:
                changes[key] = axis.resized(place, size + step)
        return changes

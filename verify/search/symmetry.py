"""Which draws of a tape are of one kind, and ways to hold them alike."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import Any

from verify.arithmetic.scales import Scale
from verify.search.tape import BOOLEAN, Draw, Key, Tape


def family(draw: Draw) -> Any:
    """What draws share if one's place makes sense for another, though their ranges differ."""
    axis = draw.axis
    return (axis.whole, len(axis.arms)) if type(axis) is Scale and not draw.name else axis


def role(key: Key, draw: Draw) -> Any:
    """What draws of one kind share, such as all the rewards of one MDP."""
    if not draw.name:
        return draw.site.calls, family(draw) if type(draw.value) is int else draw.axis
    return key[: -len(draw.name)], draw.axis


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

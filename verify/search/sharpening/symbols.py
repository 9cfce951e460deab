"""A symbol against which a constant is sharpened, and the draws that hold it at chosen values."""

import contextlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

from hypothesis.strategies import SearchStrategy

from verify.arithmetic import InputError
from verify.arithmetic.scales import Scale
from verify.claims.instances import quantities, symbol
from verify.claims.record import Instance
from verify.search.hypothesis_internals import drawing
from verify.search.tape import Key, Places, Rejected, Source, Style, Tape

_ROWS = 6
_SAMPLES = 80


@dataclass(frozen=True)
class Symbol:
    """A lone number of an instance, or a size. A ``complement`` is 1 less that number."""

    quantity: str
    complement: bool

    @staticmethod
    def of(text: str, instances: Sequence[Instance]) -> "Symbol":
        """Read ``1-gamma``, ``γ``, ``|S|``, ``T`` or ``len(x)``. A discount stands for 1 − γ."""
        name = symbol("".join(text.replace("−", "-").split()).strip("|"))
        name = "γ" if name in ("horizon", "1/(1-γ)", "(1-γ)") else name
        bare = name.removeprefix("1-")
        known = list(dict.fromkeys(k for x in instances for k in quantities(x)))
        for matches in (bare, f"len({bare})").__contains__, lambda k: k.endswith(f".{bare}"):
            if found := [k for k in known if matches(symbol(k))]:
                return Symbol(found[0], bare != name or bare.rpartition(".")[2] == "γ")
        raise InputError(
            f"the instances have no symbol {text!r}; they have {', '.join(known) or 'none'}"
        )

    @property
    def name(self) -> str:
        short = symbol(self.quantity.rpartition(".")[2])
        return f"1 − {short}" if self.complement else short

    @property
    def variable(self) -> str:
        """What the constant is fitted to: for 1 − γ, the horizon."""
        return f"1/({self.name})" if self.complement else self.name

    def value(self, instance: Instance) -> Fraction | None:
        x = quantities(instance).get(self.quantity)
        return None if x is None else Fraction(1 - x if self.complement else x)

    def rungs(self, values: set[Fraction | None]) -> list[Fraction]:
        """A few of these values, evenly spread in their logarithm."""
        known = sorted((x for x in values if x and x > 0), reverse=self.complement)
        if len(known) <= _ROWS + 2:
            return known
        low, high = min(known), max(known)
        decades = [
            Fraction(10) ** k for k in (range(-1, -7, -1) if self.complement else range(-4, 7))
        ]
        aims = [_log(x) for x in decades if low <= x <= high][:_ROWS]
        if len(aims) < 4:
            aims = [_log(low) + (_log(high) - _log(low)) * k / (_ROWS - 1) for k in range(_ROWS)]
        chosen = {min(known, key=lambda x, aim=aim: abs(_log(x) - aim)) for aim in aims}  # type: ignore[misc]
        return sorted(chosen, reverse=self.complement)

    def pins(self, strategy: SearchStrategy[Any], random: Random) -> dict[Fraction, Places]:
        """For each rung, places that hold the symbol at that value."""

        def drawn(old: Tape | None = None, changes: Places | None = None) -> tuple[Any, Tape]:
            source = Source(random, Style() if old else Style.random(random), old, changes)
            with contextlib.suppress(Rejected), drawing(strategy, source) as instance:
                return self.value(instance), source.tape
            return None, source.tape

        def controls(value: Fraction, tape: Tape) -> Places:
            """The draws that set the symbol. Those for one value mostly serve for the next."""
            places = {key: tape[key].place for key in known if key in tape}
            if not places or any(drawn(None, places)[0] not in (value, None) for _ in range(5)):
                known[:] = [
                    key
                    for key in tape
                    if any(drawn(tape, {key: x})[0] not in (value, None) for x in (0.02, 0.4, 0.98))
                ]
            return {key: tape[key].place for key in known if key in tape}

        known: list[Key] = []
        tapes = {x: tape for x, tape in (drawn() for _ in range(_SAMPLES)) if x is not None}
        # Round values are seldom drawn, and so are asked for.
        for value, tape in list(tapes.items())[:1]:
            for key in controls(value, tape):
                if type(axis := tape[key].axis) is Scale:
                    for x in (Fraction(10) ** k for k in range(-6, 7)):
                        tapes.update(
                            [drawn(tape, {key: axis.place(1 - x if self.complement else x)})]
                        )
        return {value: controls(value, tapes[value]) for value in self.rungs(set(tapes))}


def _log(x: Fraction) -> float:
    return math.log(x.numerator) - math.log(x.denominator)

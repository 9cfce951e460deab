"""A paper: what gives a set of claims their citations, their names and their equations."""

import re
import string
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any, Literal

from verify.arithmetic import InputError
from verify.claims.errata import names

_NUMBERED = re.compile(r"([a-z]+?)([A-Z]?\d+(?:_\d+)*[a-z]?)")
_MOST = 10_000


@dataclass(frozen=True)
class Unchecked:
    """A numbered equation that is a definition, or is left out for a stated reason."""

    number: str
    kind: Literal["definition", "left out"]
    note: str


def defines(number: str, what: str) -> Unchecked:
    """Equation ``number`` defines or assumes ``what``, and so asserts nothing."""
    return Unchecked(number, "definition", what)


def omits(number: str, reason: str) -> Unchecked:
    """No claim checks equation ``number``, for ``reason``."""
    return Unchecked(number, "left out", reason)


@dataclass(frozen=True)
class Paper:
    """Give one a name at the top level of a file of claims. It takes in each claim whose id begins
    with its own: ``Paper("smith", "Smith (2024)")`` cites ``smith.lemma2`` as its Lemma 2.
    """

    id: str
    citation: str = ""
    _: KW_ONLY
    title: str = ""
    """A short heading for tables and reports."""
    source: str = ""
    """A sentence or two for the head of a report: which copy was read, and what was not seen."""
    main: Sequence[str] = ()
    """The ids of its main theorems. Left empty, each that it calls a theorem is one."""
    equations: str = ""
    """Its numbered equations, such as ``"1-20 9a-c A.1-4"``, where (9) has three parts."""
    unchecked: Sequence[Unchecked] = field(default=(), compare=False, repr=False)
    """The equations that no claim checks. Loading adds each module's list ``UNCHECKED``."""
    names: Mapping[str, str] = field(default_factory=dict, hash=False)
    """What to call a part of an id whose spelling does not say: ``{"kl": "KL bound"}``."""
    effort: float = 1
    """A factor on each claim's ``effort``, for a paper with too many claims to search in full."""
    corpus: Path | None = None
    """The ``corpus`` of each claim that names none."""

    def __post_init__(self) -> None:
        if not isinstance(self.id, str) or not re.fullmatch(r"\w[\w-]*", self.id):
            raise InputError(f"{self.id!r} is not a paper's id: use the first word of its claims'")
        if not isinstance(self.equations, str):
            raise InputError(f'the equations of {self.id} are one text, such as "1-20 9a-c"')
        numbers(self.equations)
        main = tuple(id if self.has(id) else f"{self.id}.{id}" for id in names(self.main))
        self.__dict__.update(main=main, unchecked=tuple(self.unchecked))

    @property
    def heading(self) -> str:
        return self.title or self.citation or self.id

    def has(self, id: str) -> bool:
        return id.partition(".")[0] == self.id

    def name(self, id: str) -> str:
        """How the paper would call it: ``lemma8.ii`` is Lemma 8 (ii), and ``eq160`` is (160)."""
        text = ", ".join(map(self._word, _parts(id))).replace(", (", " (")
        return text[:1].upper() + text[1:]

    def cite(self, id: str) -> str:
        return ", ".join(filter(None, [self.citation or self.title, self.name(id)]))

    def numbers_statement(self, id: str) -> bool:
        """Whether the id lies under a numbered statement, and not under a numbered equation."""
        numbered = _NUMBERED.fullmatch(_parts(id)[0])
        return bool(numbered and numbered[1] != "eq")

    def is_main(self, id: str) -> bool:
        if self.main:
            return any(f"{id}.".startswith(f"{head}.") for head in self.main)
        return _parts(id)[0].startswith("theorem")

    def accounts(self, claims: Iterable[Any]) -> dict[str, list[Any]]:
        """For each equation, the claims that check it, or else the ``Unchecked`` that says why none
        does. Naming an equation without its letter accounts for all of its parts."""
        checked = [
            (number, claim)
            for claim in claims
            if self.has(claim.id) and not claim.is_repair
            for number in {*claim.equations, *re.findall(r"\.eq(\d+[a-z]?)\b", claim.id)}
        ]
        table = {}
        for number in numbers(self.equations):
            called = (number, number.rstrip(string.ascii_lowercase))
            found = [claim for name, claim in checked if name in called]
            table[number] = found or [x for x in self.unchecked if x.number in called]
        return table

    def _word(self, part: str) -> str:
        if part in self.names:
            return self.names[part]
        if numbered := _NUMBERED.fullmatch(part):
            kind, number = numbered[1], numbered[2].replace("_", ".")
            return f"({number})" if kind == "eq" else f"{kind} {number}"
        return f"({part})" if re.fullmatch("[ivx]+|[a-z]", part) else part.replace("_", " ")


def _parts(id: str) -> list[str]:
    return id.split(".")[1:] or [id]


def numbers(listed: str) -> list[str]:
    """The equations that a text lists: "8-10 9a-c A.1" gives 8, 9a, 9b, 9c, 10 and A.1."""
    parts: dict[str, list[str]] = {}
    for word in listed.replace(",", " ").replace("–", "-").split():
        if run := re.fullmatch(r"(.*?)(\d+)-(?:\1)?(\d+)", word):
            first, last = int(run[2]), int(run[3])
            if not 0 <= last - first < _MOST:
                raise InputError(f"{word!r} is no range of 1 to {_MOST} equations")
            for n in range(first, last + 1):
                parts.setdefault(f"{run[1]}{n}", [""])
        elif run := re.fullmatch(r"(.*\d)a-([b-z])", word):
            parts[run[1]] = list(string.ascii_lowercase.partition(run[2])[0] + run[2])
        elif re.fullmatch(r"[\w.]+", word):
            parts.setdefault(word, [""])
        else:
            raise InputError(f"{word!r} is no equation: write 7, 1-20, 9a-c or A.1-4")
    return [number + letter for number, letters in parts.items() for letter in letters]

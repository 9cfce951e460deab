"""CSV: one transition to a row, under our header or CRAAM's."""

import csv
import difflib
import io
import itertools
import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from verify.arithmetic import InputError
from verify.mdp.files.cells import NumberReader
from verify.mdp.files.outcomes import OUTCOME, Row, one_model
from verify.mdp.files.strays import is_set, meaning, plain, require_ended, unsupported
from verify.mdp.model import MDP
from verify.mdp.validation import Action, Note, assemble, checked_discount, within_limits

OURS = ("state", "action", "next_state", "probability", "reward")
CRAAM = ("idstatefrom", "idaction", "idstateto", "probability", "reward")
_TITLE_LINES = 100
_NAMED = 20


def read_table(data: bytes, gamma: Any, outcome: object, note: Note) -> MDP:
    from charset_normalizer import from_bytes

    within_limits(transitions=data.count(b"\n") - _TITLE_LINES)
    readings = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    # Bytes are seldom valid UTF-8 by chance, however odd a lone minus sign looks among digits.
    text = str(min(readings, key=lambda reading: reading.encoding != "utf_8", default=""))
    header, delimiter, skipped = _header(text)
    checked_discount(gamma)
    rows = list(_rows(text, header, delimiter, skipped, note))
    if not rows:
        raise InputError("there are no rows under the header")
    numbers = NumberReader(delimiter, ((cells[3], cells[4]) for _, cells in rows))
    rows = one_model(rows, None if outcome is None else _name(str(outcome)), numbers, note)

    states: dict[str, dict[str, Action]] = {cells[0]: {} for _, cells in rows}
    within_limits(states=(listed := len(states)))
    index = {state: s for s, state in enumerate(states)}
    for line, (state, name, target, probability, reward, *_) in rows:
        if target not in index:
            if header is OURS:
                raise _no_rows(line, target, list(states))
            s = index[target] = len(index)
            states[target] = {"stay": Action("stay", transitions=[(s, Fraction(1), 0)])}
        p = numbers.probability(probability, line)
        action = states[state].setdefault(name, Action(name, f"line {line}, "))
        action.transitions.append((index[target], p, numbers.reward(reward, line)))
    if terminal := [repr(state) for state in list(states)[listed:]]:
        more = f" and {len(terminal) - _NAMED} more" * (len(terminal) > _NAMED)
        names = ", ".join(terminal[:_NAMED]) + more
        note(f"these states have no rows of their own, and so are terminal, with value 0: {names}")
    actions = [list(choices.values()) for choices in states.values()]
    M = assemble(gamma, list(states), actions, None, None, note)
    for column, target in dict.fromkeys((cells[6], cells[2]) for _, cells in rows if cells[6]):
        require_ended(M, column, [index[target]])
    return M


def _header(text: str) -> tuple[tuple[str, ...], str, int]:
    """The kind of header, its delimiter, and the number of lines above it."""
    nearest: tuple[int, list[str]] = (0, list(OURS))
    lines = itertools.islice(io.StringIO(text, newline=None), _TITLE_LINES)
    for skipped, line in enumerate(lines):
        for delimiter, header in itertools.product(",;\t|", (OURS, CRAAM)):
            names = {plain(cell) for cell in line.split(delimiter)}
            missing = [name for name in header if plain(name) not in names]
            if not missing:
                return header, delimiter, skipped
            if len(missing) < len(nearest[1]):
                nearest = skipped + 1, missing
    if len(nearest[1]) < 4:
        raise InputError(f"line {nearest[0]}: the header lacks {', '.join(nearest[1])}")
    raise InputError(f"found no header; expected the columns {', '.join(OURS)}")


def _rows(
    text: str, header: tuple[str, ...], delimiter: str, skipped: int, note: Note
) -> Iterator[Row]:
    lines = itertools.islice(io.StringIO(text, newline=None), skipped, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        names = [plain(cell) for cell in next(reader)]
        header += (OUTCOME,) * (OUTCOME in names)
        for name in header:
            if (count := names.count(plain(name))) != 1:
                raise InputError(f"line {skipped + 1}: the column {name} appears {count} times")
        columns = [names.index(plain(name)) for name in header]
        others = {k: meaning(name) for k, name in enumerate(names) if name and k not in columns}
        for k, what in others.items():
            if what not in ("", "end", "gamma"):  # a table's discount is always given apart
                raise unsupported(names[k], what)
        if unknown := [repr(names[k]) for k, what in others.items() if what != "end"]:
            note(f"left out as unknown: {', '.join(unknown)}")
        endings = [k for k, what in others.items() if what == "end"]
        width = max(k for k, name in enumerate(names) if name) + 1
        for raw in reader:
            line, cells = (
                skipped + reader.line_num,
                [cell.strip(" \t\xa0\ufeff\x1a") for cell in raw],
            )
            comment = cells and cells[0].startswith("#") and not any(cells[1:])
            if not any(cells) or comment or (cells[0][:1].isalpha() and _repeats(cells, names)):
                continue
            if any(cells[width:]):
                raise InputError(
                    f"line {line} has more cells than the header; is a decimal comma unquoted?"
                )
            picked = [cells[k] if k < len(cells) else "" for k in columns]
            if "" in picked[:5]:
                cause = "the row is cut short" if len(cells) < width else "the cell is empty"
                raise InputError(f"line {line} has no {header[picked.index('')]}: {cause}")
            ends = next((names[k] for k in endings if is_set("".join(cells[k : k + 1]))), "")
            yield line, [*map(_name, picked[:3]), *picked[3:5], _name("".join(picked[5:])), ends]
    except csv.Error as error:
        raise InputError(f"line {skipped + reader.line_num}: {error}") from None


def _repeats(cells: list[str], names: list[str]) -> bool:
    """Whether a row is the header again, as it is in files that were joined."""
    return all(plain(cell) == name for cell, name in zip(cells, names))


def _name(cell: str) -> str:
    """A spreadsheet may write the state 3 as 3.0."""
    return unicodedata.normalize("NFC", re.sub(r"^(\d+)[.,]0+$", r"\1", cell))


def _no_rows(line: int, target: str, states: list[str]) -> InputError:
    nearest = difflib.get_close_matches(target, states, n=1)
    hint = f"did you mean {nearest[0]!r}? If not, " if nearest else "if it is terminal, "
    return InputError(
        f"line {line}: the next state {target!r} has no rows of its own; "
        f"{hint}give it a row that stays in place"
    )

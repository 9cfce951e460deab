"""CRAAM's column ``idoutcome``, under which one file holds several models of the same MDP."""

from collections import defaultdict

from verify.arithmetic import InputError
from verify.mdp.files.cells import NumberReader
from verify.mdp.validation import TOLERANCE, Note

OUTCOME = "idoutcome"

Row = tuple[int, list[str]]
"""A line number, and its state, action, next state, probability, reward, outcome (or ""), and
the column that says that the episode ends there (or "")."""


def one_model(rows: list[Row], outcome: str | None, numbers: NumberReader, note: Note) -> list[Row]:
    """The rows of the model called ``outcome``, or all of them if they make only one model."""
    names = list(dict.fromkeys(cells[5] for _, cells in rows))
    if outcome is None and len(names) == 1:
        return rows
    if names == [""]:
        raise InputError(f"an outcome was asked for, but no column {OUTCOME} names any")
    listed = ", ".join(map(repr, names[:8])) + (", …" if len(names) > 8 else "")
    pairs: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in rows:
        pairs[row[1][0], row[1][1]].append(row)
    if outcome is None:
        for group in pairs.values():
            total = sum(numbers.probability(cells[3], line) for line, cells in group)
            if total > 1 + TOLERANCE and len({cells[5] for _, cells in group}) > 1:
                raise InputError(
                    f"its column {OUTCOME} holds {len(names)} models ({listed}); "
                    "pick one with --outcome ID, or outcome= in Python"
                )
        return rows
    if outcome not in names:
        raise InputError(f"it has no outcome {outcome!r}; there are {listed}")
    shared = set()
    for (state, action), group in pairs.items():
        if outcome not in (own := {cells[5] for _, cells in group}):
            if len(own) > 1:
                raise InputError(
                    f"line {group[0][0]}: state {state!r}, action {action!r} has several "
                    f"outcomes, but not {outcome!r}"
                )
            shared.add((state, action))
    if shared:
        note(f"{len(shared)} action(s) have one outcome only, which stands in for {outcome!r}")
    return [row for row in rows if row[1][5] == outcome or (row[1][0], row[1][1]) in shared]

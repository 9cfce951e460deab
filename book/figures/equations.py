"""The tables that account for every numbered equation."""

from verify.claims import Claim
from verify.papers.equations import accounts


def pg():
    return _table("pg")


def reps():
    return _table("reps")


def _table(paper):
    rows = ["| Equation | Account |", "|---|---|"]
    for number, entries in accounts(paper).items():
        rows.append(f"| ({number}) | {'; '.join(dict.fromkeys(map(_account, entries)))} |")
    return "\n".join(rows)


def _account(entry):
    if isinstance(entry, Claim):
        return f"{{verdict}}`{entry.id}`"
    note = " ".join(entry.note.split()).replace("|", r"\|").replace("*", r"\*")
    return f"*{entry.kind.capitalize()}:* {note}"

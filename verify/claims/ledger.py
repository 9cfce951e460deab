"""The ledger: verdicts and headline figures on file, so that CI can tell when one moves."""

import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

from verify.arithmetic import InputError
from verify.claims.record import Claim
from verify.claims.results import Result
from verify.claims.selection import order

FORMAT = 1
BUILT_IN = "papers"
"""The source of the claims that ship with the package. Any other source is a file."""

Entry = dict[str, Any]
_FIELDS: dict[str, Any] = {
    "source": str,
    "statement": str,
    "hypotheses": list,
    "verdict": str,
    "evidence": str,
    "slack": str | None,
    "witness": dict | None,
    "figures": dict,
}


def wording(claim: Claim) -> Entry:
    """The part of an entry that comes from the claim itself."""
    return {"statement": " ".join(claim.text.split()), "hypotheses": list(claim.hypotheses)}


@dataclass
class Differences:
    """``failures`` fail a run. ``notes`` do not: slack and witnesses move with the seed."""

    failures: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Ledger:
    """A ledger file. Opening it checks all that can be checked before a long run starts."""

    def __init__(self, path: Path, *, update: bool, mdp: str | None = None) -> None:
        self.path, self.update, self.mdp = path, update, mdp
        self._target = path.resolve()
        if update and not os.access(self._target.parent, os.W_OK):
            raise InputError(f"{path}: its folder does not exist, or cannot be written to")
        self._read()

    def entry(self, source: str, words: Entry, result: Result) -> Entry:
        """What is recorded of one claim. A file is named relative to the ledger."""
        return {
            "source": source if source == BUILT_IN else self._relative(source),
            **words,
            "verdict": str(result.verdict),
            "evidence": result.evidence,
            "slack": result.slack and str(result.slack),
            "witness": result.witness and result.witness.instance,
            "figures": dict(sorted(result.figures.items())),
        }

    def settle(
        self, entries: Mapping[str, Entry], selected: Callable[[str, str], bool]
    ) -> Differences:
        """Compare a run with the file, and with ``update`` write it.

        ``selected(id, source)`` says whether the run should have met a recorded claim. Those that
        it should not have are left alone.
        """
        recorded = self._read()
        differences = Differences()
        kept = {}
        for id in sorted({*recorded, *entries}, key=order):
            if id not in recorded:
                differences.failures.append(f"{id}: is not in the ledger")
            elif id in entries:
                differences.failures += (f"{id}: {x}" for x in _moved(recorded[id], entries[id]))
                differences.notes += (f"{id}: {x}" for x in _drifted(recorded[id], entries[id]))
            elif selected(id, self._absolute(recorded[id]["source"])):
                differences.failures.append(f"{id}: is in the ledger, but the claim is missing")
                continue
            kept[id] = entries.get(id) or recorded[id]
        if self.update:
            self._write(kept)
        return differences

    def _relative(self, source: str) -> str:
        return Path(os.path.relpath(Path(source).resolve(), self._target.parent)).as_posix()

    def _absolute(self, source: str) -> str:
        return source if source == BUILT_IN else str((self._target.parent / source).resolve())

    def _read(self) -> dict[str, Entry]:
        try:
            document = json.loads(self.path.read_bytes())
        except FileNotFoundError:
            if self.update:
                return {}
            raise InputError(f"{self.path}: no such ledger; create it with an update") from None
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}") from None
        except (ValueError, RecursionError) as error:
            raise self._damaged(str(error)) from None
        version = document.get("format") if isinstance(document, dict) else None
        if type(version) is int and version > FORMAT:
            raise InputError(
                f"{self.path}: the ledger has format {version}, and this release reads up to "
                f"{FORMAT}; upgrade verify-lemmas"
            )
        if version != FORMAT or not isinstance(document.get("claims"), dict):
            raise self._damaged("it has no format or no claims")
        for id, entry in document["claims"].items():
            if not _sound(entry):
                raise self._damaged(f"the entry of {id!r} is malformed")
        if document.get("mdp") != self.mdp:
            was, now = (name or "generated instances" for name in (document.get("mdp"), self.mdp))
            raise InputError(f"{self.path}: the ledger is about {was}, not {now}; use another file")
        return document["claims"]

    def _damaged(self, cause: str) -> InputError:
        return InputError(f"{self.path}: not a sound ledger ({cause}); it was left untouched")

    def _write(self, entries: Mapping[str, Entry]) -> None:
        document = {"format": FORMAT, "mdp": self.mdp, "claims": entries}
        draft = self._target.with_name(f".{self._target.name}.{os.getpid()}.tmp")
        try:
            with draft.open("w", encoding="utf-8", newline="\n") as file:
                file.write(_laid_out(document, 3) + "\n")
                file.flush()
                os.fsync(file.fileno())
            if self._target.exists():
                shutil.copymode(self._target, draft)
            draft.replace(self._target)
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}; the old ledger stands") from None
        finally:
            draft.unlink(missing_ok=True)


def _laid_out(data: Any, depth: int, indent: str = "") -> str:
    """JSON with one line to each field of a claim, so that a diff names the field that moved."""
    if depth == 0 or not isinstance(data, dict) or not data:
        return json.dumps(data, ensure_ascii=False)
    inner = indent + "  "
    lines = (
        f"{inner}{_laid_out(key, 0)}: {_laid_out(value, depth - 1 + (key == 'figures'), inner)}"
        for key, value in data.items()
    )
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def _sound(entry: Any) -> bool:
    try:
        return all(isinstance(entry[name], kind) for name, kind in _FIELDS.items()) and all(
            Decimal(figure[part]).is_finite()
            for figure in entry["figures"].values()
            for part in ("value", "error")
        )
    except (KeyError, TypeError, ValueError, InvalidOperation):
        return False


def _moved(old: Entry, new: Entry) -> Iterator[str]:
    for name in "verdict", "evidence":
        if old[name] != new[name]:
            yield f"its {name} was {old[name]} and is now {new[name]}"
    for name in "statement", "hypotheses":
        if old[name] != new[name]:
            yield f"its {name} changed\n    was: {old[name]}\n    now: {new[name]}"
    for name in sorted({*old["figures"], *new["figures"]}):
        was, now = old["figures"].get(name), new["figures"].get(name)
        if not was or not now:
            yield f"the figure {name} is {'new' if now else 'gone'}"
        elif abs(Decimal(was["value"]) - Decimal(now["value"])) > sum(
            Decimal(figure["error"]) for figure in (was, now)
        ):
            shown = (f"{figure['value']} ± {figure['error']}" for figure in (was, now))
            yield "the figure {} moved from {} to {}".format(name, *shown)


def _drifted(old: Entry, new: Entry) -> Iterator[str]:
    if old["verdict"] == new["verdict"]:
        if old["slack"] != new["slack"]:
            yield f"its slack was {old['slack']} and is now {new['slack']}"
        if old["witness"] != new["witness"]:
            yield "its witness changed"

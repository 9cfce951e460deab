"""The ledger: what each claim says and how it fared, on file, so that CI can tell what moves."""

import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from verify.arithmetic import InputError
from verify.claims.ids import order
from verify.claims.ledger.changes import Differences, compare, is_finite
from verify.claims.ledger.fingerprint import Entry
from verify.claims.locking import updating
from verify.claims.results import Result

FORMAT = 3
BUILT_IN = "papers"
"""The source of the claims that ship with the package. Any other source is a file."""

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
_SINCE_FORMAT_2: dict[str, Any] = {"fingerprint": dict, "has_proof": bool, "premises": list | None}
_SINCE_FORMAT_3: dict[str, Any] = {
    "effort": int | float,
    "paper_effort": int | float | None,
    "cost": int,
    "assumed": dict,
}
"""An entry that was written in an earlier format lacks these until it is updated."""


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
        assumed = words["assumed"]
        return {
            "source": source if source == BUILT_IN else self._relative(source),
            **words,
            "assumed": {name: assumed[name] for name in result.premises or () if name in assumed},
            "verdict": str(result.verdict),
            "evidence": result.evidence,
            "premises": None if result.premises is None else list(result.premises),
            "slack": result.slack and str(result.main_slack or result.slack),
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
        if not self.update:
            return self._compare(entries, selected)[0]
        for id, entry in entries.items():
            for name, figure in entry["figures"].items():
                if not is_finite(figure):
                    cause = f"the figure {name} of {id} is not a finite number"
                    raise InputError(f"{self.path}: {cause}; the old ledger stands")
        try:
            # Two updates at once would each write back what the other had not yet added.
            with updating(self._target) as write:
                differences, kept = self._compare(entries, selected)
                write(_laid_out({"format": FORMAT, "mdp": self.mdp, "claims": kept}, 3))
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}; the old ledger stands") from None
        return differences

    def _compare(
        self, entries: Mapping[str, Entry], selected: Callable[[str, str], bool]
    ) -> tuple[Differences, dict[str, Entry]]:
        recorded = self._read()
        differences = Differences()
        kept = {}
        for id in sorted({*recorded, *entries}, key=order):
            if id not in recorded:
                differences.failures.append(f"{id}: is not in the ledger")
            elif id in entries:
                compare(id, recorded[id], entries[id], differences)
            elif selected(id, self._absolute(recorded[id]["source"])):
                differences.failures.append(f"{id}: is in the ledger, but the claim is missing")
                continue
            kept[id] = {k: x for k, x in (entries.get(id) or recorded[id]).items() if k != "aside"}
        return differences, kept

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
        if version not in range(1, FORMAT + 1) or not isinstance(document.get("claims"), dict):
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
        later = _SINCE_FORMAT_2 if "fingerprint" in entry else {}
        later = later | _SINCE_FORMAT_3 if "effort" in entry else later
        return all(isinstance(entry[k], kind) for k, kind in (_FIELDS | later).items()) and all(
            is_finite(figure) or figure["value"] == "nan" or figure["error"] in ("nan", "+inf")
            for figure in entry["figures"].values()
        )
    except (KeyError, TypeError):
        return False

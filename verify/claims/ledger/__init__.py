"""The ledger: what each claim says and how it fared, on file, so that CI can tell what moves."""

import contextlib
import json
import os
import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from flint import arb

from verify.arithmetic import InputError, precision
from verify.claims.evaluation import explain
from verify.claims.ids import order
from verify.claims.ledger.fingerprint import PARTS, Fingerprints
from verify.claims.locking import locked
from verify.claims.record import Claim
from verify.claims.results import Result

FORMAT = 2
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
_SINCE_FORMAT_2: dict[str, Any] = {"fingerprint": dict, "has_proof": bool, "premises": list | None}
"""An entry that was written in format 1 lacks these until it is updated."""

_FINITE = re.compile(r"[-+]?\d+\.?\d*([eE][-+]?\d+)?")
_WIDER = 2
"""An error may grow by this factor, since an estimate of it varies from machine to machine."""


def wording(claim: Claim) -> Entry:
    """What a claim says in words."""
    return {"statement": " ".join(claim.text.split()), "hypotheses": list(claim.hypotheses)}


def described(claim: Claim, fingerprints: Fingerprints) -> Entry:
    """The part of an entry that comes from the claim itself. Take it before any check has run."""
    try:
        code = {"fingerprint": fingerprints.of(claim), "has_proof": bool(claim.proof)}
        return wording(claim) | code
    except Exception as error:
        raise InputError(f"{claim.id} cannot be recorded: {explain(error, claim)}") from None


@dataclass
class Differences:
    """``failures`` fail a run. ``notes`` do not: slack and witnesses move with the seed."""

    failures: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unwatched: list[str] = field(default_factory=list)
    """The ids whose entries have no fingerprint, so that only their words were compared."""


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
                if not _is_finite(figure):
                    cause = f"the figure {name} of {id} is not a finite number"
                    raise InputError(f"{self.path}: {cause}; the old ledger stands")
        with self._locked():
            differences, kept = self._compare(entries, selected)
            self._write(kept)
        return differences

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        """Two updates at once would each write back what the other had not yet added."""
        try:
            with locked(self._target):
                yield
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}; the old ledger stands") from None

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
                differences.failures += (f"{id}: {x}" for x in _moved(recorded[id], entries[id]))
                differences.notes += (f"{id}: {x}" for x in _drifted(recorded[id], entries[id]))
                differences.unwatched += [id] * ("fingerprint" not in recorded[id])
            elif selected(id, self._absolute(recorded[id]["source"])):
                differences.failures.append(f"{id}: is in the ledger, but the claim is missing")
                continue
            kept[id] = entries.get(id) or recorded[id]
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
        if version not in (1, FORMAT) or not isinstance(document.get("claims"), dict):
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
        later = {name: kind for name, kind in _SINCE_FORMAT_2.items() if name in entry}
        return all(isinstance(entry[k], kind) for k, kind in (_FIELDS | later).items()) and all(
            _is_finite(figure) or figure["value"] == "nan" or figure["error"] in ("nan", "+inf")
            for figure in entry["figures"].values()
        )
    except (KeyError, TypeError):
        return False


def _is_finite(figure: Mapping[str, str]) -> bool:
    return all(_FINITE.fullmatch(figure[part]) for part in ("value", "error"))


def _was_overstated(old: Entry, new: Entry) -> bool:
    """In format 1, ``proved`` was also said of a proof that reaches only part of a statement."""
    verdicts = old["verdict"], new["verdict"]
    return "has_proof" not in old and verdicts == ("proved", "holds") and new["has_proof"]


def _moved(old: Entry, new: Entry) -> Iterator[str]:
    for name in () if _was_overstated(old, new) else ("verdict", "evidence"):
        if old[name] != new[name]:
            yield f"its {name} was {old[name]} and is now {new[name]}"
    if old.get("has_proof") and not new["has_proof"]:
        yield "its proof is gone"
    for name in "statement", "hypotheses", "premises":
        if name in old and old[name] != new[name]:
            yield f"its {name} changed\n    was: {old[name]}\n    now: {new[name]}"
    for part, change in PARTS.items() if "fingerprint" in old else ():
        was, now = old["fingerprint"].get(part), new["fingerprint"].get(part)
        if was != now:
            yield change if was and now else f"its {part} is {'new' if now else 'gone'}"
    for name in sorted({*old["figures"], *new["figures"]}):
        if how := _figure_change(old["figures"].get(name), new["figures"].get(name)):
            yield f"the figure {name} {how}"


def _figure_change(was: Mapping[str, str] | None, now: Mapping[str, str] | None) -> str | None:
    if now and not _is_finite(now):
        return "is not a finite number"
    if not was or not now or not _is_finite(was):
        return "is new" if now else "is gone"
    shown = "from {value} ± {error}".format(**was) + " to {value} ± {error}".format(**now)
    # Unlike a Decimal, an enclosure has no largest exponent.
    with precision(40):
        (x, dx), (y, dy) = ((arb(f["value"]), arb(f["error"])) for f in (was, now))
        if abs(x - y) > dx + dy:
            return f"moved {shown}"
        return f"widened {shown}" if dy > _WIDER * dx else None


def _drifted(old: Entry, new: Entry) -> Iterator[str]:
    if _was_overstated(old, new):
        yield "it was recorded as proved, but its proof reaches only part of it, so it holds"
    if old["verdict"] == new["verdict"]:
        if old["slack"] != new["slack"]:
            yield f"its slack was {old['slack']} and is now {new['slack']}"
        if old["witness"] != new["witness"]:
            yield "its witness changed"

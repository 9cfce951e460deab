"""``verify check --smt DIR``: each goal of a proof as SMT-LIB, for another solver to re-check."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from verify.arithmetic import InputError
from verify.claims import Claim
from verify.claims.evaluation import explain


def prepare(folder: Path) -> None:
    """Make the folder, so that a bad path is refused before a long run."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from None


def write_goals(folder: Path, claims: Iterable[Claim]) -> bool:
    """Write ``ID.NAME.smt2`` for each goal. Gives whether every proof yielded all of its goals."""
    files: dict[str, str] = {}
    taken: set[str] = set()
    complete = True
    for claim in claims:
        try:
            for name, text in getattr(claim.proof, "goals", tuple)():
                files[_unused(claim.id, str(name), taken)] = text
        except Exception as error:
            print(f"verify: the goals of {claim.id}: {explain(error, claim)}", file=sys.stderr)
            complete = False
    try:
        for stem, text in files.items():
            (folder / f"{stem}.smt2").write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None
    print(f"Wrote {len(files)} goal{'s' * (len(files) != 1)} to {folder}.", file=sys.stderr)
    return complete


def _unused(id: str, name: str, taken: set[str]) -> str:
    """A file's stem that differs from all before it, also where a file system ignores case."""
    stem = first = f"{id}." + (re.sub(r"[^\w.-]+", "_", name).strip("_.")[:60] or "goal")
    count = 1
    while stem.casefold() in taken:
        count += 1
        stem = f"{first}-{count}"
    taken.add(stem.casefold())
    return stem

"""``verify export``."""

import argparse
import sys
from pathlib import Path
from typing import Any

from verify.arithmetic import InputError
from verify.cli import targets, terminal
from verify.cli.arguments import add_targets
from verify.coq import folder, sources
from verify.coq.project import Project, project

FORMAT = 1


def configure(parser: argparse.ArgumentParser) -> None:
    add_targets(parser)
    add = parser.add_argument
    add("--coq", type=Path, metavar="DIR", required=True, help="where the Coq project is written")
    add("--library", action="store_true", help="export the lemmas of the library and the theories")


def run(args: argparse.Namespace) -> int:
    if not args.targets and not args.library:
        raise InputError("name what to export: ids, a .py file, or --library")
    claims = targets.Targets.of(args.targets).chosen() if args.targets else []
    found = {claim.id: sources.of_claim(claim) for claim in claims}
    skipped = [id for id, source in found.items() if not source]
    chosen = [*filter(None, found.values()), *(sources.of_library() if args.library else ())]
    if not chosen:
        raise InputError(f"{_some(skipped)}: only a formula with a proof can be exported")
    folder.prepare(args.coq)
    try:
        with terminal.progress("theorems", len(chosen)) as advance:
            exported = project(chosen, advance)
    except sources.ProofFails as error:
        print(f"verify: {error}", file=sys.stderr)
        return 1
    folder.write(args.coq, exported.files)
    if args.json:
        terminal.print_json(_document(exported, skipped))
    else:
        print(_account(exported, skipped, args.coq))
    return 0


def _some(ids: list[str]) -> str:
    return ", ".join(ids[:3]) + f" and {len(ids) - 3} more" * (len(ids) > 3) or "no claim"


def _document(exported: Project, skipped: list[str]) -> dict[str, Any]:
    theorems = exported.theorems
    return {
        "format": FORMAT,
        "theorems": [x.id for x in theorems],
        "names": {x.id: x.name for x in theorems},
        "unchecked": [
            {
                "name": given.name,
                "kind": given.kind,
                "source": given.label,
                "statement": given.statement,
                "theorems": [x.id for x in theorems if given in x.unchecked],
            }
            for given in dict.fromkeys(given for x in theorems for given in x.unchecked)
        ],
        "skipped": skipped,
    }


def _account(exported: Project, skipped: list[str], place: Path) -> str:
    lines = [
        f"{x.id} takes as given: {', '.join(given.name for given in x.unchecked)}"
        for x in exported.theorems
        if x.unchecked
    ]
    count = len(exported.theorems)
    lines.append(
        f"Wrote {count} theorem{'s' * (count != 1)} to {place}, "
        f"{count - len(lines)} with nothing unchecked."
    )
    if skipped:
        lines.append(f"Skipped, for lack of a formula with a proof: {_some(skipped)}.")
    lines.append("To check them, run there: coq_makefile -f _CoqProject -o Makefile && make -j2")
    return "\n".join(lines)

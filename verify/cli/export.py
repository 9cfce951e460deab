"""``verify export``."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from verify.arithmetic import InputError
from verify.cli.targets import Targets
from verify.cli.terminal import add_targets, answer, note, progress
from verify.coq import folder, sources
from verify.coq.project import Project, project
from verify.report.document import counted, some


def configure(parser: argparse.ArgumentParser) -> None:
    add_targets(parser)
    add = parser.add_argument
    add("--coq", type=Path, metavar="DIR", required=True, help="where the Coq project is written")
    add("--library", action="store_true", help="export the lemmas of the library and the theories")


def run(args: argparse.Namespace) -> int:
    if not args.targets and not args.library:
        raise InputError("name what to export: ids, a .py file, or --library")
    claims = Targets(args.targets).chosen() if args.targets else []
    found = {claim.id: sources.of_claim(claim) for claim in claims}
    skipped = [id for id, source in found.items() if not source]
    chosen = [*filter(None, found.values()), *(sources.of_library() if args.library else ())]
    if not chosen:
        raise InputError(f"{some(skipped)}: only a formula with a proof can be exported")
    folder.prepare(args.coq)
    try:
        with progress("theorems", len(chosen)) as advance:
            exported = project(chosen, advance)
    except sources.ProofFails as error:
        note(str(error))
        return 1
    folder.write(args.coq, exported.files)
    answer(args, _document(exported, skipped), _account(exported, skipped, args.coq))
    return 0


def _document(exported: Project, skipped: list[str]) -> dict[str, Any]:
    theorems = exported.theorems
    return {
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


def _account(exported: Project, skipped: list[str], place: Path) -> Iterator[str]:
    count, relying = len(exported.theorems), [x for x in exported.theorems if x.unchecked]
    for x in relying:
        yield f"{x.id} takes as given: {', '.join(given.name for given in x.unchecked)}"
    whole = count - len(relying)
    yield f"Wrote {counted(count, 'theorem')} to {place}, {whole} with nothing unchecked."
    if skipped:
        yield f"Skipped, for lack of a formula with a proof: {some(skipped)}."
    yield "To check them, run there: coq_makefile -f _CoqProject -o Makefile && make -j2"

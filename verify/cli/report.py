"""``verify report``."""

import argparse
import hashlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from verify.arithmetic import InputError
from verify.claims.ids import beneath
from verify.cli.targets import Targets
from verify.cli.terminal import add_targets, answer
from verify.report import options
from verify.report.findings import findings, unsettled
from verify.report.referee import FORMATS, report
from verify.report.scripts.writing import Script, scripts
from verify.search.checking import check
from verify.search.workers import all_shards

_SEAL = "# verify replaces this file only while the text above has the digest "


def configure(parser: argparse.ArgumentParser) -> None:
    add_targets(parser)
    add = parser.add_argument
    add("--format", choices=list(FORMATS), default="text", help="the form of the report (text)")
    add("--scripts", type=Path, metavar="DIR", help="write a script for each grave finding here")
    options.add_budget_flags(add)
    add("--jobs", type=options.integer(1, 1024), metavar="N", help="processes (one to a core)")


def run(args: argparse.Namespace) -> int:
    selection, budget = Targets(args.targets), options.budget_of(args)
    chosen = {claim.id for claim in selection.chosen()}
    claims = {
        id: claim
        for id, claim in selection.everything.items()
        if id in chosen or any(beneath(claim.step_of, head) for head in selection.heads)
    }
    if args.scripts:
        args.scripts.mkdir(parents=True, exist_ok=True)  # a bad path is refused before a long run
    if selection.files:
        work = all_shards([*claims.values()], budget)
        ran, interrupted = selection.check(work, budget, args.jobs)
        if interrupted:
            raise KeyboardInterrupt
    else:  # Our papers have been checked, so only their errata are replayed.
        ran = [check(replace(x, figures=None), budget) for x in claims.values() if x.erratum]
    results = {result.id: result for result in ran}
    found = findings(claims, results)
    written = scripts(found, budget) if args.scripts else {}
    _write({args.scripts / x.name: x.source for x in written.values() if x.name})
    if args.json:
        records = [
            {"title": x.title, "severity": x.severity, "claims": x.claims}
            | {"script": written.get(x.anchor, Script()).name}
            for x in found
        ]
        answer(args, {"findings": records, "unsettled": [r.id for r in unsettled(ran)]})
    else:
        print(report(claims, results, args.format, written, selection.everything), end="")
    return int(not all(result.as_recorded for result in ran))


def _write(files: Mapping[Path, str]) -> None:
    """Write the scripts. A file of the same name is replaced only if it is an unedited script."""
    if edited := [str(path) for path, source in files.items() if _is_edited(path, source)]:
        raise InputError(
            f"{', '.join(edited)}: edited, or no script of ours, so nothing was written; "
            "move it away, or choose another DIR"
        )
    for path, source in files.items():
        path.write_text(_sealed(source), encoding="utf-8", newline="\n")


def _sealed(source: str) -> str:
    return f"{source}{_SEAL}{hashlib.sha256(source.encode()).hexdigest()[:16]}\n"


def _is_edited(path: Path, source: str) -> bool:
    """Whether a file holds anything but this script, or an earlier one as it was written."""
    if not path.exists():
        return False
    text = path.read_text(encoding="utf-8", errors="replace")
    return text not in (source, _sealed(text.rpartition(_SEAL)[0]))

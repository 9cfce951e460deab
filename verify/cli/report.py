"""``verify report``."""

import argparse
import hashlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from verify.arithmetic import InputError
from verify.claims import Budget, Claim, Result
from verify.claims.ids import beneath
from verify.claims.results import FORMAT
from verify.cli import targets, terminal
from verify.cli.arguments import add_targets
from verify.report import options
from verify.report.document import FORMATS
from verify.report.findings import findings
from verify.report.referee import report
from verify.report.scripts import Script, scripts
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
    selection = targets.Targets.of(args.targets)
    everything, chosen = selection.everything(), {claim.id for claim in selection.chosen()}
    claims = {
        id: claim
        for id, claim in everything.items()
        if id in chosen or any(beneath(claim.step_of, head) for head in selection.heads)
    }
    if args.scripts:
        _write(args.scripts, {})
    budget = options.budget_of(args)
    results = _results(selection, claims, budget, args.jobs)
    found = findings(claims, results)
    written = scripts(found, budget) if args.scripts else {}
    if args.scripts:
        _write(args.scripts, written)
    if args.json:
        records = [
            {
                "title": finding.title,
                "severity": finding.severity,
                "claims": list(finding.claims),
                "script": written.get(finding.anchor, Script()).name,
            }
            for finding in found
        ]
        unsettled = [
            id for id, r in results.items() if not r.as_recorded and r.verdict != "refuted"
        ]
        terminal.print_json({"format": FORMAT, "findings": records, "unsettled": unsettled})
    else:
        print(report(claims, results, args.format, written, everything), end="")
    return int(not all(result.as_recorded for result in results.values()))


def _results(
    selection: targets.Targets, claims: Mapping[str, Claim], budget: Budget, jobs: int | None
) -> dict[str, Result]:
    """A user's claims are all checked. The papers' have been, so only their errata are replayed."""
    if not selection.files:
        errata = (replace(claim, figures=None) for claim in claims.values() if claim.erratum)
        return {claim.id: check(claim, budget) for claim in errata}
    results, interrupted = selection.check(all_shards([*claims.values()], budget), budget, jobs)
    if interrupted:
        raise KeyboardInterrupt
    return {result.id: result for result in results}


def _write(folder: Path, written: Mapping[str, Script]) -> None:
    """Write the scripts. A file of the same name is replaced only if it is an unedited script."""
    files = {folder / script.name: script.source for script in written.values() if script.name}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        edited = [str(path) for path, source in files.items() if _is_edited(path, source)]
        if edited:
            raise InputError(
                f"{', '.join(edited)}: edited, or no script of ours, so nothing was written; "
                "move it away, or choose another DIR"
            )
        for path, source in files.items():
            path.write_text(_sealed(source), encoding="utf-8", newline="\n")
    except OSError as error:
        raise InputError(f"cannot write scripts to {folder}: {error.strerror}") from None


def _sealed(source: str) -> str:
    return f"{source}{_SEAL}{hashlib.sha256(source.encode()).hexdigest()[:16]}\n"


def _is_edited(path: Path, source: str) -> bool:
    """Whether a file holds anything but this script, or an earlier one as it was written."""
    if not path.exists():
        return False
    text = path.read_text(encoding="utf-8", errors="replace")
    return text not in (source, _sealed(text.rpartition(_SEAL)[0]))

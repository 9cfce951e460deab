"""``verify list``."""

import argparse
import contextlib
import hashlib
import importlib.util
import os
from collections.abc import Sequence
from pathlib import Path

from verify.cli import terminal
from verify.cli.arguments import add_targets

configure = add_targets


def run(args: argparse.Namespace) -> int:
    if not args.json:
        print(_table(args.targets) if args.targets else _both_papers())
        return 0
    from verify.claims.results import FORMAT
    from verify.cli.targets import Targets
    from verify.report.claims import summary

    claims = Targets.of(args.targets).chosen()
    terminal.print_json({"format": FORMAT, "claims": [summary(claim) for claim in claims]})
    return 0


def _table(words: Sequence[str]) -> str:
    from verify.cli.targets import Targets

    claims = Targets.of(words).chosen()
    width = max(len(claim.id) for claim in claims)
    marks = ("erratum" if claim.erratum else "step" if claim.step_of else "" for claim in claims)
    rows = (f"{x.id:{width}}  {mark:7}  {x.title}".rstrip() for x, mark in zip(claims, marks))
    return "\n".join(rows)


def _both_papers() -> str:
    """Loading them is slow, so the table is kept with the bytecode until a source changes."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    stamps = repr(
        [(str(path), (stat := path.stat()).st_mtime_ns, stat.st_size) for path in sources]
    )
    digest = hashlib.sha256(stamps.encode()).hexdigest()
    kept = Path(importlib.util.cache_from_source(__file__)).with_suffix(".txt")
    with contextlib.suppress(OSError):
        stamp, _, table = kept.read_text("utf-8").partition("\n")
        if stamp == digest:
            return table
    table = _table([])
    with contextlib.suppress(OSError):  # the package may be read-only
        kept.parent.mkdir(exist_ok=True)
        (draft := kept.with_suffix(f".{os.getpid()}")).write_text(f"{digest}\n{table}", "utf-8")
        draft.replace(kept)
    return table

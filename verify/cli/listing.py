"""``verify list``."""

import argparse
import contextlib
import hashlib
import importlib.util
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from verify.cli.terminal import add_targets, answer

configure = add_targets


def run(args: argparse.Namespace) -> None:
    if args.json:
        from verify.report.claims import summary

        answer(args, {"claims": [*map(summary, _chosen(args.targets))]})
    else:
        print(_table(args.targets) if args.targets else _both_papers())


def _chosen(words: Sequence[str]) -> list[Any]:
    from verify.cli.targets import Targets

    return Targets(words).chosen()


def _table(words: Sequence[str]) -> str:
    claims = _chosen(words)
    width = max(len(claim.id) for claim in claims)
    marks = ("erratum" if claim.erratum else "step" if claim.step_of else "" for claim in claims)
    rows = (f"{x.id:{width}}  {mark:7}  {x.title}".rstrip() for x, mark in zip(claims, marks))
    return "\n".join(rows)


def _both_papers() -> str:
    """Loading them is slow, so the table is kept with the bytecode until a source changes."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    stamps = [(str(path), (stat := path.stat()).st_mtime_ns, stat.st_size) for path in sources]
    digest = hashlib.sha256(repr(stamps).encode()).hexdigest()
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

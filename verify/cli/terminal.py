"""What the subcommands share: their targets, output on stdout and progress on stderr."""

import argparse
import contextlib
import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

FORMAT = 1


def add_targets(parser: argparse.ArgumentParser, nargs: str = "*") -> None:
    text = "an id, which selects itself and all beneath it; or a .py file of your own claims"
    parser.add_argument("targets", nargs=nargs, metavar="ID", help=text)


def answer(args: argparse.Namespace, document: dict[str, Any], lines: Iterable[str] = ()) -> None:
    """Print the document if JSON is asked for, and otherwise the lines."""
    print(json.dumps({"format": FORMAT} | document, indent=2) if args.json else "\n".join(lines))


def note(text: str) -> None:
    print(f"verify: {text}", file=sys.stderr)


@contextlib.contextmanager
def progress(what: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the count so far. It draws a bar, or prints every 5 s."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
            task = bar.add_task(what, total=total)
            yield _at_most_every(0.1, lambda done: bar.update(task, completed=done, refresh=True))
    else:
        whole = f"/{total}" if total else ""
        yield _at_most_every(5, lambda done: print(f"{what}: {done}{whole}", file=sys.stderr))


def _at_most_every(seconds: float, show: Callable[[int], None]) -> Callable[[int], None]:
    last = time.monotonic()

    def update(done: int) -> None:
        nonlocal last
        if time.monotonic() - last >= seconds:
            last = time.monotonic()
            show(done)

    return update

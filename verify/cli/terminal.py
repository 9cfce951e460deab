"""What the subcommands share: numeric flags, JSON on stdout and progress on stderr."""

import contextlib
import json
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any


def print_json(document: dict[str, Any]) -> None:
    print(json.dumps(document, indent=2))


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

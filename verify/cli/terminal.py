"""What the subcommands share: numeric flags, JSON on stdout and progress on stderr."""

import argparse
import contextlib
import json
import sys
import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from verify.arithmetic import InputError, rational


def number(text: str) -> Fraction:
    """An argparse type: an exact rational."""
    try:
        return rational(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def integer(least: int, most: int | None = None) -> Callable[[str], int]:
    """An argparse type: a whole number in a range. ``1e100`` is one."""

    def parse(text: str) -> int:
        value = number(text)
        if value.denominator != 1 or value < least or (most is not None and value > most):
            bounds = f"of at least {least}" if most is None else f"from {least} to {most}"
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number {bounds}")
        return int(value)

    return parse


digits = integer(15, 1000)


def print_json(document: dict[str, Any]) -> None:
    print(json.dumps(document, indent=2))


@contextlib.contextmanager
def progress(what: str, total: int) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the count so far. It draws a bar, or prints every 5 s."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
            task = bar.add_task(what, total=total)
            yield _at_most_every(0.1, lambda done: bar.update(task, completed=done, refresh=True))
    else:
        yield _at_most_every(5, lambda done: print(f"{what}: {done}/{total}", file=sys.stderr))


def _at_most_every(seconds: float, show: Callable[[int], None]) -> Callable[[int], None]:
    last = time.monotonic()

    def update(done: int) -> None:
        nonlocal last
        if time.monotonic() - last >= seconds:
            last = time.monotonic()
            show(done)

    return update

"""Numeric flags, and the flags of a budget, which ``verify check`` and pytest share."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any

from verify.arithmetic import DIGITS, InputError, rational
from verify.claims.record import DEEP_EXAMPLES, EXAMPLES, Budget
from verify.search import corpus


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


def add_budget_flags(add: Callable[..., Any], prefix: str = "") -> None:
    """``add`` is argparse's ``add_argument`` or pytest's ``addoption``."""
    for flag, kind, default, text in (
        ("examples", integer(1, 10**9), None, f"instances to draw for a claim ({EXAMPLES})"),
        ("seed", integer(0), 0, "the seed of every search (0)"),
        ("digits", digits, DIGITS, f"the precision at which a comparison starts ({DIGITS})"),
        ("time-limit", integer(1, 10**8), Budget.seconds, "seconds for one shard (%(default)s)"),
    ):
        add(f"--{prefix}{flag}", type=kind, default=default, metavar="N", help=text)
    add(f"--{prefix}corpus", metavar="FILE", help="replay, and keep, the tightest instances here")
    deep = f"admit larger instances, and draw {DEEP_EXAMPLES} unless told otherwise"
    add(f"--{prefix}deep", action="store_true", help=deep)


def budget_of(options: argparse.Namespace, prefix: str = "") -> Budget:
    """The budget that those flags ask for."""
    names = "examples", "seed", "digits", "deep", "time_limit", "corpus"
    given = Budget(*(getattr(options, prefix + name) for name in names))
    if given.corpus:
        corpus.require_sound(given.corpus)
    return replace(given, examples=given.examples or (DEEP_EXAMPLES if given.deep else EXAMPLES))

"""Plots for the command line and the book. matplotlib is imported only when one is drawn."""

import argparse
import os
from pathlib import Path
from typing import Any

from verify.arithmetic import InputError

_FORMATS = (".png", ".svg", ".pdf")


def plot_path(text: str) -> Path:
    """An argparse type, so that a path that cannot be written is refused before a long run."""
    path = Path(text)
    if path.suffix.lower() not in _FORMATS:
        raise argparse.ArgumentTypeError(f"{text!r} must end in {', '.join(_FORMATS)}")
    if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise argparse.ArgumentTypeError(f"{text!r} is not in a folder that can be written to")
    return path


def save(figure: Any, path: Path) -> None:
    try:
        figure.savefig(path, dpi=150)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None

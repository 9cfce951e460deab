"""Reading MDPs from JSON, CSV and npz files and from Gymnasium. Nothing is ever evaluated."""

import os
import warnings
from pathlib import Path
from typing import Any

from verify.arithmetic import InputError
from verify.mdp.arrays import LAYOUTS
from verify.mdp.files.gym import read_gym
from verify.mdp.files.json_file import read_json
from verify.mdp.files.npz import read_npz
from verify.mdp.files.table import read_table
from verify.mdp.model import MDP
from verify.mdp.validation import Note

__all__ = ["LAYOUTS", "read_mdp"]

MAX_BYTES = 200 * 10**6


def read_mdp(
    source: str | os.PathLike[str],
    *,
    gamma: Any = None,
    layout: str | None = None,
    note: Note = warnings.warn,
) -> MDP:
    """The exact MDP in a .json, .csv (.tsv, .txt) or .npz file, or in ``"gym:NAME"``.

    ``gamma`` overrides the file's discount. ``layout`` is ``"ass"`` or ``"sas"``, for an npz file
    whose shape leaves it open. ``note`` hears of rescaled rows. Bad input raises ``InputError``.
    """
    name = os.fspath(source)

    def noted(text: str) -> None:
        note(f"{name}: {text}")

    try:
        if name.startswith("gym:"):
            return read_gym(name.removeprefix("gym:"), gamma, noted)
        path, suffix = Path(name), Path(name).suffix.lower()
        if (size := path.stat().st_size) > MAX_BYTES:
            raise InputError(f"its {size:,} bytes are past the limit of {MAX_BYTES:,}")
        if suffix not in (".json", ".csv", ".tsv", ".txt", ".npz") or not path.is_file():
            raise InputError("expected a .json, .csv, .tsv, .txt or .npz file, or gym:NAME")
        if size == 0:
            raise InputError("the file is empty")
        if suffix == ".npz":
            return read_npz(path, gamma, layout, noted)
        if layout:
            raise InputError("a layout applies only to npz files")
        return (read_json if suffix == ".json" else read_table)(path.read_bytes(), gamma, noted)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None

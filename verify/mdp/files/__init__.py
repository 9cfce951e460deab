"""Reading MDPs from JSON, CSV and npz files, Gymnasium and QuantEcon. Nothing is evaluated."""

import os
import warnings
from pathlib import Path
from typing import Any

from verify.arithmetic import InputError
from verify.mdp.arrays import LAYOUTS, from_discrete_dp
from verify.mdp.files.gym import read_gym
from verify.mdp.files.json_file import read_json
from verify.mdp.files.npz import read_npz
from verify.mdp.files.table import read_table
from verify.mdp.model import MDP
from verify.mdp.validation import Note

__all__ = ["LAYOUTS", "STARTS", "read_mdp"]

MAX_BYTES = 200 * 10**6
_TABLES = (".csv", ".tsv", ".txt")
STARTS = ("uniform", "own")


def read_mdp(
    source: Any,
    *,
    gamma: Any = None,
    layout: str | None = None,
    start: str | None = None,
    outcome: str | int | None = None,
    note: Note = warnings.warn,
) -> MDP:
    """The exact MDP in a .json, .csv (.tsv, .txt) or .npz file, in ``"gym:NAME"``, in a Gymnasium
    environment, or in a QuantEcon ``DiscreteDP``.

    ``gamma`` overrides the source's discount. ``layout`` is ``"ass"`` or ``"sas"``, for an npz file
    whose shape leaves it open. ``start="own"`` takes a Gymnasium environment's start distribution
    for μ. ``outcome`` picks one model from a CSV file with the column ``idoutcome``. ``note`` hears
    of rescaled rows. Bad input raises ``InputError``.
    """
    named = isinstance(source, str | os.PathLike)
    name = os.fspath(source) if named else type(getattr(source, "unwrapped", source)).__name__

    def noted(text: str) -> None:
        note(f"{name}: {text}")

    try:
        gym = name.startswith("gym:") if named else hasattr(source, "unwrapped")
        if start not in (None, *STARTS):
            raise InputError(f"the start is {start!r}; it must be 'uniform' or 'own'")
        if start and not gym:
            raise InputError("a start applies only to Gymnasium environments")
        if outcome is not None and Path(name).suffix.lower() not in _TABLES:
            raise InputError("an outcome applies only to CSV files")
        if layout and Path(name).suffix.lower() != ".npz":
            raise InputError("a layout applies only to npz files")
        if gym:
            environment = name.removeprefix("gym:") if named else source
            return read_gym(environment, gamma, start == "own", noted)
        if hasattr(source, "s_indices"):
            return from_discrete_dp(source, gamma, noted)
        if not named:
            raise InputError(
                "expected a path, an environment or a DiscreteDP; arrays go to make_mdp"
            )
        path, suffix = Path(name), Path(name).suffix.lower()
        if (size := path.stat().st_size) > MAX_BYTES:
            raise InputError(f"its {size:,} bytes are past the limit of {MAX_BYTES:,}")
        if suffix not in (".json", ".npz", *_TABLES) or not path.is_file():
            raise InputError("expected a .json, .csv, .tsv, .txt or .npz file, or gym:NAME")
        if size == 0:
            raise InputError("the file is empty")
        if suffix == ".npz":
            return read_npz(path, gamma, layout, noted)
        if suffix == ".json":
            return read_json(path.read_bytes(), gamma, noted)
        return read_table(path.read_bytes(), gamma, outcome, noted)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None

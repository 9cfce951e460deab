"""npz: arrays ``P`` and ``R`` in pymdptoolbox's or QuantEcon's layout, and never a pickle."""

import contextlib
import tokenize
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from verify.arithmetic import InputError
from verify.mdp.arrays import make_mdp
from verify.mdp.files.strays import examine
from verify.mdp.model import MDP
from verify.mdp.validation import Note

MAX_UNPACKED = 800 * 10**6
_KNOWN = ("P", "p", "R", "r", "gamma", "mu", "q")
_DAMAGE = (
    ValueError, EOFError, MemoryError, RuntimeError, SyntaxError, tokenize.TokenError,
    zipfile.BadZipFile, zlib.error,
)  # fmt: skip


def read_npz(path: Path, gamma: Any, layout: str | None, note: Note) -> MDP:
    arrays = _arrays(path)
    for name in "P", "R":
        if name.lower() not in arrays:
            raise InputError(f"it has no array {name!r}")
    P, R = arrays["p"], arrays["r"]
    if P.ndim != 3:
        raise InputError(f"P has shape {P.shape}, but it needs three axes")
    S = P.shape[2]
    fits = [name for name, axis in (("ass", 1), ("sas", 0)) if P.shape[axis] == S]
    if not fits or (layout and layout not in fits):
        wanted = {"ass": "(A, S, S)", "sas": "(S, A, S)"}.get(
            layout or "", "(A, S, S) or (S, A, S)"
        )
        raise InputError(f"P has shape {P.shape}, not {wanted}")
    if not layout and len(fits) == 2 and S > 1:
        raise InputError(
            f"P has shape {P.shape}, which fits two layouts; pass --layout ass for P[a,s,s′] "
            "(pymdptoolbox) or --layout sas for P[s,a,s′] (QuantEcon)"
        )
    layout = layout or fits[0]
    A = P.shape[layout == "sas"]
    if R.shape not in ((S, A), (S,), P.shape):
        raise InputError(f"R has shape {R.shape}, but P has {S} states and {A} actions")
    discount = arrays["gamma"][()] if gamma is None and "gamma" in arrays else gamma
    mu, q = arrays.get("mu"), arrays.get("q")
    M = make_mdp(P, R, discount, mu=mu, q=q, layout=layout, note=note)
    examine(M, dict(_strays(path, S * A)), {"mu": mu, "q": q, "gamma": gamma}, note)
    return M


def _strays(path: Path, pairs: int) -> Iterator[tuple[str, Any]]:
    """The other arrays. One that is damaged, or too large for a distribution, is given as None."""
    from numpy.lib.format import read_array

    with zipfile.ZipFile(path) as archive:
        for entry in archive.infolist():
            if (name := entry.filename.removesuffix(".npy")) not in _KNOWN:
                value = None
                if entry.file_size <= 1024 + 64 * pairs:
                    with contextlib.suppress(*_DAMAGE), archive.open(entry) as file:
                        value = read_array(file, allow_pickle=False).squeeze().tolist()
                yield name, value


def _arrays(path: Path) -> dict[str, Any]:
    from numpy.lib.format import read_array

    arrays = {}
    member = ""
    try:
        with zipfile.ZipFile(path) as archive:
            entries = [e for e in archive.infolist() if e.filename.removesuffix(".npy") in _KNOWN]
            if (size := sum(entry.file_size for entry in entries)) > MAX_UNPACKED:
                raise InputError(
                    f"it unpacks to {size:,} bytes, past the limit of {MAX_UNPACKED:,}"
                )
            for entry in sorted(entries, key=lambda e: e.filename, reverse=True):
                member = entry.filename.removesuffix(".npy")
                with archive.open(entry) as file:
                    arrays[member.lower()] = read_array(file, allow_pickle=False)
    except InputError:
        raise
    except _DAMAGE as error:
        if "allow_pickle" in str(error):
            raise InputError(f"{member} holds pickled objects, which are never loaded") from None
        what = f"the array {member}" if member else "the archive"
        cause = " ".join(str(error).split())
        raise InputError(f"{what} is damaged or truncated ({cause})") from None
    return arrays

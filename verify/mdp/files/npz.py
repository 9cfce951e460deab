"""npz: arrays ``P`` and ``R`` in pymdptoolbox's or QuantEcon's layout, and never a pickle."""

import contextlib
import math
import tokenize
import zipfile
import zlib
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
    arrays, strays = _arrays(path)
    for name in "P", "R":
        if name.lower() not in arrays:
            raise InputError(f"it has no array {name!r}")
    P, R = arrays["p"], arrays["r"]
    if P.ndim != 3:
        raise InputError(f"P has shape {P.shape}, but it needs three axes")
    S = P.shape[2]
    fits = [name for name, axis in (("ass", 1), ("sas", 0)) if P.shape[axis] == S]
    if not fits or (layout and layout not in fits):
        shapes = {"ass": "(A, S, S)", "sas": "(S, A, S)"}
        wanted = shapes.get(layout or "", " or ".join(shapes.values()))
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
    examine(M, strays, {"mu": mu, "q": q, "gamma": gamma}, note)
    return M


def _arrays(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """The arrays that we know, and the others as lists. Of those, one that is damaged, or too large
    for a distribution, is given as None."""
    from numpy.lib.format import read_array

    def read(name: str) -> Any:
        with archive.open(entries[name]) as file:
            return read_array(file, allow_pickle=False)

    arrays, member = {}, ""
    try:
        with zipfile.ZipFile(path) as archive:
            entries = {x.filename.removesuffix(".npy"): x for x in archive.infolist()}
            known = sorted(entries.keys() & _KNOWN, reverse=True)
            if (size := sum(entries[name].file_size for name in known)) > MAX_UNPACKED:
                limit = f"the limit of {MAX_UNPACKED:,}"
                raise InputError(f"it unpacks to {size:,} bytes, past {limit}")
            for member in known:
                arrays[member.lower()] = read(member)
            pairs = math.prod(arrays["p"].shape[:2]) if "p" in arrays else 0
            strays = dict.fromkeys(name for name in entries if name not in _KNOWN)
            for name in strays:
                if entries[name].file_size <= 1024 + 64 * pairs:
                    with contextlib.suppress(*_DAMAGE):
                        strays[name] = read(name).squeeze().tolist()
    except InputError:
        raise
    except _DAMAGE as error:
        if "allow_pickle" in str(error):
            raise InputError(f"{member} holds pickled objects, which are never loaded") from None
        what = f"the array {member}" if member else "the archive"
        cause = " ".join(str(error).split())
        raise InputError(f"{what} is damaged or truncated ({cause})") from None
    return arrays, strays

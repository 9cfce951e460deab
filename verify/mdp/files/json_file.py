"""JSON: ``gamma``, ``P[s][a][s′]``, ``r[s][a]``, and optionally ``mu`` and ``q``."""

import json
import sys
from typing import Any

from verify.arithmetic import InputError
from verify.mdp.arrays import make_mdp
from verify.mdp.files.strays import examine
from verify.mdp.model import MDP
from verify.mdp.validation import Note

_KEYS = ("gamma", "P", "r", "mu", "q")


def read_json(data: bytes, gamma: Any, note: Note) -> MDP:
    try:
        # Numbers stay text, so that 0.1 is 1/10. Interning keeps a matrix of zeros small.
        document = json.loads(
            data,
            parse_float=sys.intern,
            parse_int=sys.intern,
            parse_constant=str,
            object_pairs_hook=_Object,
        )
    except json.JSONDecodeError as error:
        cut = "; the file may be truncated" if error.pos >= len(error.doc.rstrip()) else ""
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: not valid JSON ({error.msg}){cut}") from None
    except UnicodeDecodeError as error:
        raise InputError(f"byte {error.start} is not Unicode text; save it as UTF-8") from None
    except RecursionError:
        raise InputError("its lists are nested too deeply") from None
    if not isinstance(document, _Object):
        raise InputError("expected an object with the keys gamma, P and r")
    found = {key: document.find(key) for key in _KEYS}
    for key in "P", "r":
        if found[key] is None:
            raise InputError(f"it has no key {key!r}")
    discount = found["gamma"] if gamma is None else gamma
    M = make_mdp(found["P"], found["r"], discount, mu=found["mu"], q=found["q"], note=note)
    strays = {k: x for k, x in document.pairs if x is not None and k not in document.read}
    examine(M, strays, found | {"gamma": gamma}, note)
    return M


class _Object:
    """A JSON object that remembers repeated keys, and those that have been read."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        self.pairs, self.read = pairs, set[str]()

    def find(self, key: str) -> Any:
        found = [pair for pair in self.pairs if pair[0] == key]
        # Letter case is free, except that Q is too likely to be a table of Q-values.
        if not found and key != "q":
            found = [pair for pair in self.pairs if pair[0].strip().lower() == key.lower()]
        if len(found) > 1:
            raise InputError(f"the key {key!r} appears {len(found)} times")
        self.read.update(name for name, _ in found)
        return found[0][1] if found else None

    def __str__(self) -> str:
        return "{...}"

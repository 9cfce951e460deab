"""Where claims come from: the two papers, or a user's own Python files."""

import importlib.util
import sys
import traceback
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from verify.arithmetic import InputError
from verify.claims import Claim
from verify.claims.ledger import BUILT_IN
from verify.claims.selection import by_id, claims_in
from verify.papers import catalogue


def load(sources: Sequence[str]) -> dict[str, Claim]:
    """The claims of all ``sources``, by id. Each source is ``"papers"`` or a path."""
    return by_id(claim for source in sources for claim in claims_of(source))


@cache
def claims_of(source: str) -> Sequence[Claim]:
    """The claims of one source. A file is run as Python runs a script, beside its neighbours."""
    if source == BUILT_IN:
        return catalogue()
    path = Path(source).resolve()
    name = path.stem if path.stem not in sys.modules else f"{path.stem}_{len(sys.modules)}"
    spec = importlib.util.spec_from_file_location(name, path)
    if not path.is_file() or not spec or not spec.loader:
        raise InputError(f"{source}: no such Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.path.append(str(path.parent))
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        place = f", line {lines[-1]}" if lines else ""
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise InputError(f"{source}{place}: {cause}") from None
    if not (claims := claims_in(module)):
        raise InputError(f"{source}: it defines no claim at top level")
    return claims

"""A formula spelt out in full, for a ledger: it changes with the meaning, and not with the TeX."""

import hashlib
from typing import Any

from verify.arithmetic.formula import Node
from verify.logic.kernel.terms import exact, parts, remembered, unfolded


@remembered
def spelling(x: Any) -> str:
    if not isinstance(x, Node):
        return str(exact(x))
    if x.op == "defined":
        return spelling(unfolded(x))
    head = f"{x.args[0]}:{x.args[2]}" if x.op == "symbol" else x.op
    head = x.args[0].name if x.op == "apply" else head
    return hashlib.sha256(" ".join([head, *map(spelling, parts(x))]).encode()).hexdigest()[:24]

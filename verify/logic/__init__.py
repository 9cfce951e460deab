"""The language of statements and proofs. ``from verify.logic import *`` gives all of it."""

from typing import TYPE_CHECKING, Any

import verify
from verify.arithmetic import R, Real, ceil, chain, exp, floor, log, maximum, minimum, sqrt
from verify.arithmetic.formula import Formula, Proposition
from verify.logic.kernel.definedness import defined as has_value
from verify.logic.kernel.language import (
    all_of,
    any_of,
    argmax,
    between,
    cases,
    constant,
    define,
    entries,
    exists,
    family,
    first,
    forall,
    greatest,
    iff,
    implies,
    integer,
    reached,
    real,
    recursion,
    sequence,
    supremum,
    total,
    vector,
)
from verify.logic.kernel.terms import Kind, Term, Vector
from verify.logic.statements import assume, cited, lemma, proof
from verify.logic.tactics.chains import prev
from verify.logic.tactics.derivation import Derivation, Stating
from verify.logic.vectors import Space

if TYPE_CHECKING:
    from verify import (
        Cause,
        Erratum,
        Foil,
        Lapse,
        Setting,
        abbreviation,
        integers,
        reals,
        step,
        theorem,
    )

__all__ = [
    "Cause",
    "Derivation",
    "Erratum",
    "Foil",
    "Formula",
    "Kind",
    "Lapse",
    "Proposition",
    "R",
    "Real",
    "Setting",
    "Space",
    "Stating",
    "Term",
    "Vector",
    "abbreviation",
    "all_of",
    "any_of",
    "argmax",
    "assume",
    "between",
    "cases",
    "ceil",
    "chain",
    "cited",
    "constant",
    "define",
    "entries",
    "exists",
    "exp",
    "family",
    "first",
    "floor",
    "forall",
    "greatest",
    "has_value",
    "iff",
    "implies",
    "integer",
    "integers",
    "lemma",
    "log",
    "maximum",
    "minimum",
    "prev",
    "proof",
    "reached",
    "real",
    "reals",
    "recursion",
    "sequence",
    "sqrt",
    "step",
    "supremum",
    "theorem",
    "total",
    "vector",
]


def __getattr__(name: str) -> Any:
    """The words that make claims belong to a higher layer, which is loaded when one is used."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(verify, name)

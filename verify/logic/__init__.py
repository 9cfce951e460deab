"""The language of statements and proofs. ``from verify.logic import *`` gives all of it."""

# ruff: noqa: F401

import importlib as _importlib
import typing as _typing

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
from verify.logic.tactics.derivation import Derivation, Stating, prev
from verify.logic.vectors import Space

if _typing.TYPE_CHECKING:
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
else:
    _HIGHER = "Cause Erratum Foil Lapse Setting abbreviation integers reals step theorem"
    __all__ = [k for k, x in vars().items() if k[0] != "_" and type(x) is not type(_typing)]
    __all__ += _HIGHER.split()

    def __getattr__(name: str) -> _typing.Any:
        """The words that make claims belong to a higher layer, which is loaded when one is used."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(_importlib.import_module("verify"), name)

"""Proofs for all parameters: scalar steps, and identities by algebra.

A step is written once. Its body gives the TeX, the evaluation on instances and the proof::

    @step("demo.tangent", over={"x": reals()}, title="exp lies above its tangent")
    def tangent(x):
        yield exp(x) - 1 >= x

The manual's page on proving describes steps, ``sharp_constant``, ``symbolically`` and ``by_steps``.
"""

from verify.claims.proving.identities import symbolically
from verify.claims.proving.steps import Step, by_steps, sharp_constant, step
from verify.logic.kernel.scalar import Domain, Range, integers, reals
from verify.logic.printing.tex import abbreviation

__all__ = [
    "Domain",
    "Range",
    "Step",
    "abbreviation",
    "by_steps",
    "integers",
    "reals",
    "sharp_constant",
    "step",
    "symbolically",
]

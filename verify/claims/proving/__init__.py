r"""Proofs for all parameters: scalar steps by subdivision, and identities by algebra.

**A step** is written once. Its body gives the TeX, the evaluation on instances and the proof::

    from verify.arithmetic import R, chain, equal, exp, log, maximum
    from verify.claims import Conclusions, Erratum
    from verify.claims.proving import integers, reals, step
    from verify.papers.pg.ranges import PRINTED, TIGHTENED, tau

    @step("demo.tangent", over={"x": reals()}, title="exp lies above its tangent")
    def tangent(x: Real) -> Conclusions:
        yield exp(x) - 1 >= x

    @step(
        "pg.eq160",
        step_of="pg.lemma17",
        title="The advantage of an adjoint state",
        lead="Once state $s$ has crossed, its adjoint state prefers $a_1$.",
        over=PRINTED,
        erratum=Erratum({"gamma": Fraction(97, 100), "s": 6}, "Why it fails."),
    )
    def eq160(gamma: Real, s: Real, bound: Real = R(1, 8)) -> Conclusions:
        yield "(160)", gamma * (gamma ** (2 * s) - R(1, 4) - tau(gamma, s)) >= bound

    eq160_repaired = eq160.repaired(over=TIGHTENED)

- The body yields what any claim yields: relations, ``chain(a, b, c)``, ``equal(a, b)``, with or
  without a label. It may use + − * / **, ``abs``, and ``exp``, ``log``, ``sqrt``, ``maximum``,
  ``minimum`` and ``ceil`` of ``verify.arithmetic``; write ``log(3)`` or ``exp(1)`` inside the body.
  It may not branch on a symbol. Every symbol arrives as a ``Real``, so ``2 * s / 3`` is exact.
  The TeX keeps the form that is written, and joins relations that share a side into a chain.
- A parameter with a default is a constant, which ``constants={"bound": R(1, 10)}`` overrides.
- ``over`` is a plain dict from symbols to ranges. Only the symbols that are needed count. Extend or
  narrow it with ``|``. A bound is a number, or a function of other symbols::

      PRINTED | {
          "x": reals(gt=0, le=R(1, 2), tex=r"\pi(a_1 \mid s)"),
          "y": reals(ge=0, le=lambda x, gamma: x - (1 - gamma) * x**2),
          "t": integers(ge=0),
      }

- ``hypotheses={"the proviso": lambda gamma, s: gamma ** (2 * s) > R(3, 4)}`` adds side conditions.
  Prefer a bound in ``over`` where one will do: it is sampled at its edge and proved faster. For a
  quantity that an equation fixes, compute it in the body.
- ``repaired`` takes ``over``, ``hypotheses``, ``constants``, ``conclusions`` (a new body), ``lead``
  and any other field; the TeX and the proof follow. ``varied`` does so for a step that is no
  erratum. The other keywords of ``step`` are the fields of ``Claim``. With ``proof=None`` and a
  ``foil``, a step that the prover cannot settle is only sampled.
- A false step is ``refuted``, with a certified counterexample that can serve as its witness.

**An abbreviation** shows as its name, and the statement defines it::

    @abbreviation(r"\tau_{<s>}")
    def tau(gamma, s):
        return gamma ** (R(2, 3) * s) / 2

**A sharp constant** is enclosed between a value that is proved and one that is refuted::

    figures=lambda: {
        "best bound": sharp_constant(
            lambda c: eq160.varied(constants={"bound": c}), holds=0, fails=R(1, 8)
        )
    }

**Any claim** can take a proof. ``symbolically`` runs the claim's own body on sympy symbols, and
shows that each ``equal`` is an identity. ``by_steps`` proves the steps that an argument needs::

    proof=symbolically(lambda: [{"x": sympy.symbols("x:3", real=True)}], "three actions")
    proof=by_steps("Induction on t.", base_case, induction_step)
"""

from verify.claims.proving.identities import symbolically
from verify.claims.proving.steps import Step, by_steps, sharp_constant, step
from verify.logic.scalar import Domain, Range, integers, reals
from verify.logic.tex import abbreviation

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

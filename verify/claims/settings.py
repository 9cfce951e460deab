"""A setting: what several statements share, said once."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Unpack

from verify.claims.proving.steps import StepFields, step
from verify.claims.record import Generator
from verify.claims.theorems import Fields, Theorem, led, theorem
from verify.logic.interpretations import Interpretation
from verify.logic.kernel.scalar import Domain
from verify.logic.statements import Assumption, Lemma, Scope, Write
from verify.logic.tactics.derivation import Derivation, Reason


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Setting(Scope):
    """A model's symbols, its standing ``hypotheses``, and ``facts`` that its proofs need not cite.

    ``given`` draws its instances, or ``draws`` makes a generator for each statement. ``bind`` names
    an instance's symbols as its parameters, and gives a dict. That maps a constant to its value,
    and a family or a definition to a Python function. It may map a bound variable to the points at
    which a quantifier is to be tested.

    ``constants`` are those that a cited lemma's variables take by name, and ``notation`` the
    definitions that a statement need not repeat. A setting has all this from those that it
    ``extends``, and so does each theorem its ``fields``.
    """

    given: Generator | None = None
    draws: Callable[[Lemma], Generator] | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)

    def narrowed(
        self,
        *hypotheses: Assumption,
        facts: Sequence[Reason] = (),
        name: str = "",
        over: Domain | None = None,
        **fields: Unpack[Fields],
    ) -> Setting:
        """This setting with more hypotheses or facts, with fields that its theorems share, or with
        ranges that its steps are ``over``."""
        shared = {**fields, "over": {**self.defaults.get("over", {}), **(over or {})}}
        return Setting(
            name or self.name, extends=self, hypotheses=hypotheses, facts=facts, fields=shared
        )

    def theorem(self, id: str, **fields: Unpack[Fields]) -> Callable[[Write], Theorem]:
        """State a theorem here. The function's docstring is its ``lead``."""
        return led(partial(theorem, id, setting=self), fields)

    def step(self, id: str, **fields: Unpack[StepFields]) -> Callable[[Write], Theorem]:
        """State a step here. One with ranges takes only those and ``step_of`` from the setting."""
        shared = self.defaults
        if not (over := {**shared.get("over", {}), **fields.get("over", {})}):
            return led(partial(step, id, setting=self), fields)
        return led(partial(step, id, step_of=shared.get("step_of", "")), {**fields, "over": over})

    def interpretation(
        self, model: Setting, values: Mapping[Any, Any], tex: Mapping[Any, Any] | None = None
    ) -> Callable[[Callable[[Derivation], None]], Interpretation]:
        """Give this setting's symbols ``values`` in another. Its theorems then hold of that model.

        It decorates the proof of the standing hypotheses, each of which is a conclusion under its
        name. A family's value is a function. ``tex`` may show some definitions otherwise.
        """
        return lambda script: Interpretation.of(self, model, values, tex or {}, script)

    @property
    def defaults(self) -> dict[str, Any]:
        """The fields of its theorems. A narrower setting's come before a wider one's."""
        found: dict[str, Any] = {}
        for each in (x for x in self.lineage if isinstance(x, Setting)):
            own = {"bind": each.bind, "given": each.given, "draws": each.draws}
            if each.draws:
                found.pop("given", None)
            found |= {k: x for k, x in own.items() if x is not None} | dict(each.fields)
        return found

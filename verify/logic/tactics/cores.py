"""Which of the facts that z3 was given it needed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from verify.arithmetic.formula import Proposition
from verify.logic.kernel.encoding import Encoding
from verify.logic.kernel.solver import checked, loaded

_EFFORT = 200_000


def core(facts: Sequence[Proposition], goal: Proposition) -> list[Proposition]:
    """Some of the facts, from which the goal still follows; all of them if z3 cannot tell."""
    z3 = loaded()
    context = z3.Context()
    script = Encoding(facts, goal).script(integers=True, congruence=True)
    *given, denial = z3.parse_smt2_string(script, ctx=context)
    solver = z3.SimpleSolver(ctx=context)
    solver.set("rlimit", _EFFORT, "core.minimize", True, "ctrl_c", False)
    own = len(given) - len(facts)
    solver.add(denial, *given[:own])
    for k, fact in enumerate(given[own:]):
        solver.assert_and_track(fact, f"fact{k}")
    if checked(solver) != z3.unsat:
        return list(facts)
    needed = set(map(str, solver.unsat_core()))
    return [fact for k, fact in enumerate(facts) if f"fact{k}" in needed]


@dataclass(frozen=True)
class Borrowed:
    """A goal that followed once earlier lines were added. ``lines`` has what each one gave."""

    goal: Proposition
    facts: Sequence[Proposition]
    lines: Mapping[str, Sequence[Proposition]]

    def used(self) -> list[str]:
        needed = set(core(self.facts, self.goal))
        return [name for name, gave in self.lines.items() if not needed.isdisjoint(gave)]

"""What an author is told of a line that does not follow."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from verify.arithmetic.formula import Node, Proposition
from verify.logic.kernel.scalar import Decision
from verify.logic.kernel.terms import BINDERS, parts, sort
from verify.logic.printing.clauses import listed
from verify.logic.printing.tex import tex
from verify.logic.tactics.matching import is_opaque, terms, terms_of

_MOST = 12
"""How many facts are shown."""


class Failure(str):
    """The message, and the line as a statement by itself, which a search may try to break."""

    line: Proposition | None = None


@dataclass(eq=False)
class Stuck(Exception):
    """A prover did not settle a goal. ``evidence`` is z3's answer, or the scalar prover's."""

    goal: Proposition
    facts: Sequence[Proposition]
    evidence: Any
    line: Proposition
    cited: Sequence[tuple[str, Sequence[Proposition], Sequence[str]]] = ()
    """Each citation's name, what it gave, and if that is nothing, its variables with no value."""


def explanation(heading: str, stuck: Stuck, closers: Iterable[str]) -> Failure:
    """``closers`` names the lemmas of the library from which the goal would follow."""
    facts = _connected(stuck)
    rows = [("Goal", [f"${tex(stuck.goal)}$"]), ("Facts", [f"${tex(x)}$" for x in facts[:_MOST]])]
    rows += [("", [f"and {len(facts) - _MOST} more"] * (len(facts) > _MOST))]
    rows += [("Unused", list(_unused(stuck, facts))), ("Why", _why(stuck, facts))]
    rows += [("Try", [f"citing {name}" for name in closers])]
    lines = [
        f"  {label + ':' if label and not k else '':8}{item}"
        for label, items in rows
        for k, item in enumerate(items)
    ]
    failure = Failure("\n".join([heading, *lines]))
    failure.line = stuck.line
    return failure


def _connected(stuck: Stuck) -> list[Proposition]:
    """The facts that share a term with the goal, then those that share one with them, and so on."""
    found: dict[Proposition, None] = {}
    reached = set(_atoms(stuck.goal))
    while near := [x for x in stuck.facts if x not in found and reached & set(_atoms(x))]:
        found |= dict.fromkeys(near)
        reached.update(*map(_atoms, near))
    return list(found if reached else dict.fromkeys(stuck.facts))


def _unused(stuck: Stuck, connected: Sequence[Proposition]) -> Iterator[str]:
    for name, gave, unvalued in {x[0]: x for x in stuck.cited}.values():
        if not gave:
            wanted = ", ".join(f"{x}=…" for x in unvalued)
            hint = f"; cite it with {wanted}" * bool(wanted)
            yield f"{name}: nothing here gives values to its variables{hint}"
        elif {*connected}.isdisjoint(gave):
            yield f"{name}: it speaks of other terms"


def _atoms(x: Any) -> list[Node]:
    """The unknowns of a formula: its terms, and the integer variables outside them."""
    if not isinstance(x, Node) or x.op == "symbol":
        return [x] * isinstance(x, Node)
    return [*terms(x), *(() if x in terms(x) else (y for part in parts(x) for y in _atoms(part)))]


def _why(stuck: Stuck, facts: Sequence[Proposition]) -> list[str]:
    if isinstance(stuck.evidence, Decision):
        false = stuck.evidence.counterexample is not None
        why = "these facts allow the goal to fail" if false else stuck.evidence.method
        return [f"the scalar prover says that {why}"]
    if stuck.evidence.model is None:
        return ["z3 could not tell within its budget; take a smaller step, or cite less"]
    present = terms_of([stuck.goal, *facts])
    if blind := [x for x in present if x.op in ("exp", "log", "**")]:
        # z3's values for these need not be their true ones, so its model is not shown.
        return [f"z3 cannot see into {_some(blind)}, and the scalar prover did not close the line"]
    shown = {x for y in (stuck.goal, *facts) for x in _atoms(y) if sort(x) in ("integer", "real")}
    values = [f"${tex(x)}$ = {v}" for x, v in stuck.evidence.model() if x in shown]
    found = [f"the facts allow {', '.join(values[:_MOST])}"] * bool(values)
    if closed := [x for x in terms(stuck.goal) if x.op in BINDERS[2:] or is_opaque(x)]:
        found.append(f"z3 cannot see into {_some(closed)}; cite such a term for its meaning")
    return found


def _some(found: Sequence[Node]) -> str:
    return listed([f"${tex(x)}$" for x in found[:3]], "or")

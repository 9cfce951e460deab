"""Claims, results, witnesses, MDPs and solutions in a notebook, as Markdown with formulas.

They are registered with IPython from here, so that no class below this layer knows of notebooks.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import mpmath

from verify.claims import Claim, Result, Verdict
from verify.claims.instances import encode, used
from verify.claims.results import Case
from verify.mdp import MDP
from verify.report.claims import heading
from verify.report.document import Block, Heading, Paragraph, Table, as_markdown
from verify.report.statements import is_derived
from verify.report.witnesses import number, rows, short
from verify.solvers.solution import Solution

MAX_ROWS = 30
_MAX_TERMS = 6


def register(shell: Any) -> None:
    formatter = shell.display_formatter.formatters["text/markdown"]
    for kind, blocks in _BLOCKS.items():
        formatter.for_type(kind, lambda value, blocks=blocks: as_markdown(list(blocks(value))))


def _claim(claim: Claim) -> Iterator[Block]:
    yield Heading(4, heading(claim))
    yield Paragraph(claim.text)
    notes = {
        "Hypotheses": "" if is_derived(claim) else "; ".join(claim.hypotheses),
        "Reading": claim.reading,
        "Erratum": claim.erratum.explanation if claim.erratum else "",
        "Repair": claim.repair,
        "Source": claim.citation,
    }
    yield from (Paragraph(text, lead) for lead, text in notes.items() if text)


def _result(result: Result) -> Iterator[Block]:
    yield Heading(4, f"{result.id}: {result.verdict}")
    facts = {
        "Evidence": result.evidence,
        "Instances": str(result.instances),
        "Slack": str(result.main_slack or ""),
        "Foil": result.foil,
        "Follows from": "; ".join(result.premises or ()),
        "Repair": result.repair,
        "As recorded": "yes" if result.as_recorded else "no",
    }
    known = {name: fact for name, fact in facts.items() if fact}
    yield Table(tuple(known), [tuple(known.values())])
    for lead, text in ("Why", result.reason), ("Method", result.method):
        if text:
            yield Paragraph(text, lead)
    if result.witness:
        refuted = result.verdict == Verdict.REFUTED
        yield from _finding(result.witness, "Counterexample" if refuted else "Instance", refuted)


def _finding(case: Case, lead: str = "Instance", false: bool = False) -> Iterator[Block]:
    clause = " at ".join(filter(None, [case.label, case.place])) or "the conclusion"
    reads = f"Here {clause} reads {short(case.comparison)}{', which is false' * false}."
    sides = [
        f"The {hand} side is {_verbatim(side['name'])}."
        for hand, side in zip(("left", "right"), case.sides)
        if side["name"] not in ("", side["value"])
    ]
    yield Paragraph(" ".join([reads, *sides]) if case.comparison else "", lead)
    if values := rows(used(case.instance, case.unused)):
        yield Table(
            ("Symbol", "Value", "Meaning"), [(x.symbol, x.value, x.meaning) for x in values]
        )


def _mdp(M: MDP) -> Iterator[Block]:
    def state(s: int) -> str:
        return _verbatim(M.states[s] if M.states else s)

    def pairs() -> Iterator[tuple[str, ...]]:
        for s, count in enumerate(M.shape):
            for a in range(count):
                action = _verbatim(M.actions[s][a] if M.actions else a)
                ends = _terms(f"{state(t)}: {_exact(p)}" for t, p in M.successors[s][a])
                yield state(s), _exact(M.mu[s]), action, _exact(M.r[s][a]), ends

    yield Paragraph(
        rf"An MDP with {M.S:,} state{'s' * (M.S != 1)}, and $\gamma$ = {_exact(M.gamma)}."
    )
    header = "State $s$", r"$\mu(s)$", "Action $a$", "$r(s,a)$", r"$P(\cdot \mid s,a)$"
    yield from _first_rows(header, pairs(), sum(M.shape))


def _solution(found: Solution) -> Iterator[Block]:
    def states() -> Iterator[tuple[str, ...]]:
        for s, (value, policy) in enumerate(zip(found.values, found.policy)):
            actions = found.actions[s] if found.actions else range(len(policy))
            taken = _terms(
                f"{_verbatim(a)}: {_rounded(p, 4)}" for a, p in zip(actions, policy) if p
            )
            yield _verbatim(found.states[s] if found.states else s), _rounded(value), taken

    radius = found.radius
    error = (
        "" if radius is None else f" The certified error is about {_rounded(radius, 2)} or less."
    )
    yield Paragraph(f"The objective is {_rounded(found.objective)}, to 12 digits.{error}")
    header = "State $s$", "Value", r"Policy $\pi(\cdot \mid s)$"
    yield from _first_rows(header, states(), len(found.values))


def _first_rows(
    header: tuple[str, ...], lines: Iterable[tuple[str, ...]], total: int
) -> Iterator[Block]:
    yield Table(header, list(islice(lines, MAX_ROWS)))
    if total > MAX_ROWS:
        yield Paragraph(f"These are the first {MAX_ROWS} rows of {total:,}.")


def _terms(terms: Iterable[str]) -> str:
    first = list(islice(terms, _MAX_TERMS + 1))
    return ", ".join(first[:_MAX_TERMS] + ["…"] * (len(first) > _MAX_TERMS))


def _verbatim(name: object) -> str:
    """A name from a file, in which a dollar sign opens no formula."""
    return str(name).replace("$", r"\$")


def _exact(value: Any) -> str:
    return number(encode(value))


def _rounded(value: Any, digits: int = 12) -> str:
    return short(mpmath.nstr(value, digits))


_BLOCKS: dict[type, Callable[[Any], Iterator[Block]]] = {
    Claim: _claim,
    Result: _result,
    Case: _finding,
    MDP: _mdp,
    Solution: _solution,
}

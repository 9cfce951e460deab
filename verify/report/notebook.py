"""Claims, results, witnesses, MDPs and solutions in a notebook, as Markdown with formulas.

They are registered with IPython from here, so that no class below this layer knows of notebooks.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, starmap
from typing import Any

import mpmath

from verify.claims import Claim, Result, Verdict
from verify.claims.instances import encode
from verify.claims.results import Case
from verify.mdp import MDP
from verify.report.claims import heading, notes
from verify.report.document import Block, Heading, Paragraph, Table, counted, led
from verify.report.markdown import as_markdown
from verify.report.witnesses import compared, number, short
from verify.solvers.solution import Solution

_MAX_ROWS, _MAX_TERMS = 30, 6


def register(shell: Any) -> None:
    formatter = shell.display_formatter.formatters["text/markdown"]
    shown = {Claim: _claim, Result: _result, Case: compared, MDP: _mdp, Solution: _solution}
    for kind, blocks in shown.items():
        formatter.for_type(kind, lambda value, blocks=blocks: as_markdown(blocks(value)))


def _claim(claim: Claim) -> list[Block]:
    more = notes(claim) | {"Repair": claim.repair, "Source": claim.citation}
    return [Heading(4, heading(claim)), Paragraph(claim.text), *led(more)]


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
    header, row = zip(*((name, fact) for name, fact in facts.items() if fact))
    yield Table(header, [row])
    yield from led({"Why": result.reason, "Method": result.method})
    if result.witness:
        refuted = result.verdict == Verdict.REFUTED
        yield from compared(result.witness, "Counterexample" if refuted else "Instance", refuted)


def _mdp(M: MDP) -> Iterator[Block]:
    def row(s: int, a: int) -> tuple[str, ...]:
        ends = _terms(f"{_name(M.states, t)}: {_exact(p)}" for t, p in M.successors[s][a])
        action = _name(M.actions[s] if M.actions else (), a)
        return _name(M.states, s), _exact(M.mu[s]), action, _exact(M.r[s][a]), ends

    yield Paragraph(rf"An MDP with {counted(M.S, 'state')}, and $\gamma$ = {_exact(M.gamma)}.")
    header = "State $s$", r"$\mu(s)$", "Action $a$", "$r(s,a)$", r"$P(\cdot \mid s,a)$"
    yield from _first_rows(header, starmap(row, M.pairs), len(M.pairs))


def _solution(found: Solution) -> Iterator[Block]:
    def row(s: int) -> tuple[str, ...]:
        actions, policy = found.actions[s] if found.actions else (), enumerate(found.policy[s])
        taken = _terms(f"{_name(actions, a)}: {_rounded(p, 4)}" for a, p in policy if p)
        return _name(found.states, s), _rounded(found.values[s]), taken

    text = f"The objective is {_rounded(found.objective)}, to 12 digits."
    if found.radius is not None:
        text += f" The certified error is about {_rounded(found.radius, 2)} or less."
    header, size = ("State $s$", "Value", r"Policy $\pi(\cdot \mid s)$"), len(found.values)
    yield from (Paragraph(text), *_first_rows(header, map(row, range(size)), size))


def _first_rows(header: tuple[str, ...], rows: Iterable[Any], total: int) -> Iterator[Block]:
    yield Table(header, list(islice(rows, _MAX_ROWS)))
    if total > _MAX_ROWS:
        yield Paragraph(f"These are the first {_MAX_ROWS} rows of {total:,}.")


def _terms(terms: Iterable[str]) -> str:
    first = list(islice(terms, _MAX_TERMS + 1))
    return ", ".join(first[:_MAX_TERMS] + ["…"] * (len(first) > _MAX_TERMS))


def _name(names: Sequence[str], k: int) -> str:
    """A name from a file, in which a dollar sign opens no formula; or else the number."""
    return str(names[k] if names else k).replace("$", r"\$")


def _exact(value: Any) -> str:
    return number(encode(value))


def _rounded(value: Any, digits: int = 12) -> str:
    return short(mpmath.nstr(value, digits))

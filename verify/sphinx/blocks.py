"""The block that shows one claim: its statement, its verdict, and how that was reached."""

import ast
import inspect
import sys
from functools import cache
from types import ModuleType

from docutils import nodes

from verify.claims import Claim, Result, Verdict
from verify.claims.standing import standing
from verify.papers import name
from verify.report.results import finding
from verify.sphinx.checks import Checks
from verify.sphinx.elements import badge, code, folded, inline, joined, link, prose

_ERRATA = {
    "substance": "Erratum",
    "slip": "Erratum (a slip)",
    "reading": "Erratum (perhaps only in our copy)",
}


def block(id: str, checks: Checks, *, compact: bool) -> nodes.Element:
    """A compact block is folded to its heading, unless the claim is an erratum or a repair."""
    claim, result = checks.claims[id], checks.results[id]
    heading = [badge(result), nodes.strong("", f" {name(id)}. "), *inline(claim.title)]
    body = [
        *prose(claim.text),
        *erratum(claim, result),
        *_lapses(claim),
        *prose(result.method, "Method"),
        nodes.paragraph("", "", *_facts(claim, result, checks), classes=["claim-facts"]),
        *folded([nodes.Text("Evidence, source and command")], _evidence(claim, result, checks)),
    ]
    if compact:
        unfolded = bool(claim.erratum) or id.endswith(".repaired")
        children = folded(heading, body, unfolded=unfolded)
    else:
        children = [nodes.paragraph("", "", *heading, classes=["claim-heading"]), *body]
    classes = ["claim", f"claim-{result.verdict}", *["claim-step"] * compact]
    return nodes.container("", *children, classes=classes)


def erratum(claim: Claim, result: Result) -> list[nodes.Node]:
    """What is wrong, the witness as this build replayed it, and what follows."""
    if not claim.erratum or not result.witness:
        return prose(claim.reading, "Reading")
    return [
        *prose(claim.reading, "Reading"),
        *prose(claim.erratum.explanation, _ERRATA[claim.erratum.kind]),
        code([line[2:] for line in finding(result.witness, "false")]),
        *prose(claim.erratum.consequence, "Consequence"),
    ]


def _lapses(claim: Claim) -> list[nodes.Node]:
    return [
        node
        for lapse in claim.lapses
        for node in (
            *prose(lapse.flaw, "Lapse in the printed proof" if lapse.mending else "Open gap"),
            *prose(lapse.mending or "", "Mending"),
        )
    ]


def _facts(claim: Claim, result: Result, checks: Checks) -> list[nodes.Node]:
    facts = [f"evidence: {result.evidence}"]
    if result.verdict != Verdict.REFUTED:
        facts.append(f"{result.instances} instance{'s' * (result.instances != 1)}")
    if result.slack and result.slack.kind != "identity":
        facts.append(f"slack: {result.slack}")
    if result.ties:
        facts.append(f"{result.ties} ties")
    if result.foil:
        facts.append(f"foil {result.foil}")
    if not claim.step_of and not claim.erratum:
        facts.append(f"its proof {standing([claim.id], checks.claims).word}")
    items: list[nodes.Node] = [nodes.literal("", claim.id), *map(nodes.Text, facts)]
    measured = [f"{name}: {entry['value']}" for name, entry in result.measured.items()]
    items += [nodes.inline("", "", *inline(text)) for text in measured]
    return joined(items, " · ")


def _evidence(claim: Claim, result: Result, checks: Checks) -> list[nodes.Node]:
    body = [
        *prose(claim.citation, "Source"),
        *prose("; ".join(claim.hypotheses), "Hypotheses checked on each instance"),
        *prose(claim.foil.description if claim.foil and result.foil else "", "Foil"),
    ]
    if uses := [link(id, name(id)) for id in claim.uses if id in checks.claims]:
        body.append(nodes.paragraph("", "", nodes.strong("", "Uses. "), *joined(uses)))
    if len(result.slacks) > 1:
        body += prose("; ".join(f"{label} {x}" for label, x in result.slacks.items()), "Slack")
    if result.slack:
        body += prose("The tightest instance:")
        body.append(code([line[2:] for line in finding(result.slack.case, "true")]))
    if result.figures:
        body.append(code([f"{k} = {x['value']} ± {x['error']}" for k, x in result.figures.items()]))
    return [*body, code([_source(claim)], "python"), code([checks.commands[claim.id]], "console")]


def _source(claim: Claim) -> str:
    """The claim's body and, where it is a statement of its own, the line that makes the record."""
    module = sys.modules[claim.conclusions.__module__]
    names = [getattr(claim.conclusions, "__name__", "")]
    names += [k for k, v in vars(module).items() if isinstance(v, Claim) and v.id == claim.id]
    found = [_definitions(module)[name] for name in names if name in _definitions(module)]
    return "\n\n\n".join(dict.fromkeys(found)) or inspect.getsource(claim.conclusions)


@cache
def _definitions(module: ModuleType) -> dict[str, str]:
    text = inspect.getsource(module)
    lines, found = text.splitlines(), {}
    for node in ast.parse(text).body:
        if isinstance(node, ast.FunctionDef):
            first = (node.decorator_list[0] if node.decorator_list else node).lineno
            found[node.name] = "\n".join(lines[first - 1 : node.end_lineno])
        elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            found[node.targets[0].id] = "\n".join(lines[node.lineno - 1 : node.end_lineno])
    return found

"""The block that shows one claim: its statement, its verdict, and how that was reached."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from docutils import nodes

from verify.claims import Claim, Result, Verdict
from verify.claims.instances import used
from verify.claims.standing import AS_PRINTED, standing
from verify.logic.replay import lemma_of
from verify.mdp import MDP, HardMDP
from verify.report.document import Table, counted, led
from verify.report.results import remark, tested
from verify.report.witnesses import compared, figure, short, values, witness
from verify.sphinx.checks import Checks, label, link_to, paper_of
from verify.sphinx.drawings import LEGEND, diagram, drawable
from verify.sphinx.elements import badge, folded, inline, joined, paragraph, prose, status, table
from verify.sphinx.lines import proof_lines
from verify.sphinx.numbers import numbers_of
from verify.sphinx.source import plain, source

_ERRATA = {"slip": "Erratum (a slip)", "reading": "Erratum (perhaps only in our copy)"}


def block(id: str, checks: Checks, *, compact: bool) -> nodes.Element:
    """A compact block is folded to its heading, unless the claim is an erratum or a repair."""
    claim, result = checks.claims[id], checks.results[id]
    numbers = "".join(f", ({n})" for n in numbers_of(claim) if f"({n})" != claim.name)
    name = nodes.strong("", f" {checks.name(id)}")
    heading = [badge(result), name, f"{numbers}. ", *inline(claim.title)]
    is_proved = result.verdict == Verdict.PROVED
    links = {"It repairs ": id.removesuffix(".repaired"), "Its repair is ": f"{id}.repaired"}
    others = [(k, checks.verdict(x)) for k, x in links.items() if x != id and x in checks.claims]
    # A proof is shown only if this build accepted its lines.
    lemma = result.premises is not None and lemma_of(claim)
    figures = [(name, figure(**x)) for name, x in result.figures.items()]
    body = [
        stated(claim, checks),
        *prose(claim.reading, "Reading", "claim-note"),
        *(paragraph(*x, style="claim-note claim-counterpart") for x in others),
        *_erratum(claim, result, checks),
        *([_premises(result.premises, checks)] if result.premises else []),
        *(proof_lines(lemma, nodes.make_id(label(id)), checks) if lemma else []),
        *_lapses(claim, checks),
        *prose("" if is_proved else result.method, "Method", "claim-note"),
        *([table(["Computed", "Value"], figures)] if figures else []),
        paragraph(*_facts(claim, result, checks), style="claim-facts"),
        folded(["Its test, source and command"], _evidence(claim, result, checks), "fold-aside"),
    ]
    if compact:
        body = [folded(heading, body, unfolded=bool(claim.erratum or claim.is_repair or figures))]
    else:
        body.insert(0, paragraph(*heading, style="claim-heading"))
    classes = ["claim", f"claim-{status(result)}", *["claim-step"] * compact]
    numbered = "" if compact or claim.step_of else id
    about = {"paper": paper_of(id), "statement": numbered, "claim": id}
    return nodes.container("", *body, classes=classes, **about)


def stated(claim: Claim, checks: Checks) -> nodes.Node:
    """Its statement, in which each symbol is a link."""
    with checks.terms.marking():
        return nodes.compound("", *prose(claim.text), classes=["claim-statement"])


def _erratum(claim: Claim, result: Result, checks: Checks) -> list[nodes.Node]:
    """What is wrong, the witness as this build replayed it, and what follows."""
    if not claim.erratum:
        return []
    return [
        *prose(claim.erratum.explanation, _ERRATA.get(claim.severity(claim.erratum), "Erratum")),
        *counterexample(claim, result),
        *prose(claim.erratum.consequence, "Consequence"),
        paragraph(_findings(claim, checks, False, "In the errata:"), style="claim-note"),
    ]


def _findings(claim: Claim, checks: Checks, of_lapses: bool, opening: str) -> nodes.Node:
    """Links to the findings that report its erratum, or its lapses, if the book shows them."""

    def found() -> list[nodes.Node]:
        links = [
            link_to(finding.anchor, str(number))
            for number, finding in checks.findings[paper_of(claim.id)].items()
            if any(x.claim.id == claim.id and x.is_lapse == of_lapses for x in finding.entries)
            and finding.anchor in checks.places
        ]
        words = nodes.Text(f"{opening} finding{'s' * bool(links[1:])} ")
        return [words, *joined(links)] if links else []

    return checks.later(found)


def _premises(premises: Iterable[str], checks: Checks) -> nodes.Node:
    cited = {x: nodes.inline("", "", *inline(f"{x} (cited)")) for x in premises}
    named = [checks.verdict(x) if x in checks.claims else words for x, words in cited.items()]
    opening = "The machine checked that this follows from "
    return paragraph(opening, *joined(named, "; "), ".", lead="Premises", style="claim-premises")


def _lapses(claim: Claim, checks: Checks) -> list[nodes.Node]:
    if not claim.lapses:
        return []
    gaps = sum(not lapse.mending for lapse in claim.lapses)
    heading = [
        f"The printed proof has {counted(len(claim.lapses), 'lapse')} of logic, ",
        nodes.strong("", f"with {counted(gaps, 'open gap')}") if gaps else "mended",
        _findings(claim, checks, True, ": see"),
    ]
    body = []
    for lapse in claim.lapses:
        body += prose(lapse.flaw, "Lapse" if lapse.mending else "Open gap")
        body += prose(lapse.mending or "", "Mending")
    return [folded(heading, body)]


def _facts(claim: Claim, result: Result, checks: Checks) -> list[nodes.Node]:
    """Of a proved claim the test says nothing more, and so is left to the fold."""
    facts = ["proved by machine"] if result.verdict == Verdict.PROVED else _tested(result)
    if not claim.step_of and not claim.erratum and not claim.is_of_the_model:
        word = standing([claim.id], checks.claims, checks.results).word
        # No paper prints the proof of a repair.
        facts += [f"the paper's proof {word}"] * (not claim.is_repair or word != AS_PRINTED)
    return joined([nodes.literal("", claim.id), *map(nodes.Text, facts)], " · ")


def _tested(result: Result) -> list[str]:
    facts = [f"evidence: {result.evidence}"] * (result.verdict != Verdict.PROVED)
    if result.verdict != Verdict.REFUTED:
        facts.append(counted(result.instances, "instance"))
    if (slack := result.main_slack) and slack.kind != "identity":
        facts.append(short(f"slack: {slack}"))
    facts += [f"foil {result.foil}"] * bool(result.foil)
    # The block has its premises, and its erratum, elsewhere.
    more = remark(replace(result, premises=result.premises and ()))
    return facts + [more] * (bool(more) and result.verdict != Verdict.REFUTED)


def _evidence(claim: Claim, result: Result, checks: Checks) -> list[nodes.Node]:
    is_proved = result.verdict == Verdict.PROVED
    body = [
        *prose(claim.citation, "Source"),
        *prose("; ".join(_tested(result)) + "." if is_proved else "", "The test"),
        *prose(claim.method if is_proved else "", "Its method"),
        *prose("; ".join(claim.hypotheses), "Hypotheses checked on each instance"),
        *prose(claim.foil.description if claim.foil and result.foil else "", "Foil"),
    ]
    if uses := [checks.link(id) for id in claim.uses if id in checks.claims]:
        body.append(paragraph(*joined(uses), lead="Uses"))
    body += _set(led({short(name): short(text) for name, text in tested(result).items()}))
    if slack := result.main_slack or result.slack:
        body += _set(compared(slack.case, "The tightest instance"))
    code = {"python": source(claim), "console": checks.commands[claim.id]}
    return [*body, *(nodes.literal_block(x, x, language=kind) for kind, x in code.items())]


def counterexample(claim: Claim, result: Result) -> list[nodes.Node]:
    """What fails, in a sentence, and then the instance, with each small MDP in it drawn."""
    if not (found := witness(claim, result)):
        return []
    doubt = f" ({found.evidence}, not certified)" * (not found.certain)
    shown = used(found.case.instance, found.case.unused)
    drawn = {key: M for key in shown if drawable(M := found.case.instance[key])}
    in_figures = {f"{M}.{x}".removeprefix("M.") for M in drawn for x in "Pr"}
    exact = claim.erratum.witness if claim.erratum else {}
    records = _records({key: value for key, value in exact.items() if key in shown})
    return [
        *prose(found.sentence, f"Counterexample{doubt}"),
        *map(diagram, drawn.values()),
        *prose(LEGEND * bool(drawn), style="claim-note"),
        *_set(values([row for row in found.rows() if row.symbol not in in_figures])),
        *(node for text in records for node in prose(text, style="claim-note")),
    ]


def _set(blocks: Iterable[Any]) -> list[nodes.Node]:
    """The tables and paragraphs of a document."""
    return [y for x in blocks for y in ([table(*x)] if isinstance(x, Table) else prose(*x))]


def _records(instance: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    """What each record in an instance stands for, from the first paragraph of its docstring."""
    for key, value in instance.items():
        if dataclasses.is_dataclass(value) and not isinstance(value, MDP | HardMDP):
            about = plain(type(value).__doc__)
            # A dataclass without a docstring is given its signature for one.
            if not about.startswith(f"{type(value).__name__}("):
                yield f"{prefix}{key}: {about}"
            fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
            yield from _records(fields, f"{prefix}{key}.")

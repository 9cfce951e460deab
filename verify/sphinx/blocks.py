"""The block that shows one claim: its statement, its verdict, and how that was reached."""

from dataclasses import replace

from docutils import nodes

from verify.claims import Claim, Result, Verdict
from verify.claims.standing import AS_PRINTED, standing
from verify.logic.replay import lemma_of
from verify.report.results import remark, search
from verify.report.witnesses import short
from verify.sphinx.checks import Checks
from verify.sphinx.elements import badge, counted, inline, joined, paragraph, prose, status
from verify.sphinx.folding import folded
from verify.sphinx.lines import proof_lines
from verify.sphinx.numbers import numbers_of
from verify.sphinx.places import label, link, named_verdict, see_also
from verify.sphinx.source import source
from verify.sphinx.witnesses import counterexample, figures, tightest

_ERRATA = {"slip": "Erratum (a slip)", "reading": "Erratum (perhaps only in our copy)"}


def block(id: str, checks: Checks, *, compact: bool) -> nodes.Element:
    """A compact block is folded to its heading, unless the claim is an erratum or a repair."""
    claim, result = checks.claims[id], checks.results[id]
    numbers = "".join(f", ({n})" for n in numbers_of(claim) if f"({n})" != claim.name)
    name = nodes.strong("", f" {checks.name(id)}")
    heading = [badge(result), name, nodes.Text(f"{numbers}. "), *inline(claim.title)]
    is_proved = result.verdict == Verdict.PROVED
    body = [
        stated(claim, checks),
        *prose(claim.reading, "Reading", "claim-note"),
        *_counterpart(claim, checks),
        *_erratum(claim, result, checks),
        *_premises(result, checks),
        *_proof(claim, result, checks),
        *_lapses(claim, checks),
        *prose("" if is_proved else result.method, "Method", "claim-note"),
        *figures(result),
        paragraph(*_facts(claim, result, checks), style="claim-facts"),
        folded([nodes.Text("Its test, source and command")], _evidence(claim, result, checks)),
    ]
    if compact:
        unfolded = bool(claim.erratum or claim.is_repair or result.figures)
        children: list[nodes.Node] = [folded(heading, body, unfolded=unfolded, aside=False)]
    else:
        children = [paragraph(*heading, style="claim-heading"), *body]
    classes = ["claim", f"claim-{status(result)}", *["claim-step"] * compact]
    numbered = "" if compact or claim.step_of else id
    about = {"paper": id.partition(".")[0], "statement": numbered, "claim": id}
    return nodes.container("", *children, classes=classes, **about)


def stated(claim: Claim, checks: Checks) -> nodes.Node:
    """Its statement, in which each symbol is a link."""
    with checks.terms.marking():
        return nodes.compound("", *prose(claim.text), classes=["claim-statement"])


def _counterpart(claim: Claim, checks: Checks) -> list[nodes.Node]:
    """Links between a printed statement and its repair."""
    others = {
        "It repairs ": claim.id.removesuffix(".repaired"),
        "Its repair is ": f"{claim.id}.repaired",
    }
    return [
        paragraph(words, named_verdict(id, checks), style="claim-note claim-counterpart")
        for words, id in others.items()
        if id != claim.id and id in checks.claims
    ]


def _proof(claim: Claim, result: Result, checks: Checks) -> list[nodes.Node]:
    """Nothing, unless this build accepted its lines."""
    if result.premises is None or not (lemma := lemma_of(claim)):
        return []
    return proof_lines(lemma, nodes.make_id(label(claim.id)), checks)


def _erratum(claim: Claim, result: Result, checks: Checks) -> list[nodes.Node]:
    """What is wrong, the witness as this build replayed it, and what follows."""
    if not claim.erratum:
        return []
    return [
        *prose(claim.erratum.explanation, _ERRATA.get(claim.severity(claim.erratum), "Erratum")),
        *counterexample(claim, result),
        *prose(claim.erratum.consequence, "Consequence"),
        paragraph(_findings(claim, checks, "erratum", "In the errata:"), style="claim-note"),
    ]


def _findings(claim: Claim, checks: Checks, kind: str, opening: str) -> nodes.Node:
    """Links to the findings that report its erratum, or its lapses, if the book shows them."""
    targets = {
        finding.anchor: str(number)
        for number, finding in checks.findings[claim.id.partition(".")[0]].items()
        if any(entry.claim.id == claim.id and entry.kind == kind for entry in finding.entries)
    }
    return see_also(checks, f"{opening} finding", targets)


def _premises(result: Result, checks: Checks) -> list[nodes.Node]:
    if not result.premises:
        return []
    named = [
        named_verdict(x, checks)
        if x in checks.claims
        else nodes.inline("", "", *inline(x), nodes.Text(" (cited)"))
        for x in result.premises
    ]
    opening = "The machine checked that this follows from "
    return [paragraph(opening, *joined(named, "; "), ".", lead="Premises", style="claim-premises")]


def _lapses(claim: Claim, checks: Checks) -> list[nodes.Node]:
    if not claim.lapses:
        return []
    gaps = sum(not lapse.mending for lapse in claim.lapses)
    heading = [
        nodes.Text(f"The printed proof has {counted(len(claim.lapses), 'lapse')} of logic, "),
        nodes.strong("", f"with {counted(gaps, 'open gap')}") if gaps else nodes.Text("mended"),
        _findings(claim, checks, "lapse", ": see"),
    ]
    body = [
        node
        for lapse in claim.lapses
        for node in (
            *prose(lapse.flaw, "Lapse" if lapse.mending else "Open gap"),
            *prose(lapse.mending or "", "Mending"),
        )
    ]
    return [folded(heading, body, aside=False)]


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


def _measured(result: Result) -> list[nodes.Node]:
    extremes = [
        f"{name}: at {'most' if entry['largest'] else 'least'} {entry['value']}"
        for name, entry in result.measured.items()
    ]
    apart = ", each at an instance of its own" * (len(extremes) > 1)
    return prose(short("; ".join(extremes)), f"Extremes over the search{apart}")


def _evidence(claim: Claim, result: Result, checks: Checks) -> list[nodes.Node]:
    is_proved = result.verdict == Verdict.PROVED
    body = [
        *prose(claim.citation, "Source"),
        *prose("; ".join(_tested(result)) + "." if is_proved else "", "The test"),
        *prose(claim.method if is_proved else "", "Its method"),
        *prose("; ".join(claim.hypotheses), "Hypotheses checked on each instance"),
        *prose(claim.foil.description if claim.foil and result.foil else "", "Foil"),
    ]
    if uses := [link(id, checks) for id in claim.uses if id in checks.claims]:
        body.append(paragraph(*joined(uses), lead="Uses"))
    if len(result.slacks) > 1:
        body += prose(short("; ".join(f"{k} {x}" for k, x in result.slacks.items())), "Slack")
    body += _measured(result)
    body += prose(short(" ".join(search(result))))
    if slack := result.main_slack or result.slack:
        body += tightest(slack.case)
    code = {"python": source(claim), "console": checks.commands[claim.id]}
    return [*body, *(nodes.literal_block(x, x, language=kind) for kind, x in code.items())]

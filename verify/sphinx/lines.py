"""The lines of a machine-checked proof, each with links to what it follows from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from docutils import nodes

from verify.arithmetic.formula import Node, Proposition
from verify.claims.proving.scalar_proofs import automatic
from verify.logic import replay
from verify.logic.interpretations import Carried
from verify.logic.printing.breaking import broken
from verify.logic.printing.clashes import nodes as parts_of
from verify.logic.printing.clauses import capitalised, conjuncts, listed, words
from verify.logic.printing.tex import inline as chain
from verify.logic.printing.tex import marked, tex
from verify.logic.printing.wording import notation_of
from verify.logic.statements import Lemma
from verify.logic.tactics.facts import Fact
from verify.logic.tactics.transcript import Line
from verify.sphinx.checks import Checks
from verify.sphinx.elements import counted, inline, joined, paragraph
from verify.sphinx.folding import folded
from verify.sphinx.places import link, link_to

_WIDEST = 24
"""A wider formula is set in pieces, between which a browser may break the line."""
_UNCITED = "A line may also rest on earlier lines and hypotheses that it does not name."
_RULES = {"calculus": "the scalar prover", "term by term": "comparing terms"}
_SCHEMES = {
    "induction": "By induction on {}: we suppose one case, and show the next.",
    "strong induction": "By induction on {}: we suppose all smaller cases.",
    "term by term": "We compare the terms.",
}


def proof_lines(lemma: Lemma, anchor: str, checks: Checks) -> list[nodes.Node]:
    """The proof, folded. ``anchor`` is that of the statement. An automatic proof has no lines."""
    is_written = lemma.statement.rest or lemma.attached not in (None, automatic)
    if not is_written or not (lines := replay.outline(lemma)[0]):
        return []
    with checks.terms.marking(), notation_of([lemma.statement.formula], in_full=frozenset()):
        rows = list(_Proof(lemma, lines, anchor, checks).rows(0, len(lines)))
    rows += [paragraph(_UNCITED, style="claim-note")] * (len(lines) > 1)
    heading = nodes.Text(f"The proof that the machine checked, in {counted(len(lines), 'line')}")
    return [folded([heading], rows, style="fold-proof")]


def lemma_name(lemma: Lemma) -> str:
    return lemma.name.replace("_", " ").strip()


@dataclass
class _Proof:
    lemma: Lemma
    lines: Sequence[Line]
    anchor: str
    checks: Checks
    places: dict[str, str] = field(default_factory=dict)
    """The anchor of each line so far, by its name."""

    def rows(self, start: int, stop: int) -> Iterator[nodes.Node]:
        """These lines, each with those that are nested beneath it."""
        while start < stop:
            line = self.lines[start]
            end = next(
                (k for k in range(start + 1, stop) if self.lines[k].depth <= line.depth), stop
            )
            row = self._row(line, start, end)
            self.places[line.name] = f"{self.anchor}-line-{start + 1}"
            row["ids"].append(self.places[line.name])
            yield row
            start = end

    def _row(self, line: Line, k: int, end: int) -> nodes.Element:
        number = nodes.inline("", "", *inline(line.name), classes=["line-name"])
        rule = line.by[0] if line.by else ""
        if end == k + 1:
            text = capitalised(words(line.formula))
            return paragraph(number, *_flowing(text), *self._by(line), style="line")
        if rule == "calc":
            first = paragraph(number, *_flowing(f"${tex(line.formula.args[0])}$"), style="line")
            links = nodes.compound("", *map(self._link, self.lines[k + 1 : end]))
            return nodes.compound("", first, links, classes=["line-chain"])
        if rule in _SCHEMES:
            scheme = _SCHEMES[rule].format(f"${tex(line.formula.args[0])}$")
            text = f"We show that {words(line.formula)}. {scheme}"
        else:
            text = _supposing(line.formula)
        by = self._by(line, "The first case is by", but=rule)
        head = paragraph(number, *_flowing(text), *by, style="line")
        body = nodes.compound("", *self.rows(k + 1, end), classes=["line-body"])
        return nodes.compound("", head, body, classes=["line-block"])

    def _link(self, line: Line) -> nodes.Node:
        text = chain(["{}", line.formula.op, tex(line.formula.args[1])])
        return paragraph(*_flowing(f"${text}$"), *self._by(line), style="line")

    def _by(self, line: Line, opening: str = "by", but: str = "") -> list[nodes.Node]:
        sources = [_original(x) for x in line.sources]
        reasons: list[list[nodes.Node]] = []
        for name in (x for x in line.by if x != but):
            own = [x for x in sources if _name(x) == name]
            if name == "definition":
                reasons.append(inline(_definitions(own)))
            else:
                reasons.append([self._reason(name, own[0] if own else None)])
        shown = joined([nodes.inline("", "", *reason) for reason in reasons])
        return [nodes.inline("", f" {opening} ", *shown, classes=["line-by"])] if shown else []

    def _reason(self, name: str, source: Any) -> nodes.Node:
        if isinstance(source, Lemma) and source.name not in self.checks.claims:
            key = self.checks.terms.key(source)
            return link_to(key, f"“{lemma_name(source)}”", key=key)
        if name in self.checks.claims:
            return link(name, self.checks.name(name))
        if name in self.places:
            text = inline(f"line {name}" if name.isdigit() else name)
            return nodes.reference("", "", *text, refuri=f"#{self.places[name]}")
        for each in self.lemma.statement.assumptions:
            if name in (each.label, *each.parts):
                if each.written_out:
                    return nodes.reference("", "", *inline(name), refuri=f"#{self.anchor}")
                return nodes.inline("", "", *inline(marked(each, name)))
        return nodes.inline("", "", *inline(_RULES.get(name, name)))


def _original(source: Any) -> Any:
    return _original(source.source) if isinstance(source, Carried) else source


def _name(source: Any) -> str:
    return source.name if isinstance(source, Fact) else replay.name_of(source)


def _definitions(facts: Sequence[Fact]) -> str:
    """Which definitions are cited. Each such fact begins with its term, if that has a name."""
    named = ((x for x in parts_of([fact.formula]) if x.op == "defined") for fact in facts)
    terms = list(
        dict.fromkeys(f"${tex(x)}$" for each in named if (x := next(each, None)) is not None)
    )
    return f"the definition{'s' * bool(terms[1:])} of {listed(terms)}" if terms else "definition"


def _supposing(goal: Node) -> str:
    """What a block fixes and supposes, and what is then left to show."""
    fixed, supposed = list[str](), list[Node]()
    while goal.op in ("forall", "implies"):
        first, goal = goal.args
        if first.op == "symbol":
            fixed.append(f"${tex(first)}$")
        else:
            supposed += conjuncts(first)
    aim = "We reach a contradiction." if goal.op == "not" else f"We show that {words(goal)}."
    supposed += goal.args[:1] * (goal.op == "not")
    given = words(Proposition("and", *supposed)) if supposed else ""
    return f"Fix {listed(fixed)}. " * bool(fixed) + f"Suppose that {given}. " * bool(given) + aim


def _flowing(text: str) -> Iterator[nodes.Node]:
    """Prose whose formulas have their full size, and may go on to another line."""
    for node in inline(text):
        if not isinstance(node, nodes.math):
            yield node
            continue
        for k, piece in enumerate(broken(node.astext(), _WIDEST)):
            yield from [nodes.Text("\u200b")] * bool(k)
            yield nodes.math("", rf"\displaystyle {'{}' * bool(k)}{piece}")

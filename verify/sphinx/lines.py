"""The lines of a machine-checked proof, each with links to what it follows from."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Any

from docutils import nodes

from verify.arithmetic.formula import Node, Proposition
from verify.claims.proving.scalar_proofs import automatic
from verify.logic import replay
from verify.logic.interpretations import Carried
from verify.logic.printing import clashes, clauses
from verify.logic.printing.breaking import broken
from verify.logic.printing.clauses import capitalised, conjuncts, listed, words
from verify.logic.printing.lettering import unmarked
from verify.logic.printing.tex import inline as chain
from verify.logic.printing.tex import marked, tex
from verify.logic.printing.wording import notation_of
from verify.logic.statements import Lemma
from verify.logic.tactics.transcript import Fact
from verify.report.document import counted
from verify.sphinx.checks import Checks
from verify.sphinx.elements import folded, inline, joined, paragraph

_WIDEST = 30
"""A wider formula is set in pieces, between which a browser may break the line."""
_UNCITED = "A line may also rest on earlier lines and hypotheses that it does not name."
_RULES = {"calculus": "the scalar prover", "term by term": "comparing terms"}
_SCHEMES = {
    "induction": "By induction on ${}$: we suppose one case, and show the next.",
    "strong induction": "By induction on ${}$: we suppose all smaller cases.",
    "term by term": "We compare the terms.",
}


def proof_lines(lemma: Lemma, anchor: str, checks: Checks) -> list[nodes.Node]:
    """The proof, folded. ``anchor`` is that of the statement. An automatic proof has no lines."""
    is_written = lemma.statement.rest or lemma.attached not in (None, automatic)
    if not is_written or not (lines := replay.outline(lemma)[0]):
        return []
    proof = _Proof(lemma, anchor, checks)
    with checks.terms.marking(), notation_of([lemma.statement.formula], in_full=frozenset()):
        rows = list(proof.rows(lines))
    rows += [paragraph(_UNCITED, style="claim-note")] * (proof.count > 1)
    heading = f"The proof that the machine checked, in {counted(proof.count, 'line')}"
    return [folded([heading], rows, "fold-aside fold-proof")]


class _Proof:
    """``places`` has the anchor of each line so far, and what it is called, by its own name."""

    def __init__(self, lemma: Lemma, anchor: str, checks: Checks) -> None:
        self.lemma, self.anchor, self.checks, self.count = lemma, anchor, checks, 0
        self.places: dict[str, tuple[str, str]] = {}

    def rows(self, lines: Sequence[Fact]) -> Iterator[nodes.Node]:
        """These lines, each with those that are nested beneath it. A repetition is left out."""
        tops = [k for k, line in enumerate(lines) if line.depth == lines[0].depth]
        before = None
        for k, end in pairwise([*tops, len(lines)]):
            line = lines[k]
            is_copy = not line.rule and {*line.sources} == {before}
            if before and is_copy and tex(line.formula) == tex(before.formula):
                self.places[line.name] = self.places[before.name]
                continue
            self.count += 1
            name = str(self.count) if line.name.isdigit() else line.name.replace("_", " ")
            anchor, before = f"{self.anchor}-line-{self.count}", line
            row = self._row(name, *lines[k:end])
            row["ids"].append(anchor)
            self.places[line.name] = anchor, f"line {name}" if name.isdigit() else name
            yield row

    def _row(self, called: str, line: Fact, *inner: Fact) -> nodes.Element:
        name = nodes.inline("", "", *inline(called), classes=["line-name"])
        rule, first = line.rule, line.formula.args[:1]
        if not inner:
            text = capitalised(words(line.formula))
            return paragraph(name, *_flowing(text), *self._by(line), style="line")
        if rule == "calc":
            start = paragraph(name, *_flowing(f"${tex(*first)}$"), style="line")
            links = nodes.compound("", *map(self._link, inner))
            return nodes.compound("", start, links, classes=["line-chain"])
        if rule in _SCHEMES:
            text = f"We show that {words(line.formula)}. {_SCHEMES[rule].format(tex(*first))}"
        else:
            text = _supposing(line.formula)
        by = self._by(line, "The first case is by") if line.sources else []
        head = paragraph(name, *_flowing(text), *by, style="line")
        body = nodes.compound("", *self.rows(inner), classes=["line-body"])
        return nodes.compound("", head, body, classes=["line-group"])

    def _link(self, line: Fact) -> nodes.Node:
        text = chain(["{}", line.formula.op, tex(line.formula.args[1])])
        return paragraph(*_flowing(f"${text}$"), *self._by(line), style="line")

    def _by(self, line: Fact, opening: str = "by") -> list[nodes.Node]:
        sources = list(dict.fromkeys(map(_original, line.sources)))
        defining = [x for x in sources if isinstance(x, Fact) and x.name == "definition"]
        reasons = [inline(_RULES[line.rule])] if line.rule in _RULES else []
        reasons += [self._reason(x) for x in sources if x not in defining]
        reasons += [inline(_definitions(defining))] * bool(defining)
        once = {"".join(map(str, x)): nodes.inline("", "", *x) for x in reasons}
        shown = joined(list(once.values()))
        return [nodes.inline("", f" {opening} ", *shown, classes=["line-by"])] if shown else []

    def _reason(self, source: Any) -> list[nodes.Node]:
        if not isinstance(source, Fact):
            is_shown = (id := replay.name_of(source)) in self.checks.claims
            return [self.checks.link(id) if is_shown else self.checks.fact(replay.lemma_of(source))]
        if (name := source.name) in self.places:
            return _to(*self.places[name])
        for each in self.lemma.statement.assumptions:
            if name in (each.label, *each.parts):
                if not each.written_out:
                    return inline(marked(each, each.label))
                if label := each.label or "".join(re.findall(r"^\(\S+\)", name)):
                    return _to(self.anchor, f"({label.strip('()')})")
                x = source.formula
                is_long = clauses.has_scopes(x) or clauses.needs_display(x)
                return _to(self.anchor, "a hypothesis" if is_long else unmarked(words(x)))
        return list(_flowing(name))


def _to(anchor: str, text: str) -> list[nodes.Node]:
    return [nodes.reference("", "", *inline(text), refuri=f"#{anchor}")]


def _original(source: Any) -> Any:
    return _original(source.source) if isinstance(source, Carried) else source


def _definitions(facts: Sequence[Fact]) -> str:
    """Which definitions are cited. Each such fact begins with its term, if that has a name."""
    named = ((x for x in clashes.nodes([y.formula]) if x.op == "defined") for y in facts)
    terms = list({f"${tex(x)}$": None for each in named for x in islice(each, 1)})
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

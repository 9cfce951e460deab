"""The ``equations`` directive: each numbered equation of a paper, and what accounts for it."""

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from verify.claims import Claim
from verify.claims.accounts import accounts
from verify.claims.equations import Unchecked
from verify.sphinx.checks import Checks, checks_of
from verify.sphinx.elements import inline, joined, prose, table
from verify.sphinx.numbers import row_label
from verify.sphinx.places import mark
from verify.sphinx.verdicts import named_verdict


class EquationsDirective(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        checks = checks_of(self.env.app)
        paper = checks.paper(self.arguments[0], self.env.docname)
        found = accounts(paper, checks.claims.values())
        if not found:
            return prose("The paper lists no numbered equations.")
        rows = [
            [
                [nodes.inline("", f"({number})", classes=["tag"])],
                joined([_account(entry, checks) for entry in entries], "; ")
                or [nodes.emphasis("", "Not accounted for")],
            ]
            for number, entries in found.items()
        ]
        shown = table(["Equation", "Account"], rows)
        shown["paper"] = paper.id
        for number, row in zip(found, shown.next_node(nodes.tbody)):
            mark(self.env, row, row_label(paper.id, number))
        return [shown]


def _account(entry: Claim | Unchecked, checks: Checks) -> nodes.Node:
    if isinstance(entry, Claim):
        return named_verdict(entry.id, checks)
    kind = nodes.emphasis("", f"{entry.kind.capitalize()}: ")
    return nodes.inline("", "", kind, *inline(entry.note))

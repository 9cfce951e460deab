"""A claim's name and verdict within a sentence, and the ``verdict`` role that writes one."""

from docutils import nodes
from sphinx.util.docutils import SphinxRole

from verify.claims import Claim
from verify.sphinx.checks import Checks, checks_of
from verify.sphinx.elements import badge, joined, status
from verify.sphinx.places import link


def named_verdict(id: str, checks: Checks, parts: list[Claim] | None = None) -> nodes.Node:
    """A link to a claim, with its verdict; for an id with ``parts``, with each of theirs."""
    ids = [part.id for part in parts] if parts else [id]
    results = {status(checks.results[part]): checks.results[part] for part in ids}
    shown = [link(ids[0], checks.name(id)), *map(badge, results.values())]
    return nodes.inline("", "", *joined(shown, " "), paper=id.partition(".")[0])


class VerdictRole(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        checks = checks_of(self.env.app)
        return [named_verdict(self.text, checks, checks.selected(self.text, self.env.docname))], []

"""The ``dependency-graph`` directive: statements, what each uses, and how each stands."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from verify.claims import Claim
from verify.claims.selection import beneath
from verify.claims.standing import AFTER_REPAIRS, AS_PRINTED, OPEN_GAP, dependants, standing
from verify.papers import name
from verify.sphinx.checks import checks_of, label

# Words and borders say all that the colours do.
_LOOKS = {
    AS_PRINTED: ("as printed", {"fillcolor": "#d7f0dc", "style": "filled,rounded"}),
    AFTER_REPAIRS: ("after repairs", {"fillcolor": "#fdeec2", "style": "filled,rounded,dashed"}),
    OPEN_GAP: ("open gap", {"fillcolor": "#f9d4d4", "style": "filled", "peripheries": "2"}),
}


class pending_graph(nodes.General, nodes.Element):
    """A graph waits until every page is read, since it links to them."""


class GraphDirective(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        return [pending_graph(head=self.arguments[0])]


def draw(app: Sphinx, doctree: nodes.document, page: str) -> None:
    def address(id: str) -> str:
        target, anchor = app.env.domaindata["std"]["anonlabels"][label(id)]
        return f"{app.builder.get_relative_uri(page, target)}#{anchor}"

    for node in list(doctree.findall(pending_graph)):
        svg = _svg(node["head"], checks_of(app).claims, address)
        node.replace_self(nodes.raw("", f'<div class="claim-graph">{svg}</div>', format="html"))


def _svg(head: str, claims: Mapping[str, Claim], address: Callable[[str], str]) -> str:
    import pygraphviz

    def whole(id: str) -> str:
        return ".".join(id.split(".")[:2])

    parts: dict[str, list[str]] = defaultdict(list)
    for claim in claims.values():
        if beneath(claim.id, head) and not claim.step_of:
            parts[whole(claim.id)].append(claim.id)
    graph = pygraphviz.AGraph(directed=True, strict=True, bgcolor="transparent", ranksep=0.35)
    graph.graph_attr.update(nodesep=0.12)
    graph.node_attr.update(shape="box", fontname="Helvetica", fontsize=12, margin="0.1,0.06")
    graph.edge_attr.update(color="#7a7f87", arrowsize=0.7)
    for statement, ids in parts.items():
        word, look = _LOOKS[standing(ids, claims).word]
        mark = " †" * any(claims[id].erratum for id in ids)
        tooltip = claims[ids[0]].title or statement
        text = f"{name(statement)}{mark}\\n{word}"
        graph.add_node(statement, label=text, href=address(ids[0]), tooltip=tooltip, **look)
    graph.add_edges_from(
        (statement, whole(user))
        for id, users in dependants(claims).items()
        if id in parts.get(statement := whole(id), ())
        for user in users
        if whole(user) in parts and whole(user) != statement
    )
    graph.tred()
    svg = graph.draw(format="svg", prog="dot").decode()
    return re.sub(r' id="[^"]*"', "", svg[svg.index("<svg") :])

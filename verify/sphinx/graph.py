"""The ``dependency-graph`` directive: statements, what each uses, and how each stands."""

import html

from docutils import nodes

from verify.claims import Verdict
from verify.claims.ids import beneath
from verify.claims.standing import AFTER_REPAIRS, AS_PRINTED, NO_PROOF, OPEN_GAP, standing
from verify.report.dependencies import arrows, parts_of
from verify.report.typesetting import readable
from verify.sphinx.checks import Checks
from verify.sphinx.elements import FOLLOWS, drawing, status
from verify.sphinx.places import label, later

# Words and borders say all that the colours do. The weakest comes first.
_FILLS = {
    Verdict.REFUTED: ("refuted", "#f9d4d4"),
    Verdict.HOLDS: ("only holds", "#ffffff"),
    FOLLOWS: ("from premises", "#dfeafb"),
    Verdict.PROVED: ("proved", "#9cc2f5"),
}
_BORDERS = {
    AS_PRINTED: ("as printed", {"style": "filled,rounded"}),
    AFTER_REPAIRS: ("after repairs", {"style": "filled,rounded,dashed"}),
    NO_PROOF: ("no proof checked", {"style": "filled,rounded,dotted"}),
    OPEN_GAP: ("open gap", {"style": "filled", "peripheries": "2", "color": "#b3261e"}),
}


def graph(checks: Checks, head: str) -> list[nodes.Element]:
    checks.beneath(head)
    about = "The statements, and what each uses"
    return [later(checks, lambda: [drawing(_svg(head, checks), "claim-graph", about)])]


def _shown(ids: list[str], checks: Checks) -> tuple[str, list[str]]:
    """The weakest of a statement's parts, and the repairs that have stood in for some.

    A claim beneath a part, such as a test of it on special instances, is no part of its own.
    """
    kinds, repairs = set(), []
    for id in ids:
        if not any(beneath(id, other) for other in ids if other != id):
            while f"{id}.repaired" in ids and checks.results[id].verdict != Verdict.PROVED:
                repairs.append(id := f"{id}.repaired")
            kinds.add(status(checks.results[id]))
    return next(kind for kind in _FILLS if kind in kinds), repairs


def _svg(head: str, checks: Checks) -> str:
    import pygraphviz

    claims, parts = checks.claims, parts_of(head, checks.claims)
    graph = pygraphviz.AGraph(directed=True, strict=True, bgcolor="transparent", ranksep=0.35)
    # Unconnected parts stand beneath one another, so that the graph fits a page.
    graph.graph_attr.update(nodesep=0.12, pack=8, packmode="array_1")
    graph.node_attr.update(shape="box", fontname="Helvetica", fontsize=12, margin="0.1,0.06")
    graph.edge_attr.update(color="#7a7f87", arrowsize=0.7)
    for statement, ids in parts.items():
        kind, repairs = _shown(ids, checks)
        verdict, fill = _FILLS[kind]
        word, border = _BORDERS[standing(ids, claims, checks.results).word]
        mark = " †" * any(claims[id].erratum for id in ids)
        text = f"{checks.name(statement)}{mark}\\n{'repair ' * bool(repairs)}{verdict}\\n{word}"
        # Graphviz passes on whatever looks like an entity, and obeys a backslash.
        tooltip = html.escape(readable(claims[ids[0]].title) or statement).replace("\\", "&#92;")
        page, anchor = checks.places[label([*repairs, *ids][0])]
        href = f"{checks.app.builder.get_relative_uri(checks.page, page)}#{anchor}"
        graph.add_node(statement, label=text, href=href, tooltip=tooltip, fillcolor=fill, **border)
    graph.add_edges_from(arrows(parts, claims))
    graph.tred()
    return graph.draw(format="svg", prog="dot").decode()

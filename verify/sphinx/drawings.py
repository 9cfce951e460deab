"""What Graphviz draws: a small MDP, and the graph of a paper's statements."""

import html
import re
from collections.abc import Mapping
from typing import Any

from docutils import nodes

from verify.claims import Verdict
from verify.claims.standing import AFTER_REPAIRS, AS_PRINTED, NO_PROOF, OPEN_GAP
from verify.logic.printing.unicode import readable
from verify.report.dependencies import arrows, parts_of
from verify.report.statements import Statement
from verify.report.witnesses import number
from verify.sphinx.checks import Checks, label
from verify.sphinx.elements import FOLLOWS, status

_MAX_STATES, _MAX_ARROWS = 4, 12
LEGEND = (
    "Circles are states. An arrow is an action with its reward $r$; where the next state is "
    "random, it forks at a dot, with a probability on each branch."
)
_INDEX = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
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


def drawable(value: Any) -> bool:
    """Whether an encoded value is an MDP, and small enough to read as a diagram."""
    if not isinstance(value, Mapping) or not {"gamma", "P", "r"} <= value.keys():
        return False
    P = value["P"]
    if not isinstance(P, list) or len(P) > _MAX_STATES or not all(isinstance(x, list) for x in P):
        return False
    return sum(len(_branches(row)) for rows in P for row in rows) <= _MAX_ARROWS


def diagram(M: Mapping[str, Any]) -> nodes.Node:
    """A circle to each state, and an arrow to each action."""
    import pygraphviz

    graph = pygraphviz.AGraph(directed=True, strict=False, rankdir="LR", bgcolor="transparent")
    graph.graph_attr.update(nodesep=0.3, ranksep=0.15)
    graph.node_attr.update(shape="circle", width=0.4, fixedsize=True, fontname="Helvetica")
    graph.edge_attr.update(arrowsize=0.7, fontname="Helvetica", fontsize=11)
    graph.add_nodes_from(range(len(M["P"])))
    told = []
    for s, rows in enumerate(M["P"]):
        for a, row in enumerate(rows):
            action = f"a{str(a).translate(_INDEX)}: r = {number(M['r'][s][a])}"
            branches = _branches(row)
            if len(branches) == 1:
                graph.add_edge(s, *branches, label=action)
            else:
                graph.add_node(fork := f"{s}/{a}", shape="point", width=0.07)
                graph.add_edge(s, fork, label=action, arrowhead="none")
                for t, p in branches.items():
                    graph.add_edge(fork, t, label=number(p), style="dashed")
            ends = ", ".join(f"{t} with probability {number(p)}" for t, p in branches.items())
            told.append(f"From state {s}, {action}, to {ends}.")
    return _drawn(graph, "mdp-diagram", " ".join(told))


def _branches(row: list[Any]) -> dict[int, Any]:
    return {t: p for t, p in enumerate(row) if p not in (0, "0")}


def graph(checks: Checks, head: str) -> list[nodes.Element]:
    """The directive: statements, what each uses, and how each stands."""
    checks.beneath(head)
    return [checks.later(lambda: [_graph(head, checks)])]


def _graph(head: str, checks: Checks) -> nodes.Node:
    import pygraphviz

    claims, parts = checks.claims, parts_of(head, checks.claims)
    graph = pygraphviz.AGraph(directed=True, strict=True, bgcolor="transparent", ranksep=0.35)
    # Unconnected parts stand beneath one another, so that the graph fits a page.
    graph.graph_attr.update(nodesep=0.12, pack=8, packmode="array_1")
    graph.node_attr.update(shape="box", fontname="Helvetica", fontsize=12, margin="0.1,0.06")
    graph.edge_attr.update(color="#7a7f87", arrowsize=0.7)
    for statement, ids in parts.items():
        whole = Statement(claims, checks.results, statement, [claims[id] for id in ids])
        repairs = [form.id for form in whole.best() if form.is_repair]
        kinds = set(map(status, whole.ran(whole.best())))
        verdict, fill = next(_FILLS[kind] for kind in _FILLS if kind in kinds)
        word, border = _BORDERS[whole.standing(whole.parts).word]
        mark = " †" * any(claims[id].erratum for id in ids)
        text = f"{checks.name(statement)}{mark}\\n{'repair ' * bool(repairs)}{verdict}\\n{word}"
        # Graphviz passes on whatever looks like an entity, and obeys a backslash.
        tooltip = html.escape(readable(claims[ids[0]].title) or statement).replace("\\", "&#92;")
        page, anchor = checks.places[label([*repairs, *ids][0])]
        href = f"{checks.app.builder.get_relative_uri(checks.page, page)}#{anchor}"
        graph.add_node(statement, label=text, href=href, tooltip=tooltip, fillcolor=fill, **border)
    graph.add_edges_from(arrows(parts, claims))
    graph.tred()
    return _drawn(graph, "claim-graph", "The statements, and what each uses")


def _drawn(graph: Any, style: str, description: str) -> nodes.Node:
    """Graphviz's SVG, inline, so that its links work and the page's colours reach it."""
    svg = graph.draw(format="svg", prog="dot").decode()
    svg = re.sub(r' id="[^"]*"|<!--.*?-->|<title>.*?</title>', "", svg[svg.index("<svg") :])
    width = re.findall(r'width="(\d+)pt"', svg)[0]
    opening = f'<div class="scroller {style}" style="--width: {width}pt" role="group"'
    markup = f'{opening} aria-label="{html.escape(description)}">{svg}</div>'
    return nodes.raw("", markup, format="html")

"""A small MDP as a diagram: a circle to each state, and an arrow to each action."""

from collections.abc import Mapping
from typing import Any

from docutils import nodes

from verify.report.witnesses import number
from verify.sphinx.elements import drawing

MAX_STATES = 4
MAX_ARROWS = 12
LEGEND = (
    "Circles are states. An arrow is an action with its reward $r$; where the next state is "
    "random, it forks at a dot, with a probability on each branch."
)
_INDEX = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def drawable(value: Any) -> bool:
    """Whether an encoded value is an MDP, and small enough to read as a diagram."""
    if not isinstance(value, Mapping) or not {"gamma", "P", "r"} <= value.keys():
        return False
    P = value["P"]
    if not isinstance(P, list) or len(P) > MAX_STATES or not all(isinstance(x, list) for x in P):
        return False
    return sum(len(_branches(row)) for rows in P for row in rows) <= MAX_ARROWS


def diagram(M: Mapping[str, Any]) -> nodes.Node:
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
    return drawing(graph.draw(format="svg", prog="dot").decode(), "mdp-diagram", " ".join(told))


def _branches(row: list[Any]) -> dict[int, Any]:
    return {t: p for t, p in enumerate(row) if p not in (0, "0")}

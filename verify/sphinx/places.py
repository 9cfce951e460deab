"""Where things are in the book. A place is a Sphinx label, so it lasts as long as its page."""

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from verify.sphinx.elements import joined


class see_also(nodes.Inline, nodes.Element):
    """Links to those of its ``targets``, a text for each label, that some page has.

    ``opening`` is the words before them, for one link and for several. Without links it is dropped.
    """


def label(id: str) -> str:
    """The cross-reference label of a claim."""
    return f"claim-{id.lower()}"


def places(env: BuildEnvironment) -> dict[str, tuple[str, str]]:
    """The page and the anchor of each label."""
    return env.domaindata["std"]["anonlabels"]


def mark(env: BuildEnvironment, element: nodes.Element, name: str) -> None:
    """Give an element of the current page an anchor, unless an earlier one has this label."""
    if name not in places(env):
        element["ids"].append(nodes.make_id(name.replace("′", "-prime")))
        places(env)[name] = env.docname, element["ids"][-1]


def address(app: Sphinx, page: str, name: str) -> str:
    """The URL of a label, as seen from ``page``."""
    target, anchor = places(app.env)[name]
    return f"{app.builder.get_relative_uri(page, target)}#{anchor}"


def link(id: str, text: str) -> nodes.Node:
    """A link to the block that shows a claim."""
    return link_to(label(id), text)


def link_to(name: str, text: str, **attributes: str) -> nodes.Node:
    """A link to a label."""
    return addnodes.pending_xref(
        "",
        nodes.inline("", text),
        refdomain="std",
        reftype="ref",
        reftarget=name,
        refexplicit=True,
        refwarn=True,
        **attributes,
    )


def reference(app: Sphinx, page: str, name: str, *children: nodes.Node) -> nodes.Node:
    """A link in a page whose other references are already resolved."""
    target, anchor = places(app.env)[name]
    where = {"refid": anchor} if target == page else {"refuri": address(app, page, name)}
    return nodes.reference("", "", *children, internal=True, **where)


def resolve_see_also(app: Sphinx, doctree: nodes.document, page: str) -> None:
    for node in list(doctree.findall(see_also)):
        links = [
            reference(app, page, name, nodes.Text(text))
            for name, text in node["targets"].items()
            if name in places(app.env)
        ]
        opening = nodes.Text(node["opening"][len(links) > 1])
        node.replace_self([opening, *joined(links)] if links else [])

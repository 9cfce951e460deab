"""Mark each claim that ``certified.json`` says Coq has certified."""

import json
from pathlib import Path

from docutils import nodes
from sphinx import addnodes

RECORD, PAGE = "certified.json", "/manual/coq"


def mark(app, doctree):
    record = Path(app.srcdir, RECORD)
    certified = json.loads(record.read_text("utf-8"))["certified"] if record.exists() else ()
    for block in doctree.findall(lambda x: isinstance(x, nodes.container) and "claim" in x):
        if block["claim"] in certified:
            facts = next(x for x in block.findall(nodes.paragraph) if "claim-facts" in x["classes"])
            where = {"refdomain": "std", "reftype": "doc", "reftarget": PAGE, "refexplicit": True}
            link = addnodes.pending_xref("", nodes.inline("", "certified by Coq"), **where)
            facts += [nodes.Text(" · "), link]


def setup(app):
    app.connect("doctree-read", mark)

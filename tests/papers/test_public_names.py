"""The papers are examples to copy, so they import only what the API reference documents."""

import ast
import importlib
import re
from pathlib import Path

import pytest

import verify

ROOT = Path(verify.__file__).parent
PAGE = (Path(__file__).parents[2] / "book" / "manual" / "api.md").read_text("utf-8")
LISTED = {
    f"{module}.{name}"
    for module, names in re.findall(r"^\| `(verify[\w.]+)` \|(.*?)\|", PAGE, re.MULTILINE)
    for name in re.findall(r"`(\w+)`", names)
}
WHOLE = re.compile(r"verify(\.logic|\.theories\.\w+|\.logic\.library\.\w+)?")
"""The modules that the manual documents whole."""


def is_public(path):
    module, _, name = path.rpartition(".")
    if path in LISTED or WHOLE.fullmatch(path) or path.startswith("verify.papers."):
        return True
    if not WHOLE.fullmatch(module):
        return False
    found = importlib.import_module(module)
    return name == "*" or name in getattr(found, "__all__", vars(found))


def inner_names(source):
    """What a file takes from the package, by an import or from an imported module, unlisted."""
    nodes, imported = list(ast.walk(ast.parse(source))), {}
    for node in nodes:
        if isinstance(node, ast.Import):
            imported |= {x.asname or x.name: x.name for x in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            for x in node.names:
                path = f"{node.module}.{x.name}"
                imported[path if x.name == "*" else x.asname or x.name] = path
    modules = {path.rpartition(".")[0] for path in LISTED}
    paths = {path for path in imported.values() if path not in modules} | {
        f"{imported[node.value.id]}.{node.attr}"
        for node in nodes
        if isinstance(node, ast.Attribute) and imported.get(ast.unparse(node.value)) in modules
    }
    return sorted(path for path in paths if path.startswith("verify.") and not is_public(path))


def test_the_papers_import_only_public_names():
    files = sorted((ROOT / "papers").glob("*/**/*.py"))
    found = {str(file.relative_to(ROOT)): inner_names(file.read_text("utf-8")) for file in files}
    assert len(files) > 50
    assert not {file: names for file, names in found.items() if names}


@pytest.mark.parametrize(
    "source",
    [
        "from verify.logic.kernel.terms import sort",
        "from verify.logic import evaluation",
        "import verify.search.tape",
        "from verify.solvers import reps\nreps.newton",
        "def f():\n    from verify.mdp.validation import *",
    ],
)
def test_an_inner_name_is_found(source):
    assert len(inner_names(source)) == 1


def test_every_listed_name_exists():
    for module, _, name in (path.rpartition(".") for path in LISTED):
        assert hasattr(importlib.import_module(module), name), f"{module}.{name}"

"""The gallery is true, on its page, and written with public names."""

import ast
import importlib
from dataclasses import replace
from pathlib import Path

import pytest

import verify
from verify.sources import load

FOLDER = Path(__file__).parents[2] / "book" / "gallery"
FILES = sorted(FOLDER.glob("*.py"))
CLAIMS = load([str(file) for file in FILES])


@pytest.mark.parametrize("id", CLAIMS)
def test_a_result_stands(id):
    # The book runs the full search, and the foils with it.
    result = verify.check(replace(CLAIMS[id], foil=None, effort=0), verify.Budget(examples=15))
    assert result.verdict == ("proved" if CLAIMS[id].proof else "holds"), result.reason


def test_each_result_is_on_the_page():
    page = FOLDER.with_suffix(".md").read_text("utf-8")
    assert all(f"{{claim}} {id}\n" in page for id in CLAIMS)


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_only_public_names_are_used(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("verify"):
            module = importlib.import_module(node.module)
            public = getattr(module, "__all__", [x for x in vars(module) if x[0] != "_"])
            assert {alias.name for alias in node.names} <= {"*", *public}
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "v":
            assert node.attr in verify.__all__

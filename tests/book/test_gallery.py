"""The gallery is true, short, and written with public names."""

import ast
from dataclasses import replace
from pathlib import Path

import pytest

import verify
import verify.logic
from verify.papers.sources import load

FILE = Path(__file__).parents[2] / "book" / "gallery.py"
TREE = ast.parse(FILE.read_text("utf-8"))
CLAIMS = load([str(FILE)])


@pytest.mark.parametrize("id", CLAIMS)
def test_a_result_stands(id):
    # The book runs the full search, and the foils with it.
    claim = CLAIMS[id] if CLAIMS[id].proof else replace(CLAIMS[id], foil=None, effort=0)
    result = verify.check(claim, verify.Budget(examples=15))
    assert result.verdict == ("proved" if claim.proof else "holds"), result.reason


def test_each_result_takes_ten_lines_at_most_and_is_on_the_page():
    for node in TREE.body:
        if isinstance(node, ast.FunctionDef):
            assert node.end_lineno - node.decorator_list[0].lineno < 10, node.name
    page = FILE.with_suffix(".md").read_text("utf-8")
    assert all(f"{{claim}} {id}\n" in page for id in CLAIMS)


def test_only_public_names_are_used():
    public = {"verify": verify.__all__, "verify.logic": verify.logic.__all__}
    for node in ast.walk(TREE):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("verify"):
            assert {alias.name for alias in node.names} <= set(public[node.module])
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "v":
            assert node.attr in verify.__all__

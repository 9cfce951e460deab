"""A real notebook: the cells of the manual's page, and then some awkward values."""

import re
from pathlib import Path

import nbformat
import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbclient import NotebookClient

PAGE = (Path(__file__).parents[2] / "book" / "manual" / "notebooks.md").read_text("utf-8")
MARKUP = "<img src=x> **b** [a](b) | `c`"
AWKWARD = [
    f"from dataclasses import replace\nreplace(peak, title={MARKUP!r}, statement={MARKUP!r})",
    f"replace(M, states=({MARKUP!r}, '$1 or $x$'))",
    "verify.make_mdp([[[int(t == s) for t in range(99)]] for s in range(99)], [[0]] * 99, '1/2')",
]


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    cells = [*re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL), *AWKWARD]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
    folder = {"metadata": {"path": str(tmp_path_factory.mktemp("notebook"))}}
    NotebookClient(notebook, resources=folder, startup_timeout=300).execute()
    assert [[x.output_type for x in c.outputs] for c in notebook.cells] == [["execute_result"]] * 8
    return [cell.outputs[0].data for cell in notebook.cells]


def rendered(output):
    renderer = MarkdownIt().enable("table").use(dollarmath_plugin)
    return renderer.render(output["text/markdown"])


@pytest.mark.xdist_group("notebook")
def test_values_show_as_mathematics_and_tables(outputs):
    result, witness, claim, mdp, solution = map(rendered, outputs[:5])
    assert "reps.lemma3: refuted" in result and "Counterexample" in result
    assert "<td>9/10</td>" in result and "<td>9/10</td>" in witness
    assert "<h4>peak" in claim and 'class="math block"' in claim
    assert mdp.count("<tr>") == 4 and "<td>1: 1</td>" in mdp
    assert "objective is 1.5" in solution and "<td>2.0</td>" in solution
    assert max(len(output["text/plain"]) for output in outputs) < 100


@pytest.mark.xdist_group("notebook")
def test_text_stays_text_and_tables_stay_short(outputs):
    claim, named, large = map(rendered, outputs[5:])
    for page in claim, named:
        assert page.count("&lt;img src=x&gt; **b** [a](b) | `c`") >= 2 and "<img" not in page
    assert "<td>$1 or $x$</td>" in named
    assert large.count("<tr>") == 31 and "first 30 rows of 99" in large

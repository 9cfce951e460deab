"""The manual and the README, executed or compared as a reader would find them."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def blocks(language, page):
    fenced = re.findall(r"^(`{3,})(\w*)\n(.*?)^\1$", page, re.DOTALL | re.MULTILINE)
    return [body for _, kind, body in fenced if kind == language]


def python_of(name):
    page = (ROOT / "book" / "manual" / f"{name}.md").read_text("utf-8")
    return "\n".join(blocks("python", page))


def checked(project, code, *ids):
    (project.path / "test_page.py").write_text(code, "utf-8")
    options = "--examples=30", "--jobs=1", "--json"
    done = project.run("verify", "check", "test_page.py", *ids, *options)
    return json.loads(done.stdout)["results"]


def test_the_python_of_getting_started_runs(project):
    shutil.copy(ROOT / "tests" / "data" / "machine.csv", project.path)
    (project.path / "first.py").write_text(python_of("getting_started"))
    assert project.run("first").stdout.startswith("6.70" + "90" * 23)


@pytest.mark.parametrize(
    ("name", "ids"), [("theorems", ["logarithm", "rate"]), ("models", ["annuity", "bounded"])]
)
def test_the_theorems_of_a_page_are_proved(project, name, ids):
    verdicts = {result["id"]: result["verdict"] for result in checked(project, python_of(name))}
    assert verdicts == {f"mine.{id}": "proved" for id in ids}


def test_a_false_line_fails_as_the_manual_says(project):
    code = python_of("theorems").replace("1 / delta(t) + c,", "1 / delta(t) + 2 * c,")
    (result,) = checked(project, code, "mine.rate")
    assert result["verdict"] == "undecided"
    assert all(part in result["reason"] for part in ["test_page.py:", "Goal:", "Facts:", "false"])


def test_the_readme_agrees_with_the_ledger():
    ledger = json.loads((ROOT / "tests" / "ledger.json").read_bytes())["claims"]
    shown = blocks("text", (ROOT / "README.md").read_text("utf-8"))[0]
    _heading, *sample, _, total = shown.splitlines()
    for line in sample:
        id, verdicts, *_ = re.split(r"\s{2,}", line.strip())
        printed, _, repaired = verdicts.partition("; repair ")
        assert ledger.get(id, ledger.get(f"{id}.i"))["verdict"] == printed
        assert not repaired or ledger[f"{id}.repaired"]["verdict"] == repaired
    counts = Counter(entry["verdict"] for entry in ledger.values())
    assert {v: int(n) for n, v in re.findall(r"(\d+) (\w+)", total)} == {
        "claims": len(ledger),
        **counts,
    }


def test_the_lemma_of_the_readme_holds_and_needs_its_constant(project):
    lemma = blocks("python", (ROOT / "README.md").read_text("utf-8"))[0]
    for source, verdict in (lemma, "holds"), (lemma.replace("2 * ", ""), "refuted"):
        (project.path / "mine.py").write_text(source, "utf-8")
        done = project.run("verify", "check", "mine.py", "--jobs=1", "--json")
        assert [x["verdict"] for x in json.loads(done.stdout)["results"]] == [verdict]

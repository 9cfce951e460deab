"""The manual and the README, executed or compared as a reader would find them."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent
TUTORIAL = (ROOT / "book" / "manual" / "tutorial.md").read_text("utf-8")


def blocks(language, page=TUTORIAL):
    fenced = re.findall(r"^(`{3,})(\w*)\n(.*?)^\1$", page, re.DOTALL | re.MULTILINE)
    return [body for _, kind, body in fenced if kind == language]


def rows(table):
    return [line.split()[:3] for line in table.splitlines() if re.match(r"mine\S+  ", line)]


def test_each_stage_prints_the_table_that_the_tutorial_shows(project):
    code = ""
    for addition, table, status in zip(blocks("python"), blocks("text"), (0, 1, 0), strict=True):
        code += addition
        (project.path / "test_lemmas.py").write_text(code)
        for command in blocks("console")[0].splitlines():
            done = project.run(*command.split())
            assert (done.returncode, rows(done.stdout)) == (status, rows(table))
    mdp = ROOT / "tests" / "data" / "machine.json"
    done = project.run("verify", "check", "test_lemmas.py", "mine.difference", "--mdp", mdp)
    assert rows(done.stdout) == [["mine.difference", "holds", "exact"]]


def test_the_tutorials_book_builds(project):
    files = {
        "test_lemmas.py": "".join(blocks("python")),
        "_config.yml": blocks("yaml")[0],
        "_toc.yml": "format: jb-book\nroot: index\n",
        "index.md": blocks("markdown")[0],
    }
    for name, text in files.items():
        (project.path / name).write_text(text)
    (project.path / "jb.py").write_text("from jupyter_book.cli.main import main\nmain()")
    done = project.run("jb", "build", ".", "-W")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "verdict-refuted" in (project.path / "_build" / "html" / "index.html").read_text("utf-8")


def test_the_python_of_getting_started_runs(project):
    page = (ROOT / "book" / "manual" / "getting_started.md").read_text("utf-8")
    shutil.copy(ROOT / "tests" / "data" / "machine.csv", project.path)
    (project.path / "first.py").write_text(blocks("python", page)[0])
    assert project.run("first").stdout.startswith("6.70" + "90" * 23)


def test_the_readme_agrees_with_the_ledger():
    ledger = json.loads((ROOT / "tests" / "ledger.json").read_bytes())["claims"]
    _, *sample, _, total = blocks("text", (ROOT / "README.md").read_text("utf-8"))[0].splitlines()
    for id, verdict, evidence, *_ in map(str.split, sample):
        assert (verdict, evidence) == (ledger[id]["verdict"], ledger[id]["evidence"])
    counts = Counter(entry["verdict"] for entry in ledger.values())
    assert {v: int(n) for n, v in re.findall(r"(\d+) (\w+)", total)} == {
        "claims": len(ledger),
        **counts,
    }

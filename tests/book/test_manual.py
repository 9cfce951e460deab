"""The manual and the README, executed or compared as a reader would find them."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[2]


def blocks(language, page):
    fenced = re.findall(r"^(`{3,})(\w*)\n(.*?)^\1$", page, re.DOTALL | re.MULTILINE)
    return [body for _, kind, body in fenced if kind == language]


def test_the_python_of_getting_started_runs(project):
    page = (ROOT / "book" / "manual" / "getting_started.md").read_text("utf-8")
    shutil.copy(ROOT / "tests" / "data" / "machine.csv", project.path)
    (project.path / "first.py").write_text(blocks("python", page)[0])
    assert project.run("first").stdout.startswith("6.70" + "90" * 23)


def test_the_theorems_of_the_manual_are_proved(project):
    page = (ROOT / "book" / "manual" / "theorems.md").read_text("utf-8")
    (project.path / "test_rate.py").write_text("\n".join(blocks("python", page)), "utf-8")
    done = project.run("verify", "check", "test_rate.py", "--examples=30", "--jobs=1", "--json")
    verdicts = {result["id"]: result["verdict"] for result in json.loads(done.stdout)["results"]}
    assert verdicts == dict.fromkeys(["mine.bounded", "mine.logarithm", "mine.rate"], "proved")


def test_the_readme_agrees_with_the_ledger():
    ledger = json.loads((ROOT / "tests" / "ledger.json").read_bytes())["claims"]
    shown = blocks("text", (ROOT / "README.md").read_text("utf-8"))[0]
    _heading, *sample, _key, _, total = shown.splitlines()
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

"""The tutorial, pasted block by block into an empty folder, and the project of ``verify new``."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from verify.cli import main

ROOT = Path(__file__).parents[2]
TUTORIAL = (ROOT / "book" / "manual" / "tutorial.md").read_text("utf-8")
INSTALL = bool(os.environ.get("TUTORIAL_INSTALL"))
"""Whether to run the installation too, which needs a package index and a minute or two."""


def shell(commands, folder):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
    inherited["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), inherited["PATH"]])
    if (folder / ".venv").exists():
        inherited.pop("PYTHONPATH", None)
        commands = f". .venv/bin/activate\n{commands}"
    command = ["bash", "-ec", commands]
    return subprocess.run(command, cwd=folder, env=inherited, capture_output=True, text=True)


def verdicts(text):
    pattern = r"^(mine\.\S+) +(holds|refuted|proved) +(\w+)"
    return set(re.findall(pattern, text, re.MULTILINE))


def test_each_block_of_the_tutorial_works_in_its_turn(tmp_path):
    (tmp_path / "verify").symlink_to(ROOT)
    (folder := tmp_path / "empty").mkdir()
    _, *parts = pieces = re.split(r"^(`{3,})(\w+)\n(.*?)^\1$", TUTORIAL, flags=re.S | re.M)
    file, done = None, None
    for before, language, body, after in zip(pieces[::4], parts[1::4], parts[2::4], parts[3::4]):
        if language == "text":
            assert verdicts(done.stdout) == verdicts(body) != set()
        elif language != "console":
            file = [file, *re.findall(r"this (?:as|to) `(.+?)`", before)][-1]
            with (folder / file).open("a", encoding="utf-8") as opened:
                opened.write(body)
        elif INSTALL or "pip install" not in body:
            done = shell(body, folder)
            expected = 1 if "the command fails" in after else 0
            assert done.returncode == expected, done.stdout + done.stderr
    page = (folder / "book" / "_build" / "html" / "index.html").read_text("utf-8")
    for part in "A. Author, When to stop, Lemma 2", "mdp-diagram", 'id="finding-mine-lemma1"':
        assert part in page


def test_a_new_project_passes_its_own_workflow(tmp_path):
    folder = tmp_path / "my paper"
    assert main(["new", str(folder)]) == 0
    assert re.fullmatch(
        r"verify-lemmas\[book\] @ \S+://\S+\n", (folder / "requirements.txt").read_text()
    )
    workflow = (folder / ".github" / "workflows" / "verify.yml").read_text()
    _, *commands = re.findall(r"run: (.*)", workflow)
    done = shell("\n".join(commands), folder)
    assert done.returncode == 0 and len(commands) == 2, done.stdout + done.stderr

    def actions(text):
        return set(re.findall(r"actions/(?:checkout|setup-python)@\w+", text))

    assert actions(workflow) == actions((ROOT / ".github" / "workflows" / "ci.yml").read_text())
    ledger = json.loads((folder / "ledger.json").read_bytes())["claims"]
    assert {id: entry["verdict"] for id, entry in ledger.items()} == {
        "mine.lemma1": "refuted",
        "mine.lemma1.repaired": "proved",
        "mine.eq2": "proved",
        "mine.theorem1": "holds",
    }
    site = folder / "book" / "_build" / "html"
    assert 'href="#equation-mine-1"' in (site / "proofs.html").read_text("utf-8")
    assert "Lemma 1 †" in (site / "index.html").read_text("utf-8")
    assert "first reward" in (site / "_downloads" / "mine-report.tex").read_text("utf-8")


@pytest.mark.parametrize("mine", ["ledger.json", "book", ".github"])
def test_new_writes_nothing_where_a_file_is_in_its_way(tmp_path, capsys, mine):
    (tmp_path / mine).write_text("mine")
    assert main(["new", str(tmp_path)]) == 2
    assert mine in capsys.readouterr().err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {mine: "mine"}


def test_new_does_not_write_through_a_dangling_link(tmp_path):
    (tmp_path / "test_claims.py").symlink_to(tmp_path / "elsewhere")
    assert main(["new", str(tmp_path)]) == 2
    assert not (tmp_path / "elsewhere").exists()


def test_new_keeps_a_readme(tmp_path, capsys):
    (tmp_path / "README.md").write_text("mine")
    assert main(["new", str(tmp_path), "--json"]) == 0
    told = json.loads(capsys.readouterr().out)
    assert told["kept"] == ["README.md"] and (tmp_path / "README.md").read_text() == "mine"
    assert all((tmp_path / name).is_file() for name in told["written"])

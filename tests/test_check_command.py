import json
import re
import shlex
from pathlib import Path

import pytest

from verify.cli import main

DATA = Path(__file__).parent / "data"
CHECK = ("verify", "check", "test_lemmas.py")


def document(capsys, *words, status=0):
    assert main([*words, "--json"]) == status
    return json.loads(capsys.readouterr().out)


def test_check_gives_the_documented_json(capsys):
    found = document(capsys, "check", "pg.lemma1", "--jobs", "1", "--examples", "20")
    results = {result["id"]: result for result in found["results"]}
    keys = {"id", "verdict", "evidence", "instances", "slack", "witness", "repair", "foil", "uses"}
    assert found["format"] == 1
    assert all(keys <= set(result) for result in results.values())
    assert not any(id.startswith("pg.lemma11") for id in results)
    printed, repair = results["pg.lemma1"], results["pg.lemma1.repaired"]
    assert (printed["verdict"], printed["repair"]) == ("refuted", "pg.lemma1.repaired")
    assert printed["witness"]["instance"]
    assert (repair["verdict"], repair["foil"], repair["witness"]) == ("holds", "refuted", None)


def test_list_and_show(capsys):
    listed = document(capsys, "list", "pg.lemma11")["claims"]
    assert {f"pg.lemma11.{part}" for part in ("i", "ii", "iii", "iv")} <= {c["id"] for c in listed}
    assert "pg.eq160" in document(capsys, "show", "pg.theorem2")["errata"]
    assert main(["show", "pg.theorem2"]) == 0
    assert "Standing: its proof" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("check pg.lema11", r"nearest: pg\.lemma11"),
        ("show lemma3", "nearest: .*lemma3"),
        ("check --examples 0", "--examples"),
        ("check --seed x", "not a number"),
        ("check --digits 1e9", "--digits"),
        ("check --fast", "unrecognized"),
        ("check --update", "goes with --ledger"),
        ("check --gamma 0", "goes with --mdp"),
        ("check --shard 3", "no shard 3"),
        ("check absent.py", "no such Python file"),
        ("check --mdp absent.json", "absent.json: No such file"),
        ("check pg.lemma11 --mdp absent.json", "general MDPs"),
        ("check --mdp gym:Taxi --gamma 0.9", "501 states.*past the limit"),
        ("chek", "invalid choice"),
        ("", "required"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(capsys, words, cause):
    assert main(words.split()) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert re.fullmatch(f"verify: .*{cause}.*\n", err)


def test_a_users_mdp_that_misses_a_hypothesis_is_told_which(capsys, tmp_path):
    file = tmp_path / "m.json"
    file.write_text((DATA / "machine.json").read_text().replace("[1, 0.2]", "[7, 0.2]"))
    words = ["check", "pg.eq9b", "reps.lemma5", "--jobs=1", "--examples=10", f"--mdp={file}"]
    results = {result["id"]: result for result in document(capsys, *words)["results"]}
    assert results["pg.eq9b"]["verdict"] == "holds"
    assert results["reps.lemma5"]["verdict"] == "not applicable"
    assert re.search("Assumption 1.*7", results["reps.lemma5"]["reason"])


def test_a_failure_shows_all_and_replays(project):
    done = project.run(*CHECK, "--seed", "5", "--examples", "600", fault="false")
    assert done.returncode == 1
    assert r"x(1 - x) \le 1/4" in done.stdout
    shown = re.search(r"  x = \S+\n  \(1\) is false: \S+ ≤ 1/5\n", done.stdout)[0]
    replay = shlex.split(re.search("Replay: (.*)", done.stdout)[1])
    assert shown in project.run(*replay, fault="false").stdout


def test_the_number_of_jobs_changes_nothing(project):
    one, two = (project.run(*CHECK, "--json", "--examples=501", f"--jobs={n}") for n in (1, 2))
    assert (one.returncode, one.stdout) == (0, two.stdout)


def test_a_dead_worker_is_never_a_pass(project):
    done = project.run(*CHECK, "--jobs=2", fault="dies")
    assert done.returncode == 1
    assert re.search(r"my\.tail +undecided", done.stdout)
    assert "worker process died" in done.stdout


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_prints_what_has_finished_and_spares_the_ledger(project, jobs):
    ledger = project.path / "ledger.json"
    ledger.write_text(old := '{"format": 1, "claims": {}}')
    done = project.interrupt(*CHECK, f"--jobs={jobs}", "--ledger", ledger, "--update")
    assert (done.returncode, ledger.read_text()) == (130, old)
    assert re.search(r"my\.square +refuted", done.stdout)
    assert "my.tail" not in done.stdout
    assert "Traceback" not in done.stderr


def test_a_file_that_does_not_load_is_named_with_its_line(project):
    (project.path / "broken.py").write_text("import verify\nundefined\n")
    done = project.run("verify", "check", "broken.py")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "broken.py, line 2: NameError" in done.stderr

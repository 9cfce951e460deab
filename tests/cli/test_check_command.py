import contextlib
import io
import json
import re
import shlex
import sys
import textwrap
from pathlib import Path

import pytest

from verify.cli import main

DATA = Path(__file__).parents[1] / "data"
CHECK = ("verify", "check", "test_lemmas.py")


def claims_file(folder, text):
    head = "from verify import R, claim\nONE = [{'x': R(1)}]\n"
    (folder / "claims.py").write_text(head + textwrap.dedent(text))
    return str(folder / "claims.py")


def document(capsys, *words, status=0):
    assert main([*words, "--json"]) == status
    return json.loads(capsys.readouterr().out)


def test_check_gives_the_documented_json(capsys):
    found = document(capsys, "check", "pg.eq10", "--jobs", "1", "--examples", "20")
    results = {result["id"]: result for result in found["results"]}
    keys = {"id", "verdict", "evidence", "instances", "slack", "witness", "repair", "foil", "uses"}
    assert found["format"] == 1
    assert all(keys <= set(result) for result in results.values())
    assert not any(id.startswith("pg.eq105") for id in results)
    printed, repair = results["pg.eq10"], results["pg.eq10.repaired"]
    assert (printed["verdict"], printed["repair"]) == ("refuted", "pg.eq10.repaired")
    assert printed["witness"]["instance"]
    assert (repair["verdict"], repair["foil"], repair["witness"]) == ("proved", "refuted", None)


def test_list_and_show(capsys):
    listed = document(capsys, "list", "pg.lemma11")["claims"]
    assert {f"pg.lemma11.{part}" for part in ("i", "ii", "iii", "iv")} <= {c["id"] for c in listed}
    assert "pg.eq160" in document(capsys, "show", "pg.lemma17")["errata"]
    assert main(["show", "pg.theorem2"]) == 0
    assert "its proof has an open gap" in capsys.readouterr().out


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


def test_a_path_is_not_taken_for_a_misspelt_id(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    claims_file(tmp_path, "c = claim('a.b', statement='', given=ONE)(lambda x: x <= 1)")
    (tmp_path / "m.csv").touch()
    (tmp_path / "a").mkdir()
    for word, hint in ("claims", "write claims.py"), (".", "the .py files"), ("m.csv", "--mdp"):
        assert main(["list", "claims.py", word]) == 2
        assert hint in capsys.readouterr().err
    assert main(["list", "claims.py", "a"]) == 0


def test_a_users_mdp_that_misses_a_hypothesis_is_told_which(capsys, tmp_path):
    file = tmp_path / "m.json"
    file.write_text((DATA / "machine.json").read_text().replace("[1, 0.2]", "[7, 0.2]"))
    words = ["check", "pg.eq9b", "reps.lemma5", "--jobs=1", "--examples=10", f"--mdp={file}"]
    results = {result["id"]: result for result in document(capsys, *words)["results"]}
    assert results["pg.eq9b.numeric"]["verdict"] == "holds"
    assert results["reps.lemma5"]["verdict"] == "not applicable"
    assert re.search("Assumption 1.*7", results["reps.lemma5"]["reason"])


def test_a_failure_shows_all_and_replays(project):
    done = project.run(*CHECK, "--seed", "5", "--examples", "600", fault="false")
    assert done.returncode == 1
    assert "x(1 − x) ≤ 1/4" in done.stdout
    shown = re.search(r"  x = \S+\n  with c = \S+\n  \(1\) is false: \S+ ≤ 1/5\n", done.stdout)[0]
    replay = shlex.split(re.search("Replay: (.*)", done.stdout)[1])
    assert shown in project.run(*replay, fault="false").stdout


def test_the_number_of_jobs_changes_nothing(project):
    one, two = (project.run(*CHECK, "--json", "--examples=501", f"--jobs={n}") for n in (1, 2))
    assert (one.returncode, one.stdout) == (0, two.stdout)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_crash_names_its_claim_and_spares_the_others(capsys, tmp_path, jobs):
    file = claims_file(
        tmp_path,
        """
        import os, sys
        def made(id, body): return claim(id, statement="", given=ONE, group="g")(body)
        CLAIMS = [
            made("my.a", lambda x: x <= 1),
            made("my.b", lambda x: os._exit(0)),
            made("my.c", lambda x: sys.exit()),
            made("my.d", lambda x: print("noise") or x <= 1),
        ]
        """,
    )
    results = document(capsys, "check", file, f"--jobs={jobs}", status=1)["results"]
    assert [r["verdict"] for r in results] == ["holds", "undecided", "undecided", "holds"]
    assert "worker process died (exit status 0)" in results[1]["reason"]
    assert "SystemExit at claims.py:9" in results[2]["reason"]


@pytest.mark.parametrize("words", [(*CHECK, "--corpus"), ("pytest", "--verify-corpus")])
def test_a_run_keeps_its_tightest_instances(project, words):
    assert project.run(*words[:-1], f"{words[-1]}=corpus.json").returncode == 0
    assert "my.peak" in (project.path / "corpus.json").read_text()


def test_smt_writes_a_file_to_each_goal(capsys, tmp_path):
    file = claims_file(
        tmp_path,
        """
        from verify.claims import Proof
        class Argument:
            def __call__(self, claim): return Proof(True, "By fiat.")
            def goals(self): return [("base", "a"), ("../x/y", "b"), ("Base", "c")]
        a = claim("my.a", statement="", given=ONE, proof=Argument())(lambda x: x <= 1)
        b = claim("my.b", statement="", given=ONE)(lambda x: x <= 1)
        """,
    )
    document(capsys, "check", file, "--smt", str(tmp_path / "goals"))
    written = {path.name: path.read_text() for path in (tmp_path / "goals").iterdir()}
    assert written == {"my.a.base.smt2": "a", "my.a.x_y.smt2": "b", "my.a.Base-2.smt2": "c"}


@pytest.mark.parametrize("command", [CHECK, ("pytest",)], ids=["check", "pytest"])
def test_an_erratum_without_its_repair_fails(project, command):
    done = project.run(*command, fault="unrepaired")
    assert done.returncode == 1
    assert "my.square.repaired was never collected" in done.stdout


@pytest.mark.parametrize("words", [["list"], ["show", "pg.lemma2"], ["solve", "--help"]])
def test_output_in_cp1252_does_not_crash(monkeypatch, words):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(out := io.BytesIO(), "cp1252"))
    with contextlib.suppress(SystemExit):
        assert main(words) == 0
    sys.stdout.flush()
    assert out.getvalue()


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_prints_what_has_finished_and_spares_the_ledger(project, jobs):
    ledger = project.path / "ledger.json"
    ledger.write_text(old := '{"format": 1, "claims": {}}')
    done = project.interrupt(*CHECK, f"--jobs={jobs}", "--ledger", ledger, "--update")
    assert (done.returncode, ledger.read_text()) == (130, old)
    assert re.search(r"my\.square +refuted", done.stdout)
    assert "my.tail" not in done.stdout
    assert "All as recorded" not in done.stdout
    assert "Traceback" not in done.stderr


def test_a_file_that_does_not_load_is_named_with_its_line(project):
    (project.path / "broken.py").write_text("import verify\nundefined\n")
    done = project.run("verify", "check", "broken.py")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "broken.py, line 2: NameError" in done.stderr


def test_the_kept_list_is_the_list_of_the_papers(project):
    cold, warm, fresh = (
        project.run("verify", "list", *ids).stdout for ids in ([], [], ["pg", "reps"])
    )
    assert cold == warm == fresh and "pg.lemma5 " in fresh

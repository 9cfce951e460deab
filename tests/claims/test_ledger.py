import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from verify.arithmetic import InputError
from verify.claims import Claim, Result, Verdict
from verify.claims.ledger import Ledger
from verify.claims.ledger.fingerprint import Fingerprints

RELEASED = Path(__file__).parents[1] / "data" / "ledger-format-1.json"
CHECK = ("verify", "check", "test_lemmas.py", "--jobs=1", "--ledger=ledger.json")
PYTEST = ("pytest", "--verify-ledger=ledger.json")
WORDS = Fingerprints().described(Claim(id="a", statement="", conclusions=lambda: [], given=[]))


@pytest.fixture
def ledger(project):
    return Path(shutil.copy(RELEASED, project.path / "ledger.json"))


def test_both_front_ends_write_the_same_bytes_every_time(project):
    path, written = project.path / "ledger.json", set()
    for command in (*CHECK, "--update"), (*PYTEST, "--verify-update", "-n2"), (*CHECK, "--update"):
        assert project.run(*command).returncode == 0
        written.add(path.read_bytes())
        path.unlink()
    assert len(written) == 1


@pytest.mark.parametrize("command", [CHECK, PYTEST], ids=["check", "pytest"])
@pytest.mark.parametrize(
    ("fault", "status", "account"),
    [
        ("nudged", 0, "agrees with"),
        ("false", 1, "my.peak: its verdict was holds and is now refuted"),
        ("removed", 1, "my.tail: is in the ledger, but the claim is missing"),
        ("reworded", 1, "my.peak: its statement changed"),
        ("moved", 1, "my.peak: the figure t moved from 100"),
    ],
)
def test_what_moved_is_named(project, ledger, command, fault, status, account):
    done = project.run(*command, fault=fault)
    assert done.returncode == status
    assert account in done.stdout
    assert ledger.read_bytes() == RELEASED.read_bytes()


@pytest.mark.parametrize(
    "command", [(*CHECK, "my.peak", "--update"), (*PYTEST, "-k", "peak", "--verify-update")]
)
def test_a_selection_leaves_the_other_entries_alone(project, ledger, command):
    before = json.loads(ledger.read_bytes())["claims"]
    assert project.run(*command, fault="moved").returncode == 0
    after = json.loads(ledger.read_bytes())["claims"]
    assert [id for id in before if before[id] != after[id]] == ["my.peak"]


def test_the_claims_of_another_source_are_left_alone(project, ledger):
    project.run("verify", "check", "pg.lemma11.ii", "--ledger=ledger.json", "--update")
    assert project.run(*CHECK, "--update").returncode == 0
    assert {"my.tail", "pg.lemma11.ii"} <= set(json.loads(ledger.read_bytes())["claims"])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:200], "not a sound ledger"),
        (lambda text: "", "not a sound ledger"),
        (lambda text: "[1]", "not a sound ledger"),
        (lambda text: text.replace('"verdict"', '"verdigt"'), "malformed"),
        (lambda text: text.replace('"value": "', '"value": "x'), "malformed"),
        (lambda text: text.replace('"format": 1', '"format": 4'), "format 4.*upgrade"),
        (lambda text: text.replace('"mdp": null', '"mdp": "taxi.csv"'), "about taxi.csv"),
    ],
)
def test_an_unsound_ledger_is_refused(ledger, damage, cause):
    ledger.write_text(damage(ledger.read_text("utf-8")), "utf-8")
    with pytest.raises(InputError, match=cause):
        Ledger(ledger, update=True)


def test_a_ledger_saved_on_windows_still_opens(ledger):
    ledger.write_text(ledger.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert Ledger(ledger, update=False).settle({}, lambda id, source: False).failures == []


def test_a_ledger_of_format_2_opens_and_passes_on_any_version_of_python(project):
    shutil.copy(RELEASED.with_name("ledger-format-2.json"), project.path / "ledger.json")
    assert "agrees with" in project.run(*CHECK).stdout
    assert "my.peak: its body changed" in project.run(*CHECK, "my.peak", fault="false").stdout


@pytest.mark.parametrize(
    ("since_format_1", "has_proof", "failures"),
    [(False, True, 0), (False, False, 1), (True, True, 1)],
)
def test_a_partial_proof_that_format_1_called_proved_still_passes(
    tmp_path, since_format_1, has_proof, failures
):
    ledger = Ledger(tmp_path / "l.json", update=True)
    old = ledger.entry("papers", WORDS, Result("a", Verdict.PROVED))
    kept = {k: x for k, x in old.items() if since_format_1 or k not in ("fingerprint", "effort")}
    ledger.settle({"a": kept}, lambda id, source: True)
    new = ledger.entry("papers", WORDS | {"has_proof": has_proof}, Result("a", Verdict.HOLDS))
    found = Ledger(ledger.path, update=False).settle({"a": new}, lambda id, source: True)
    assert len(found.failures) == failures
    assert failures or "reaches only part" in found.notes[0]


def figure_entry(ledger, value, error):
    figures = {"t": {"value": value, "error": error}}
    return ledger.entry("papers", WORDS, Result("a", Verdict.HOLDS, figures=figures))


@pytest.mark.parametrize(
    ("was", "now", "failure"),
    [
        (("1000", "0.001"), ("5", "2000"), "widened"),
        (("1000", "0.001"), ("1000.001", "0.0015"), None),
        (("1000", "2000"), ("5", "0.001"), None),
        (("6.59e+4342944", "1e+4342925"), ("6.59e+4342944", "1e+4342925"), None),
        (("6.59e+4342944", "1e+4342925"), ("1e+" + "9" * 30, "1"), "moved"),
        (("1", "0"), ("nan", "+inf"), "not a finite number"),
    ],
)
def test_a_figure_may_neither_move_nor_widen(tmp_path, was, now, failure):
    writer = Ledger(tmp_path / "ledger.json", update=True)
    writer.settle({"a": figure_entry(writer, *was)}, lambda id, source: True)
    reader = Ledger(writer.path, update=False)
    found = reader.settle({"a": figure_entry(reader, *now)}, lambda id, source: True).failures
    assert [failure in line for line in found] == [True] * bool(failure)


def test_a_figure_that_is_no_number_is_never_written(ledger):
    writer = Ledger(ledger, update=True)
    with pytest.raises(InputError, match="figure t of a is not a finite number"):
        writer.settle({"a": figure_entry(writer, "nan", "nan")}, lambda id, source: False)
    assert ledger.read_bytes() == RELEASED.read_bytes()


def test_updates_at_once_lose_no_entry(tmp_path):
    def update(id):
        writer = Ledger(tmp_path / "ledger.json", update=True)
        writer.settle({id: figure_entry(writer, "1", "0")}, lambda id, source: False)

    ids = [f"a{k}" for k in range(12)]
    with ThreadPoolExecutor(len(ids)) as pool:
        list(pool.map(update, ids))
    assert list(json.loads((tmp_path / "ledger.json").read_bytes())["claims"]) == ids
    assert [path.name for path in tmp_path.iterdir()] == ["ledger.json"]


def test_an_interrupted_write_leaves_the_old_ledger(ledger, monkeypatch):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        Ledger(ledger, update=True).settle({}, lambda id, source: True)
    assert ledger.read_bytes() == RELEASED.read_bytes()
    assert list(ledger.parent.glob("*.tmp")) == []

import json
import shutil
import subprocess

import pytest

from verify.cli import main

CLAIMS = """
from verify.logic import *

x = real("x")

@theorem("mine.square")
def square():
    yield x**2 + 1 >= {slope} * x
    p = yield proof
    p.qed()

@theorem("mine.open")
def unproved():
    yield x**4 >= 0
"""


@pytest.fixture
def export(tmp_path, capsys):
    def run(*words, slope=2):
        (file := tmp_path / f"slope{slope}.py").write_text(CLAIMS.format(slope=slope))
        status = main(["export", str(file), *words, "--coq", str(tmp_path / "out")])
        return status, *capsys.readouterr()

    return run


def test_a_users_theorem_exports_and_builds(export, tmp_path):
    status, out, _ = export("--json")
    assert status == 0
    assert json.loads(out) == {
        "format": 1,
        "theorems": ["mine.square"],
        "names": {"mine.square": "mine_square"},
        "unchecked": [],
        "skipped": ["mine.open"],
    }
    if not shutil.which("coq_makefile"):
        pytest.skip("Coq is not installed; Debian's package is called coq")
    command = "coq_makefile -f _CoqProject -o Makefile && make"
    said = subprocess.check_output(command, shell=True, cwd=tmp_path / "out", text=True)
    assert "mine_square_statement /\\ mine_square_defined" in said
    assert "Axioms:" in said


def test_only_an_earlier_export_is_replaced(export, tmp_path):
    assert export()[0] == export()[0] == 0
    (own := tmp_path / "out" / "Notes.v").write_text("mine")
    status, _, err = export()
    assert (status, own.read_text()) == (2, "mine")
    assert "Notes.v is not from an export" in err


def test_what_has_no_proof_or_a_wrong_one_is_refused(export, tmp_path):
    status, _, err = export("mine.open")
    assert status == 2
    assert "only a formula with a proof" in err
    status, _, err = export(slope=3)
    assert status == 1
    assert "the proof of mine.square fails" in err
    assert not list((tmp_path / "out").iterdir())

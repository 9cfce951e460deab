"""``verify sharpen``, and what a command says of a file that it cannot write."""

from pathlib import Path

from verify.cli import main

LEMMAS = str(Path(__file__).parents[1] / "data" / "lemmas.py")


def test_the_table_is_printed_and_drawn(tmp_path, capsys):
    words = ["sharpen", LEMMAS, "my.peak", "c", "--against=x", "--examples=5"]
    assert main([*words, "--plot", str(tmp_path / "c.svg")]) == 0
    assert "c is refuted at" in (out := capsys.readouterr().out) and "Fitted exponent" in out
    assert "as stated" in (tmp_path / "c.svg").read_text("utf-8")


def test_a_folder_that_cannot_be_made_is_named(tmp_path, capsys):
    (file := tmp_path / "file").touch()
    assert main(["check", LEMMAS, "--smt", str(file / "goals")]) == 2
    out, err = capsys.readouterr()
    assert not out and err.startswith(f"verify: {file}") and err.count("\n") == 1

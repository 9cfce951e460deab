"""The protocol for numbers is one that mypy really checks."""

import re
from pathlib import Path

import pytest

PROGRAM = """
from fractions import Fraction

from verify.arithmetic import Number, R, Real, dot, exp, maximum
from verify.mdp import MDP

def sound(M: MDP, x: Number) -> list[Number]:
    y: Real = exp(maximum(R(1), x))
    return [1, 0.5, Fraction(1, 3), y, 2 * x**2 / (1 - M.gamma), dot(M.mu, M.evaluate(M.q).V)]

def unsound(M: MDP, x: Number) -> None:
    x + "1"  # wrong
    x.upper  # wrong
    x[0]  # wrong
    exp(M.mu)  # wrong
    M.gamma * M.mu  # wrong
    R(1) + M.mu  # wrong
    M.evaluate(M.mu)  # wrong
    M.backup(M.r)  # wrong
    y: Real = M.gamma  # wrong
"""


def test_mypy_rejects_each_misuse_and_nothing_else(tmp_path, monkeypatch):
    api = pytest.importorskip("mypy.api")
    monkeypatch.setenv("MYPYPATH", str(Path(__file__).parents[2]))
    monkeypatch.chdir(tmp_path)
    Path("program.py").write_text(PROGRAM)
    flags = ["--follow-imports=silent", "--no-site-packages", "--ignore-missing-imports"]
    report, _, _ = api.run(["program.py", *flags])
    wrong = {k for k, line in enumerate(PROGRAM.splitlines(), 1) if line.endswith("# wrong")}
    assert {*map(int, re.findall(r"program\.py:(\d+): error", report))} == wrong, report

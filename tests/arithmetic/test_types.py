"""mypy really checks the protocol for numbers, and what the author of a theorem writes."""

import re
from pathlib import Path

import pytest

PROGRAM = """
from verify import logic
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


x, t, a = logic.real("x"), logic.integer("t"), logic.sequence("a")
Q = logic.family("Q", "Q(#1, #2)", 2)
model = logic.Setting("a model")


@logic.define("b_{#1}", t)
def b(t: logic.Formula) -> logic.Formula:
    return a(t) + Q(t, 0)


@model.theorem("my.lemma", title="Fine")
def fine() -> logic.Stating:
    yield logic.assume("(1)", x > 0, [x < 1, b(2) == x])
    yield "(2)", logic.forall(t, t >= 0, a(t) <= b(t + 1))
    yield a(t) + x  # wrong
    yield logic.forall(t, "nonsense")  # wrong
    yield logic.implies(x + 1, x > 0)  # wrong
    yield a(t, t) > 0  # wrong
    yield Q(t) > 0  # wrong
    yield b() > 0  # wrong
    p = yield logic.proof
    p.have(x > 0, p["(1)"], fine(x=1), b(t))
    p.have(b(t), p["(1)"])  # wrong
    p.qed(witnes=3)  # wrong


logic.theorem("a.b", titel="A slip")  # wrong
logic.theorem("a.b", foil="no")  # wrong
model.narrowed(step="my.lemma")  # wrong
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

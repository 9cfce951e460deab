"""A fingerprint changes with what a claim computes, and with nothing else."""

import itertools
import sys

import pytest

from verify.claims.ledger.fingerprint import Fingerprints
from verify.claims.loading import run_file

HELPERS = "SHIFT = 11\ndef shifted(x): return x + SHIFT\n"
SOURCE = """
import functools
from dataclasses import dataclass
import numpy as np
from hypothesis import strategies as st
from verify import About, Foil, R, claim, mdps, rationals
from verify.claims.proving import reals, step
import neighbour

SCALE = R(12)
TABLE = {"w": np.array([13, 1])}

@dataclass
class Model:
    rate: int
    def bound(self): return self.rate + 14

MODEL = Model(15)

@functools.cache
def even(n): return n == 0 or odd(n - 1)
def odd(n): return n != 16 and even(n - 1)

def above(low): return lambda x: x >= low

@st.composite
def counts(draw): return draw(st.integers(0, 17))

def rest(M): return st.fixed_dictionaries({"x": rationals(0, 18), "n": counts()})

@claim(
    "a",
    statement="",
    given=About("M", mdps(states=(1, 19)).filter(lambda M: M.S < 20), rest),
    hypotheses={"low": above(21), "one": lambda x: x < 22, "two": lambda x: x < 23},
    constants={"d": 24},
    foil=Foil("", c=25),
)
def lemma(x, n, c=26, *, d=0):
    yield f"{n:>3}", neighbour.shifted(x) <= c * d * SCALE + TABLE["w"][0] + MODEL.bound() + 27
    yield [R(even(k)) >= 0 for k in range(n)]

@claim("b", statement="", given=[{"x": R(28)}])
def listed(x): yield x <= 1

@step("c", over={"x": reals(ge=29, le=lambda: SCALE * 30)})
def scalar(x): yield x <= 31
"""
_FOLDERS = itertools.count()


@pytest.fixture
def taken(tmp_path, monkeypatch):
    def take(old="", new=""):
        folder = tmp_path / str(next(_FOLDERS))
        folder.mkdir()
        (folder / "neighbour.py").write_text(HELPERS.replace(old, new))
        (folder / "printed.py").write_text(SOURCE.replace(old, new))
        monkeypatch.syspath_prepend(folder)
        module = run_file(str(folder / "printed.py"))
        del sys.modules["neighbour"]
        claims = module.lemma, module.listed, module.scalar
        return {f"{c.id} {k}": x for c in claims for k, x in Fingerprints().of(c).items()}

    return take


@pytest.mark.parametrize(
    ("numbers", "part"),
    [
        ((11, 12, 13, 14, 15, 16, 26, 27), "a body"),
        ((17, 18, 19, 20), "a generator"),
        ((21, 22, 23), "a hypotheses"),
        ((24,), "a constants"),
        ((25,), "a foil"),
        ((28,), "b generator"),
        ((12, 29, 30), "c hypotheses"),
        ((31,), "c body"),
    ],
)
def test_each_number_that_a_claim_depends_on_is_seen(taken, numbers, part):
    before = taken()[part]
    assert [n for n in numbers if taken(str(n), str(n + 1))[part] == before] == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n\n", "\n\n# A comment.\n\n"),
        ('"', "'"),
        (", ", " ,  "),
        ('lambda x: x < 22, "two"', 'lambda x: (\n x\n < 22\n),\n"two"'),
        ("def lemma(x, n, c=26, *, d=0):", 'def lemma(x: R, n, c=R(26), *, d=0) -> 1:\n    "Why."'),
        ("SCALE = R(12)", "UNUSED = 1\nSCALE = R(24, 2)"),
    ],
)
def test_layout_is_not(taken, old, new):
    assert old in SOURCE
    assert taken(old, new) == taken()


def test_a_body_may_give_its_own(taken):
    own = (
        "class Own:\n  n = {}\n  def __call__(self, x): pass\n  def fingerprint(self): return {!r}"
    )
    old = "def listed(x): yield x <= 1"

    def body(n, text):
        made = f"{own.format(n, text)}\nlisted = claim('b', statement='', given=[])(Own())"
        return taken(old, f"{old}\n{made}")["b body"]

    assert body(1, "x") == body(2, "x") != body(1, "y")

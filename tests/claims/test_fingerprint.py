"""A fingerprint changes with what a claim computes, and with nothing else."""

import itertools
import sys

import pytest
from hypothesis import strategies as st

from verify.claims import theorems
from verify.claims.ledger.fingerprint import Fingerprints
from verify.claims.loading import run_file

HELPERS = """
from verify import rationals
SHIFT, WIDE, LATE = 11, rationals(0, 32), 43
def shifted(x): return x + SHIFT
"""
SOURCE = """
import functools
from dataclasses import dataclass
import numpy as np
from hypothesis import strategies as st
from verify import About, Foil, R, claim, drawn, make_mdp, mdps, rationals, theorem
from verify import reals
from verify import step
from verify.logic import assume, cited, forall, lemma as auxiliary, proof, real
import neighbour
from neighbour import WIDE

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

SEEN = {}
def remembering(n):
    if n not in SEEN: SEEN[n] = n + 33
    return SEEN[n]

width = 34
NARROW = rationals(0, width)
width = 0
COMMON = dict(given=drawn(x=WIDE, y=NARROW), effort=35, cost=36)

@claim("d", statement="", title="One", edges=[{"M": make_mdp([[[1]]], [[37]], "1/2")}], **COMMON)
def shared(x):
    from neighbour import LATE
    yield x <= remembering(1) + LATE

repair = shared.repaired(statement="Other")

def family(id, values):
    narrowed = values.filter(lambda x: x < 38)
    return claim(id, statement="", given=drawn(x=narrowed))(lambda x: x <= 1)

made = family("e", st.integers(0, 39))
looped = [claim(f"f{k}", statement="", given=drawn(x=rationals(0, top)))(lambda x: x <= 1)
          for k, top in enumerate([40])]

u, bound = real("u"), real("v")

@cited("Book")
def book(): yield u * u >= -41

@auxiliary
def between(): yield u * u >= -50

@proof(between)
def _(p): p.qed(p.use(book))

@theorem("g", title="Two")
def weaker():
    yield assume(u > 42, forall(bound, bound * u >= 1))
    yield u * u >= -60

@proof(weaker)
def _(p): p.qed(p.use(between))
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
        claims = module.lemma, module.listed, module.scalar
        claims += module.shared, module.repair, module.made, *module.looped, module.weaker
        found = {f"{c.id} {k}": x for c in claims for k, x in watched(c).items()}
        sys.modules.pop("neighbour", None)
        return found

    return take


def watched(claim):
    entry = Fingerprints().described(claim)
    return entry["fingerprint"] | {k: entry[k] for k in ("assumed", "effort", "cost")}


@pytest.mark.parametrize(
    ("numbers", "part"),
    [
        ((11, 12, 13, 14, 15, 16, 26, 27), "a body"),
        ((17, 18, 19, 20), "a generator"),
        ((21, 22, 23), "a hypotheses"),
        ((24,), "a constants"),
        ((25,), "a foil"),
        ((28,), "b generator"),
        ((12, 29, 30, 31), "c formula"),
        ((32, 34), "d generator"),
        ((32, 34), "d.repaired generator"),
        ((33, 43), "d body"),
        ((35,), "d effort"),
        ((36,), "d cost"),
        ((37,), "d edges"),
        ((38, 39), "e generator"),
        ((40,), "f0 generator"),
        ((41,), "g assumed"),
        ((42, 60), "g formula"),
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
        ('title="', 'title="The '),
        ('real("v")', 'real("w")'),
        ("u > 42", "42 < u"),
        ("u * u >= -50", "u * u >= -51"),
        ("repair = ", "remembering(2), even(2), rest(None).validate()\nrepair = "),
    ],
)
def test_layout_is_not(taken, old, new):
    assert old in SOURCE
    assert taken(old, new) == taken()


def test_how_a_library_builds_its_strategies_is_not(taken, monkeypatch):
    before = taken()
    monkeypatch.setattr(st.SearchStrategy, "map", lambda self, function: self)
    monkeypatch.setattr(st.SearchStrategy, "filter", lambda self, condition: self | self)
    monkeypatch.setattr(theorems, "any_values", lambda lemma: st.just({}))
    assert taken() == before


def test_a_body_may_give_its_own(taken):
    own = (
        "class Own:\n  n = {}\n  def __call__(self, x): pass\n  def fingerprint(self): return {!r}"
    )
    old = "def listed(x): yield x <= 1"

    def body(n, text):
        made = f"{own.format(n, text)}\nlisted = claim('b', statement='', given=[])(Own())"
        return taken(old, f"{old}\n{made}")["b body"]

    assert body(1, "x") == body(2, "x") != body(1, "y")

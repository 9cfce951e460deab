"""Coq accepts the exported proofs of true theorems, and nothing else."""

import re

import pytest

from verify import R, exp, floor, log, sqrt
from verify.coq.project import project
from verify.coq.sources import Source
from verify.logic import (
    Setting,
    assume,
    cited,
    constant,
    define,
    exists,
    family,
    first,
    forall,
    greatest,
    integer,
    lemma,
    proof,
    real,
    recursion,
    sequence,
    supremum,
    total,
    vector,
)
from verify.logic.kernel import solver

pytestmark = pytest.mark.xdist_group("coq")

a, c, x, y = sequence("a"), real("c"), real("x"), real("y")
k, t, u, v = integer("k"), integer("t"), vector("u"), vector("v")
gamma, f = constant("gamma"), family("f", "f(#1)", ["vector"])
saving = Setting("saving", hypotheses=[assume(gamma >= 0, gamma < 1)])


@define("s_{#1}", t, opaque=True)
def saved(t):
    return recursion(k, x, gamma * x + 1, 0, t)


@saving.lemma
def bounded():
    yield forall(t, t >= 0, saved(t) <= 1 / (1 - gamma))
    p = yield proof
    with p.induction(forall(t, t >= 0, saved(t) <= 1 / (1 - gamma)), saved(0)):
        p.qed(saved(t + 1), saved(t))


@saving.interpretation(Setting("halving"), {gamma: R(1, 2)})
def halving(p):
    p.qed()


@lemma
def interpreted():
    yield halving(saved(5)) <= 2
    p = yield proof
    p.qed(halving(bounded)(t=5))


@lemma
def square():
    yield assume(x >= 1, y >= x)
    yield y**2 + 7 >= x


@lemma
def binders():
    top, time = greatest(k, 0, 3, a(k)), first(k, k >= 2)
    yield [top >= a(1), time <= 2, total(k, 1, 0, a(k)) == 0, supremum(k, -k) <= 0]
    p = yield proof
    p.defined(p.have(exists(k, k >= 0, k >= 2), witness=2))
    p.defined(p.have(exists(c, forall(k, k >= 0, -k <= c)), witness=0))
    p.have(top >= a(1), p.meaning(top)(k=1))
    p.have(time <= 2, p.meaning(time)(k=2))
    p.have(supremum(k, -k) <= 0, p.meaning(supremum(k, -k))(B=0))


@lemma
def vectors():
    yield assume(forall(k, u(k) == v(k)))
    yield f(u + v) == f(2 * u)
    p = yield proof
    p.qed(p.have(u + v == 2 * u))


@lemma
def integers():
    yield assume(2 * t > 2 * k, t <= k + 1, x >= t, x < t + R(1, 2))
    yield a(floor(x)) == a(k + 1)


def by_calculus(hypotheses, conclusion):
    @lemma
    def scalar():
        yield from map(assume, hypotheses)
        yield conclusion()
        p = yield proof
        p.calculus(conclusion(), hypotheses)

    return scalar


SCALARS = [
    by_calculus([], lambda: log(3) > R(109, 100)),
    by_calculus([x >= 0, y > 0], lambda: sqrt(x * y) <= (x + y) / 2),
    by_calculus([x > 0, x < 1, t >= 3], lambda: x ** (R(2, 3) * t) <= x**2),
    by_calculus(
        [x > 0, y > 0, t >= 1],
        lambda: sqrt(225792 * x * t / y) / sqrt(y * x * t / 288) == 8064 / y,
    ),
    by_calculus([x >= -1, x <= 1], lambda: exp(x) <= 1 + x + x**2),
    by_calculus([x >= 1], lambda: log(x) >= 2 * (x - 1) / (x + 1)),
]


def exported(*lemmas):
    return project([Source(f"mine.{x.name}", x, {}) for x in lemmas])


def test_every_rule_and_kind_of_goal_is_certified(coq):
    found = exported(bounded, interpreted, binders, vectors, integers, *SCALARS)
    assert not [x.id for x in found.theorems if x.unchecked]
    done = coq({name: text for name, text in found.files.items() if name != "Assumptions.v"})
    assert not done.returncode, done.stderr
    assert not re.search(r"Admitted|Axiom|Parameter|admit", "".join(found.files.values()))


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("Statements.v", "+ 7", "- 7"),
        ("Statements.v", "x ≥ 1", "x ≥ 0"),
        ("Goals1.v", "(Num 7)", "(Num (-7))"),
        ("Goals1.v", "(Known 4)", "(Known 2)"),
        ("Lines1.v", "(x :: y ::", "(y :: x ::"),
    ],
)
def test_a_falsified_statement_or_a_corrupted_proof_is_rejected(coq, name, old, new):
    files = exported(square).files
    assert old in files[name]
    files[name] = files[name].replace(old, new)
    done = coq(files)
    assert done.returncode
    assert "Syntax error" not in done.stderr


def test_the_logarithm_of_a_long_number_is_not_taken_apart():
    long = by_calculus([], lambda: log(1 + R(1, 10**100)) >= 0)
    assert not exported(long).theorems[0].unchecked


def test_a_fault_of_z3_and_a_premise_become_visible_hypotheses(coq, monkeypatch):
    @cited("a folk theorem")
    def folklore():
        yield x**2 >= 0

    @lemma
    def careless():
        yield y**2 >= 0
        p = yield proof
        p.use(folklore(x=y))

    @lemma
    def false():
        yield x**2 >= x

    exported(careless)
    monkeypatch.setattr(solver, "ask", lambda facts, goal: solver.Answer(""))
    found = exported(careless, false)
    assert [[given.kind for given in x.unchecked] for x in found.theorems] == [
        ["premise"],
        ["goal"],
    ]
    done = coq(found.files)
    assert not done.returncode, done.stderr
    assert re.search(r"mine_careless\s+: premise_a_folk_theorem ->", done.stdout)
    assert re.search(r"mine_false\s+: unchecked ->", done.stdout)

"""The theory of convexity: its lemmas, and its use in a statement of one's own."""

from dataclasses import replace
from pathlib import Path

import pytest

from verify import InputError, logic
from verify.claims import theorems
from verify.claims.record import Budget
from verify.logic.replay import replay
from verify.logic.statements import Lemma
from verify.search import checking
from verify.sources import load
from verify.theories import convex as theory
from verify.theories.convex import *

LEMMAS = [x for x in vars(theory).values() if isinstance(x, Lemma)]
each_lemma = pytest.mark.parametrize("stated", LEMMAS, ids=lambda x: x.name)
h, D, x, y, L = function("h"), region("D"), point("x"), point("y"), real("L")


def check(claim):
    return checking.check(replace(claim, effort=0.02), Budget(examples=30))


def stating(*items, **fields):
    def write():
        yield from items

    return euclidean.theorem("mine.it", **fields)(write)


@each_lemma
def test_a_lemma_is_described_and_proved_from_no_premise(stated):
    found = replay(stated)
    assert stated.write.__doc__ and found.theorem and not found.premises


@each_lemma
def test_a_lemma_holds_on_instances(stated):
    result = check(theorems.tested(stated))
    assert result.verdict == "holds", result.reason


def test_one_import_gives_the_language_and_every_lemma():
    own = [x for x in theorems.library() if x.write.__module__.startswith(theory.__name__)]
    assert {*logic.__all__, *(x.name for x in own)} <= {*theory.__all__}


@pytest.mark.parametrize(
    "items",
    [
        [assume(L > 0, smooth(h, L)), above_tangent(h, x, y) >= 0],
        [assume(convex(h)), above_tangent(h, x, y) <= 1000 * squared(y - x)],
        [assume(L > 0, smooth(h, L, "inf")), smooth(h, L / 2, "inf")],
        [assume(L > 0, strongly_convex(h, L)), strongly_convex(h, L, 1)],
        [assume(has_projection(D)), squared(D.nearest(x) - D.nearest(y)) <= squared(x - y)],
        [assume(convex(h), bounded_gradient(h, 1)), squared(h.gradient(x)) <= R("0.99")],
        [forall(y, dot(x, y) <= squared(x))],
    ],
)
def test_what_lacks_a_hypothesis_is_refuted(items):
    assert checking.check(stating(*items), Budget(examples=100)).verdict == "refuted"


def test_a_foil_may_drop_a_property():
    lowest = assume({"convex": convex(h), "flat": minimises(h, x)})
    foil = Foil("no convexity", without="convex")
    claim = stating(lowest, above_tangent(h, y, x) >= 0, foil=foil)
    assert checking.check(claim, Budget(examples=30)).foil == "refuted"


def test_a_sample_of_points_does_not_meet_a_hypothesis():
    claim = stating(assume(convex(h), forall(y, h(x) <= h(y))), minimises(h, x))
    assert check(claim).verdict == "undecided"


@pytest.mark.parametrize(
    ("conclusion", "message"),
    [
        (squared(h.gradient(x)) >= 0, "says nothing of h"),
        (family("g", "g(#1)", ["vector"])(x) >= 0, "how g is drawn"),
    ],
)
def test_what_cannot_be_drawn_is_named(conclusion, message):
    with pytest.raises(InputError, match=message):
        stating(conclusion)


size = constant("size", "S", "integer")
STATES = Space.of("states", size, "s", r"#1 \in \mathcal S")
v = STATES.vectors()("v")
ELSEWHERE = Setting("states", hypotheses=[assume(size >= 1)])


def test_a_lemma_is_cited_in_another_space_at_a_function_with_a_formula():
    soft, sup = KnownFunction(logsumexp, softmax, STATES), lp("inf", STATES)

    @ELSEWHERE.narrowed(facts=[signs_in(STATES, ELSEWHERE)]).lemma
    def descends():
        yield (
            logsumexp(steepest_step(soft, 1, sup, v)) <= logsumexp(v) - norm(softmax(v), 1) ** 2 / 2
        )
        p = yield proof
        curved = p.use(logsumexp_properties["smooth"](n=size))
        step = steepest_step_descends["descends"](n=size, f=soft, N=sup, L=1, x=v, y=v)
        p.use(step, curved, p.use(sup_is_norm(n=size)))

    assert not "\n".join(replay(descends).failures)


def test_the_example_of_the_manual_is_proved(tmp_path):
    page = (Path(__file__).parents[2] / "book" / "manual" / "theory_convex.md").read_text("utf-8")
    (file := tmp_path / "no_further.py").write_text(page.split("```python\n")[1].split("```")[0])
    result = checking.check(load([str(file)])["mine.no_further"], Budget(examples=30))
    assert (result.verdict, result.foil) == ("proved", "refuted"), result.reason


def test_a_point_of_a_set_is_drawn_in_lanes_too():
    claim = stating(assume(has_projection(D), D(y)), squared(D.nearest(x) - x) <= squared(y - x))
    result = checking.check(replace(claim, effort=0.5), Budget(examples=100))
    assert result.verdict == "holds" and result.lanes, result.obstacle

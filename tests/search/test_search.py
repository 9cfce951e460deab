"""The search finds errors that random draws miss, and says what it found plainly."""

import json
from dataclasses import dataclass, field, replace
from fractions import Fraction as F
from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument
from hypothesis.extra.numpy import arrays

from verify import (
    MDP,
    About,
    Budget,
    Claim,
    Empty,
    Foil,
    InputError,
    R,
    Result,
    check,
    drawn,
    maximum,
    mdps,
    minimum,
    policies,
    rationals,
)
from verify.arithmetic import Real
from verify.arithmetic.scales import between, integers
from verify.arithmetic.strategies import distributions
from verify.claims import Proof
from verify.claims.instances import as_reals, describe, identity
from verify.logic import assume, exp, implies, log, real, theorem
from verify.report.results import account, remark, table
from verify.search import corpus
from verify.search.aims import Aim
from verify.search.climber import Climber
from verify.search.cost import calls
from verify.search.draws import sample
from verify.search.hypothesis_internals import drawing
from verify.search.search import generator_of, redrawn
from verify.search.shrinking import simplified
from verify.search.symmetry import Symmetry, widest
from verify.search.tally import Tally
from verify.search.tape import Source, Style

UNIT = drawn(x=rationals(0, 1))
TENTHS = [{"x": F(k, 10)} for k in range(1, 11)]


def stated(body, given=UNIT, **fields):
    return Claim(id="demo", statement="demo", given=given, conclusions=body, **fields)


def needle(x, y, z, c=1):
    yield 1 / (1 + abs(x - R("0.37")) + abs(y - x / 2) + abs(z - y / 2)) <= c


def haystack(**changes):
    given = drawn(**dict.fromkeys("xyz", rationals(0, 1)))
    return replace(stated(needle, given, constants={"c": F("0.99")}), **changes)


def test_the_climb_finds_what_the_draws_miss():
    assert check(haystack(effort=0)).verdict == "holds"
    assert check(haystack()).verdict == "refuted"


def test_a_lost_power_of_the_horizon_is_found_on_matching_scales():
    def leak(gamma, e):
        yield 1 / (1 - gamma) - 1 / (1 - gamma + gamma * e) <= 1000 * e / (1 - gamma)

    given = drawn(gamma=rationals(0, 1, open_high=True), e=rationals(0, 1))
    assert F(check(stated(leak, given)).witness.instance["gamma"]) > F("0.999")


def test_a_bound_inside_a_sum_is_climbed_although_the_sides_draw_together():
    def shifted(x, y, z, e):
        (peak,) = needle(x, y, z)
        yield 5 - e * peak.lhs >= 5 - R("0.98") * e

    assert (
        check(stated(shifted, drawn(**dict.fromkeys("xyze", rationals(0, 1))))).verdict == "refuted"
    )


def test_the_climb_reaches_a_thin_hypothesis():
    near = {"near": lambda x, y: abs(x - R("0.3")) + abs(y - R("0.6")) <= R("0.002")}
    claim = stated(lambda x: x >= 1, drawn(x=rationals(0, 1), y=rationals(0, 1)), hypotheses=near)
    assert check(claim).verdict == "refuted"


@pytest.mark.parametrize(
    ("strategy", "size"),
    [
        (st.integers(), lambda x: x),
        (st.fractions(0, 100), lambda x: x),
        (st.lists(st.booleans(), max_size=30), len),
        (st.text(), len),
        (st.binary(), len),
        (st.sets(st.integers(0, 30)), len),
        (st.permutations(range(15)), lambda x: x[0]),
        (st.one_of(st.nothing(), st.just(0), st.integers(0, 99).filter(lambda n: n % 2)), int),
        (st.recursive(st.none(), lambda x: st.tuples(x, x)), lambda x: len(str(x))),
        (st.functions(returns=st.integers(0, 20), pure=True), lambda f: f()),
        (st.floats(0, 20).map(F), lambda x: x),
        (st.decimals(0, 20, places=2).map(F), lambda x: x),
    ],
)
def test_any_strategy_climbs(strategy, size):
    result = check(stated(lambda x: R(size(x)) <= 12, drawn(x=strategy), effort=0.5), Budget(30))
    assert result.verdict == "refuted"


def test_each_entry_of_an_array_climbs():
    def checkered(x):
        yield R(sum((-1) ** k * n for k, n in enumerate(x.ravel().tolist()))) <= 160

    given = drawn(x=arrays(np.int64, (6, 6), elements=st.integers(0, 9)))
    assert check(stated(checkered, given)).verdict == "refuted"


def test_an_array_keeps_to_its_strategy():
    digits = st.integers(1, 9)
    for x in sample(arrays(np.int8, (2, 1, 3), elements=digits), 20, seed=0):
        assert (x.shape, x.dtype, x.min() >= 1) == ((2, 1, 3), np.int8, True)
    for x in sample(arrays(np.int8, 6, elements=digits, unique=True), 20, seed=0):
        assert len(set(x)) == 6
    assert 0 in np.array(sample(arrays(np.int8, 6, elements=digits, fill=st.just(0)), 20, seed=0))
    with pytest.raises(InvalidArgument, match="cannot be represented"):
        sample(arrays(np.int8, 6, elements=st.floats(0.1, 0.9)), 1, seed=0)


@pytest.mark.parametrize("most", [None, 7])
def test_fractions_keep_to_their_range_and_reach_its_ends_and_thirds(most):
    values = sample(st.fractions(F(1, 7), F(6, 5), max_denominator=most), 1500, seed=0)
    assert (min(values), max(values)) == (F(1, 7), F(6, 5))
    assert F(1, 3) in values
    assert (max(x.denominator for x in values) <= 7) == bool(most)


def test_a_fraction_is_drawn_as_cheaply_as_a_rational():
    def evaluations(entries):
        claim = stated(lambda x: sum(x) <= 21, drawn(x=st.tuples(*[entries] * 20)), effort=0.04)
        return check(claim, Budget(50)).evaluations

    assert evaluations(st.fractions(0, 1)) > evaluations(rationals(0, 1)) / 2


def test_a_shared_value_stays_shared_while_the_rest_moves():
    one = st.shared(rationals(0, 1), key="one")
    given = drawn(x=one, y=st.tuples(one, rationals(0, 1)))
    assert check(stated(lambda x, y: x <= y[0], given), Budget(30)).verdict == "holds"


@pytest.mark.parametrize("grow", [lambda s: st.lists(s, max_size=3), lambda s: st.tuples(s, s)])
def test_a_recursive_strategy_keeps_to_its_leaves(grow):
    trees = st.recursive(st.integers(0, 3), grow, max_leaves=5)
    claim = stated(lambda x: R(sum(map(str.isdigit, repr(x)))) <= 5, drawn(x=trees), effort=0.05)
    result = check(claim, Budget(50))
    assert (result.verdict, result.slack.value) == ("holds", "1.00000")


def test_a_strategy_with_side_effects_is_run_afresh_for_each_instance():
    noted = []
    noting = rationals(0, 1).map(lambda x: noted.append(x) or x)

    @st.composite
    def pairs(draw):
        noted.clear()
        return {"x": draw(st.tuples(noting, noting)), "y": draw(rationals(0, 1)), "n": len(noted)}

    assert check(stated(lambda y, n: y + 1 <= n, pairs(), effort=0.05)).verdict == "holds"


@pytest.mark.parametrize(
    "rest",
    [
        lambda M: st.just({"x": M.gamma}),
        lambda M: st.just(0).map(lambda _: {"x": M.gamma}),
        lambda M: st.just({"x": getattr(M, "gamma", 2)}),
        lambda M: st.just({"x": M.gamma if isinstance(M, MDP) else 2}),
    ],
)
def test_a_strategy_that_reads_its_mdp_is_built_for_each(rest):
    for drew in sample(generator_of(About("M", mdps(states=(1, 2)), rest), Budget()), 20, seed=0):
        assert drew["x"] == drew["M"].gamma


def test_a_strategy_that_reads_only_sizes_is_built_once_for_a_shape():
    shapes = []
    given = About("M", mdps(states=(1, 2)), lambda M: shapes.append(M.shape) or UNIT)
    drew = sample(generator_of(given, Budget()), 50, seed=0)
    assert sorted(shapes) == sorted({x["M"].shape for x in drew})


def test_a_list_inside_a_tuple_is_read_afresh():
    value = (inner := [F(1)],)
    before = identity({"x": value})
    inner[0] = F(2)
    assert identity({"x": value}) != before
    assert as_reals(value)[0][0] == 2


def test_a_recursion_that_loses_all_its_digits_is_judged_with_more():
    def settles(x, c=2):
        y = exp(x)
        for _ in range(100):
            y += 10**9 * (y - y)
        yield log(y) <= c * x

    assert check(stated(settles, TENTHS)).verdict == "holds"
    assert check(stated(settles, TENTHS, constants={"c": F(1, 2)})).verdict == "refuted"


def test_on_a_plateau_a_climb_prefers_the_longer_loop_to_the_smaller_bound():
    def halving(x):
        while x < 1:
            x *= 2
        yield R(0) <= x

    probe = Tally(stated(halving), 30).probe
    short, long = (probe({"x": x}) for x in (F(1, 2), F(3, 64)))
    assert Aim().cost(short) < Aim().cost(long)
    assert Aim(drift=True).cost(long) < Aim(drift=True).cost(short)


def test_what_an_mdp_caches_does_not_outlive_its_precision():
    def near(M):
        yield vars(M).setdefault("kept", exp(M.gamma)) < exp(M.gamma + R(1, 10**80))

    assert check(stated(near, drawn(M=mdps()), effort=0), Budget(20)).verdict == "holds"


def test_a_zero_keeps_the_sign_of_its_range():
    assert {str(x)[0] for x in sample(st.floats(-1, -0.0), 200, seed=0)} == {"-"}


def test_a_strategy_that_draws_nothing_is_vacuous():
    assert check(stated(lambda x: x <= 1, UNIT.filter(lambda _: False))).verdict == "vacuous"


@dataclass
class Hidden:
    value: int = field(compare=False, repr=False)


@pytest.mark.parametrize(
    ("values", "read"),
    [
        ([lambda: 0, lambda: 1], lambda f: f()),
        ([np.zeros(2000, int), np.eye(2000, dtype=int)[1000]], lambda v: int(v[1000])),
        ([Hidden(0), Hidden(1)], lambda x: x.value),
        ([-2, -1], lambda n: n + 2),
        ([{1: 0}, {"1": 0}], lambda x: int("1" in x)),
        ([F(1, 2), "1/2"], lambda x: int(isinstance(x, str))),
    ],
)
def test_distinct_instances_are_never_taken_for_repeats(values, read):
    claim = stated(lambda x: R(read(x)) <= 0, [{"x": x} for x in values])
    assert check(claim).verdict == "refuted"


def test_a_repeat_counts_once():
    result = check(stated(lambda x: x <= 1, TENTHS * 3))
    assert (result.instances, result.evaluations) == (10, 30)
    assert result.searched == {"x": ["1/10", "1"]}


def surrogate(M, pi, new):
    old, after = M.evaluate(pi), M.evaluate(new)
    gain = sum(m * (b - a) for m, a, b in zip(M.mu, old.V, after.V))
    advantage = sum(old.d[s] * new[s][a] * old.A[s][a] for s, a in M.pairs)
    yield gain == advantage / (1 - M.gamma)


def test_a_witness_is_small_round_and_named():
    claim = stated(surrogate, drawn(M=mdps(), pi=policies, new=policies, spare=rationals(0, 1)))
    result = check(claim)
    witness = result.witness
    assert len(witness.instance["M"]["r"]) == 2
    numbers = json.dumps([witness.instance[name] for name in ("M", "pi", "new")]).split('"')
    assert max(F(x).denominator for x in numbers if x[0] in "-0123456789") <= 10
    assert [side["name"] for side in witness.sides] == ["gain", "advantage / (1 - M.gamma)"]
    assert sorted(witness.unused) == ["M.q", "spare"]
    text = "\n".join(account(claim, result, ""))
    assert "P(· | state 1, action 0)" in text
    assert "spare =" not in text
    assert check(replace(claim, given=[redrawn(claim, witness, Budget())])).verdict == "refuted"


def test_numbers_that_must_stay_alike_are_rounded_together():
    def alike(x):
        yield maximum(list(x)) - minimum(list(x)) + abs(x[0] - R("0.32")) / 20 >= R("0.002")

    given = drawn(x=st.tuples(*[rationals(0, 1)] * 30))
    probe = Tally(stated(alike, given), 30).probe
    climber = Climber(given, probe, probe, Random(0))
    script = [((), between(0, 1).place(F("0.3214")))] * 30
    start = climber.evaluate(Source.replaying(script), probe)
    assert set(simplified(climber, start, 10**9, 25).instance["x"]) == {F(3, 10)}


def test_the_names_follow_sides_that_python_turns_round():
    witness = check(stated(lambda x: 1 <= x, TENTHS)).witness
    assert witness.sides == [{"name": "x", "value": "1/10"}, {"name": "1", "value": "1"}]


def clauses(x):
    yield "loose", x <= 4
    yield "tight", x <= 1


def test_each_clause_has_its_slack_and_the_main_one_leads():
    result = check(stated(clauses, TENTHS))
    assert (result.main_slack.value, result.slack.value) == ("0.250000", "1.00000")
    assert result.slacks["tight"].strict == "0.900000"
    assert "0.250000" in table([result])[1]
    assert list(check(stated(clauses, TENTHS, main="tight")).slacks) == ["tight", "loose"]
    assert Result.from_json(json.loads(json.dumps(result.to_json()))) == result


def test_a_main_clause_that_is_never_reached_fails():
    result = check(stated(clauses, TENTHS, main="tihgt"))
    assert result.verdict == "vacuous"
    assert "'tight'" in result.reason


@pytest.mark.parametrize(("floor", "said"), [(0, True), (F(1, 2), False)])
def test_a_bound_that_was_always_empty_says_so(floor, said):
    result = check(stated(lambda x: [x <= 2, Empty(x > floor)], TENTHS))
    assert ("empty wherever tried" in remark(result)) == said


def test_only_a_claim_without_an_argument_wants_a_foil():
    def noted(**fields):
        return remark(check(stated(lambda x, c=1: x <= c, TENTHS, **fields)))

    assert noted() == "no foil"
    assert noted(foil=Foil("less", c=0)) == ""
    assert noted(proof=lambda _: Proof(True, "")) == ""
    assert noted(proof=lambda _: Proof(True, "", premises=("a.b",))) == "follows from a.b"


def test_an_interrupted_run_is_never_all_as_recorded():
    last = table([check(stated(clauses, TENTHS))], interrupted=True)[-1]
    assert "Interrupted" in last
    assert "All as recorded" not in last


def test_instances_that_a_climb_cannot_settle_are_counted():
    def blurred(x, y, z):
        (peak,) = needle(x, y, z)
        yield Real.estimate(peak.lhs, "0.03") <= 1

    result = check(haystack(conclusions=blurred, constants={}))
    assert result.unsettled > 0
    assert f"{result.unsettled} unsettled" in remark(result)


def test_the_result_does_not_depend_on_what_ran_before():
    claim = stated(lambda x, y: x * y <= 1, drawn(x=st.fractions(0, 1), y=rationals(0, 1)))
    first = check(claim, Budget(20))
    for k in range(5000):
        rationals(0, k + 2)
        st.integers(0, k)
    assert check(claim, Budget(20)) == first


def test_a_corpus_replays_what_a_long_search_found(tmp_path):
    path, idle = tmp_path / "corpus.json", haystack(effort=0)
    corpus.keep(path, [check(haystack(constants={}))])
    assert check(idle, Budget(corpus=str(path))).verdict == "refuted"
    wrapped = idle.given.map(lambda x: {**x, "more": 1})
    assert check(replace(idle, given=wrapped, corpus=path)).verdict == "refuted"


def test_a_stale_corpus_takes_nothing_from_the_search(tmp_path):
    path = tmp_path / "corpus.json"
    corpus.keep(path, [check(stated(lambda M: M.gamma <= 1, drawn(M=mdps())), Budget(5))])
    alone, beside = check(haystack()), check(haystack(), Budget(corpus=str(path)))
    assert beside.witness == alone.witness


@pytest.mark.parametrize(
    "text",
    ["", "[]", '{"format": 2, "corpus": {}}', '{"format": 1, "corpus": {"demo": ["abc", 3]}}'],
)
def test_a_damaged_corpus_is_never_a_pass_and_is_left_alone(tmp_path, text):
    path = tmp_path / "corpus.json"
    path.write_text(text)
    result = check(stated(clauses, corpus=path))
    assert result.verdict == "undecided"
    assert "no sound corpus" in result.reason
    with pytest.raises(InputError, match="no sound corpus"):
        corpus.require_sound(path)
    assert path.read_text() == text


def test_both_front_ends_keep_a_corpus(project):
    source = "from verify import *\n"
    source += "c = claim('my.c', statement='x', given=drawn(x=rationals(0, 1)))(lambda x: x <= 2)"
    (project.path / "test_mine.py").write_text(source)
    project.run("verify", "check", "test_mine.py", "--corpus", "a.json")
    project.run("pytest", "test_mine.py", "--verify-corpus", "b.json")
    assert list(corpus.read(project.path / "a.json")) == ["my.c"]
    assert corpus.read(project.path / "a.json") == corpus.read(project.path / "b.json")


@pytest.mark.parametrize(
    ("axis", "low", "high"),
    [
        (between(F(-1, 3), 7), F(-1, 3), 7),
        (between(F(10**400), F(10**401)), 10**400, 10**401),
        (integers(-5, 10**30), -5, 10**30),
        (integers(-1, 40), -1, 40),
        (integers(3, 9), 3, 9),
    ],
)
def test_an_axis_rises_from_end_to_end(axis, low, high):
    values = [axis.value(k / 2000) for k in range(2001)]
    assert values == sorted(values)
    assert (values[0], values[-1]) == (low, high)


@pytest.mark.parametrize("size", [2, 3, 12, 150])
@pytest.mark.parametrize("positive", [False, True])
def test_distributions_are_distributions(size, positive):
    for p in sample(distributions(size, positive=positive), 600 // size, seed=0):
        assert sum(p) == 1
        assert min(p) > 0 if positive else min(p) >= 0


def test_the_discount_reaches_every_decade():
    gaps = [1 - M.gamma for M in sample(mdps(states=(1, 1)), 1000, seed=0)]
    assert all(any(F(1, 10**k) <= x < F(10, 10**k) for x in gaps) for k in range(1, 13))


@pytest.mark.parametrize(
    ("exact", "shown"),
    [
        ("249991/250000", "0.999964"),
        ("1/1000000000000", "1e-12"),
        ("1/1961000000000", "1/(1961e9)"),
        ("707/2000", "707/2000"),
    ],
)
def test_a_long_fraction_is_shown_exactly_and_briefly(exact, shown):
    assert describe({"x": exact}) == [f"x = {shown}"]


def test_a_symmetry_can_tie_all_actions_but_the_first():
    models = mdps(states=(2, 2), actions=(5, 5), rewards=(0, 1), ragged=False)
    with drawing(models, source := Source(Random(0), Style())):
        tape = source.tape
    assert widest(tape) == 5
    classes = Symmetry(False, False, False, actions=True).classes(tape)
    tied = {frozenset(tape[k].name[:2] for k in classes[key]) for key in tape if key[-1] == "r"}
    assert tied == {frozenset(product((0, 1), actions)) for actions in ([0], [1, 2, 3, 4])}


def test_a_formula_is_bound_once_for_all_its_hypotheses():
    x, y, bound = real("x"), real("y"), []

    def bind(x):
        bound.append(x)
        return {y: 2 * x}

    @theorem("demo.bound", given=TENTHS, bind=bind)
    def doubled():
        yield assume("positive", 0 < x)
        yield assume("small", y <= 2)
        yield x <= y

    assert check(doubled).instances == len(bound) == len(TENTHS)


def test_a_tie_under_a_condition_that_cannot_be_told_is_a_tie():
    x = real("x")

    @theorem("demo.tie", given=TENTHS)
    def tied():
        yield implies(log(exp(x)) == x, log(exp(x)) <= x)

    result = check(tied)
    assert (result.verdict, result.ties) == ("holds", len(TENTHS))


def test_calls_are_counted_only_as_far_as_they_can_be_paid():
    done = []

    def work():
        done.extend(R(k) for k in range(10_000))

    assert 100 <= calls(work, 100) < 110
    assert len(done) < 100
    assert calls(work, 10**9) > 10_000

"""The kernel's rules, asked for what they must not give."""

import dataclasses
import itertools

import pytest

from verify import InputError, R, exp, floor, log, sqrt
from verify.arithmetic.formula import Formula
from verify.logic import (
    constant,
    define,
    entries,
    exists,
    family,
    first,
    forall,
    greatest,
    has_value,
    integer,
    real,
    recursion,
    sequence,
    supremum,
    total,
    vector,
)
from verify.logic.evaluation import Valuation
from verify.logic.kernel import rules
from verify.logic.kernel.interpretation import Translation
from verify.logic.kernel.language import FALSE, as_definition
from verify.logic.kernel.rules import DoesNotFollow, Sequent, Unsound
from verify.logic.kernel.terms import free, substitute
from verify.logic.tactics.calculus import as_scalar

x, y, f = real("x"), real("y"), sequence("f")
i, j, n = map(integer, "ijn")


def follows(goal, *facts):
    try:
        return bool(rules.follows(goal, [rules.assume(fact) for fact in facts]))
    except DoesNotFollow:
        return False


def test_equal_formulas_are_one_immutable_object():
    assert x + R(1, 2) is real("x") + R(1, 2)
    assert len({x + 1, x + 1, 1 + x}) == 2
    with pytest.raises(AttributeError):
        (x + 1).op = "-"
    with pytest.raises(TypeError, match="cannot branch"):
        assert 0 < x < 1


def test_only_a_rule_makes_a_theorem():
    true = rules.follows(x == x, [])
    with pytest.raises(Unsound):
        Sequent(FALSE, frozenset(), frozenset(), ("assume",), object())
    with pytest.raises((ValueError, TypeError)):
        dataclasses.replace(true, formula=FALSE)
    forged = type("Sequent", (), {**vars(true), "formula": FALSE})()
    with pytest.raises(Unsound):
        rules.follows(x > x, [forged])


def test_a_variable_under_a_hypothesis_is_neither_generalised_nor_instantiated():
    positive = rules.assume(x > 0)
    with pytest.raises(Unsound, match="fixes x"):
        rules.generalise(positive, forall(x, x > 0), x)
    with pytest.raises(Unsound, match="fixes"):
        rules.instantiate(positive, {x: -1})
    with pytest.raises(Unsound, match="fixes"):
        rules.instantiate(rules.assume(f(0) > 0), {f: as_definition(f, lambda k: -1)})


def test_a_hypothesis_fixes_a_variable_that_it_hides_in_a_definition():
    hidden = define("h", opaque=True)(lambda: x)()
    with pytest.raises(Unsound, match="fixes x"):
        rules.generalise(rules.assume(hidden > 0), forall(x, hidden > 0), x)
    assert not follows(
        total(i, 0, 3, define("g", opaque=True)(lambda: i)()) == total(i, 0, 3, i + 1)
    )


def test_generalising_cannot_capture_a_variable_of_the_goal():
    same = rules.follows(y == y, [])
    with pytest.raises(Unsound):
        rules.generalise(same, forall(x, x == y), y)
    whole = rules.follows(floor(i) == i, [])
    with pytest.raises(Unsound, match="sort"):
        rules.generalise(whole, forall(x, floor(x) == x), i)


def test_substitution_captures_nothing():
    larger = substitute(exists(y, y > x), {x: y})
    assert free(larger) == {y}
    summed = substitute(total(i, 0, 3, f(i)), {f: as_definition(f, lambda k: k * i)})
    assert Valuation({}, {i: 5}).value(summed) == 30
    assert Valuation({}, {i: 5}).value(total(i, 0, 3, lambda k: k * i)) == 30


def test_a_model_keeps_its_constants_and_an_integer_stays_one():
    gamma, V = constant("gamma"), family("V", "V(#1)", 1, fixed=True)
    axiom = rules.postulate(V(i) < gamma, "an axiom")
    for values in {gamma: 0}, {V: as_definition(V, lambda k: 5)}:
        with pytest.raises(Unsound):
            rules.instantiate(axiom, values)
    with pytest.raises(InputError, match="integer"):
        rules.instantiate(axiom, {i: R(1, 2)})
    with pytest.raises(InputError, match="binds a variable"):
        forall(gamma, gamma < 1)
    assert rules.instantiate(axiom, {i: 3}).rests_on == {"an axiom"}


def test_induction_takes_only_its_own_hypothesis():
    goal = forall(n, f(n) > 0)
    circular = rules.specialise(rules.assume(goal), n)
    assert rules.induction(circular, goal, n, n).assumptions == {goal}
    with pytest.raises(Unsound, match="integer"):
        rules.smaller_cases(forall(x, x > 0), x, x)
    smaller = rules.specialise(rules.assume(rules.smaller_cases(goal, n, n)), n)
    assert not follows(f(n) > 0, smaller.formula)


@pytest.mark.parametrize(
    "goal",
    [
        x / x == 1,
        Formula("/", 1, 0) == 0,
        x * (1 / x) >= R(1, 2),
        sqrt(x) ** 2 == x,
        exp(log(x)) == x,
        x ** (i - i - 1) * x == 1,
        total(i, 0, n, f(i)) == total(i, 0, n + 1, f(i)),
        total(i, 0, n, f(i)) == total(i, 0, n, f(j)),
        total(i, 0, n, f(i)) == greatest(i, 0, n, f(i)),
        total(i, 0, n, total(j, 0, i, f(j))) == total(i, 0, n, total(j, 0, i, f(i))),
        total(i, 0, n, total(j, 0, i, f(j))) == total(i, 0, n, total(j, 0, n, f(j))),
        total(i, 0, i, f(i)) == total(i, 0, j, f(i)),
        forall(i, i >= 0, f(i) > 0) | ~forall(i, i >= 0, f(i) < 0),
        exists(i, 2 * i == 1) | ~exists(x, 2 * x == 1),
        f(first(i, f(i) > 0)) > 0,
        real("x", "X") == x,
        entries(i, f(i)) == vector("v"),
    ],
    ids=lambda goal: "",
)
def test_what_is_false_or_undefined_does_not_follow(goal):
    assert not follows(goal)


def test_what_differs_only_in_letters_or_equal_parts_follows():
    assert follows(total(i, 0, n, x * f(i)) == total(j, 0, n + 1 - 1, y * f(j)), x == y)
    assert follows(x / x == 1, x > 0)
    assert follows(f(i) == f(j), i < j + 1, j < i + 1)


def test_an_empty_range_has_no_maximum_and_an_unmet_condition_no_first_time():
    top = greatest(i, 1, 0, f(i))
    assert not follows(exists(i, i >= 1, i <= 0), rules.meaning(top).formula)
    time = first(i, i < 0)
    assert not follows(time < 0, rules.specialise(rules.meaning(time), 0).formula)


def test_the_scalar_prover_is_not_shown_what_it_does_not_know():
    scalar, _ = as_scalar([], x >= x)
    odd = dataclasses.replace(scalar, conclusions=[("", total(i, 0, 1, 1) >= 5)])
    with pytest.raises((Unsound, InputError, ValueError, KeyError)):
        rules.analysis(odd)


def test_the_scalar_prover_learns_nothing_from_a_condition_being_defined():
    assert rules.analysis(as_scalar([x > 0, x / x >= 0], x > 0)[0])
    for given in x / x >= 0, 0 * log(x) == 0, y >= x / x:
        with pytest.raises(DoesNotFollow):
            rules.analysis(as_scalar([x >= 0, given], x > 0)[0])


def test_an_event_is_known_by_its_truth_and_not_by_its_first_conjuncts():
    chance = family("Pr", r"\Pr(#1)", ["truth"])
    a, b, c = x > 0, x < 2, x < 1
    assert not follows(chance(a & b) == chance(a & b & c))
    assert not follows(chance(b | c) == chance(b | c | a), x >= 2)
    assert follows(chance(a & c) == chance(a & b & c))


def test_an_unbounded_sequence_has_no_supremum():
    top = supremum(n, n)
    below, least = (rules.conjunct(rules.meaning(top), k).formula for k in range(2))
    assert below.op == "implies" and below.args[0].op == "exists"
    assert not follows(top >= 5, below, least)
    assert not follows(has_value(top))


def test_a_recursion_captures_no_variable_of_its_start_or_its_length():
    term = recursion(i, x, x + i, x, i)  # the free x and i are not the bound ones
    facts = [rules.meaning(substitute(term, {i: k})).formula for k in range(4)]
    assert follows(substitute(term, {i: 3}) == x + 3, *facts)
    assert not follows(substitute(term, {i: 3}) == x + 6, *facts)
    for step, start in (x / 2, 0), (n + 1, R(1, 2)):
        with pytest.raises(InputError, match="takes"):
            recursion(i, n, step, start, 2)
    with pytest.raises(InputError, match="takes"):
        rules.assume(term.args[1] == 0)


def test_vectors_are_compared_at_a_new_index():
    with pytest.raises(Unsound, match="no new variable"):
        rules.entrywise(entries(j, f(i)), entries(j, f(j)), i)
    with pytest.raises(InputError):
        rules.entrywise(vector("u"), vector("v"), x)


def test_an_interpretation_captures_nothing_and_carries_no_assumption():
    size = constant("size", of="integer")
    reading = Translation({size.args[0]: as_definition(size.args[0], lambda: i)})
    whole = define("W(#1)", i, opaque=True)(lambda i: total(j, 0, i, size))
    assert Valuation({}, {i: 5}).value(reading(total(i, 0, 3, size))) == 20
    assert Valuation({}, {i: 5}).value(reading(whole(3))) == 20
    assert not follows(reading(whole(3)) == whole(3))
    for theorem in rules.assume(size > 0), rules.postulate(size > 0, "a premise"):
        with pytest.raises(Unsound):
            rules.interpret(theorem, reading)
    with pytest.raises(InputError, match="other sorts"):
        Translation({size.args[0]: as_definition(size.args[0], lambda: R(1, 2))})


def test_a_goal_leaves_nothing_behind_for_the_next():
    pigeons = [integer(f"pigeon{k}") for k in range(14)]
    crowded = [(a >= 1) & (a < len(pigeons)) for a in pigeons]
    crowded += [a != b for a, b in itertools.combinations(pigeons, 2)]
    for facts in (
        [x > 1, x < 1],
        [*crowded, x > 1],
    ):  # z3 settles the first, and gives up on the other
        follows(x > 2, *facts)
        assert not follows(x + 7 * len(facts) > 8)
        assert follows(x > -len(facts), x > 0)


def test_a_product_that_is_taken_for_unknown_is_still_a_product():
    assert follows(x * x + 1 > 0)
    assert follows((x + y) * (x - y) == x * x - y * y)
    assert not follows(x * y >= x, x > 0, y > 0)

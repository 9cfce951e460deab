"""Whatever a body or a hypothesis gives is understood or refused."""

import numpy as np
import pytest

from verify import Claim, Foil, InputError, R, arithmetic, chain
from verify.claims.evaluation import judge

HALF = R(1, 2)


def outcome(x, body=lambda x: x == x, **fields):
    return judge(Claim(id="demo", statement="", given=[], conclusions=body, **fields), {"x": x}, 30)


def returned(x):
    yield x >= 0
    return x <= HALF


def labelled(x):
    yield "small", chain(0, x, HALF), "here"


def nested(x):
    yield "outer", [labelled(x)]


UNDERSTOOD = [
    returned,
    labelled,
    nested,
    lambda x: ("bounds", 0 <= x, x <= HALF),
    lambda x: ("bounds", 0 <= x, [x <= HALF], (0, 1)),
    lambda x: ["bounds", x <= HALF],
    lambda x: {"low": x >= 0, "high": x <= HALF},
    lambda x: {(0, 1): x <= HALF},
    lambda x: [[], [chain(0, y, HALF) for y in [x]]],
    lambda x: np.array([[x >= 0, x <= HALF]], dtype=object),
    lambda x: map(lambda y: y <= HALF, [x]),  # noqa: C417
    lambda x: x <= HALF <= 2,
    lambda x: x <= HALF and x >= 0,
    lambda **symbols: [y <= HALF for y in symbols.values()],
]


@pytest.mark.parametrize("function", UNDERSTOOD)
def test_each_form_says_that_x_is_at_most_a_half(function):
    assert [outcome(x, function).status for x in (HALF, R(1))] == ["true", "false"]
    as_hypothesis = [outcome(x, hypotheses={"h": function}).status for x in (HALF, R(1))]
    assert as_hypothesis == ["true", "unmet"]


def test_labels_and_places_are_kept():
    (line,) = outcome(R(1), nested).lines
    assert (line.label, line.place) == ("outer, small", "here")


def unyielded(x):
    yield x >= 0
    x <= HALF  # noqa: B015


def unyielded_pair(x):
    yield x >= 0
    x >= 0 and x <= HALF  # noqa: B018


def joined(x):
    links = chain(0, x, HALF)
    yield links and x >= 0


def uncalled(x):
    labelled(x)
    yield x >= 0


def delegated(x):
    yield from returned(x)


def through_a_helper(x):
    yield unyielded(x)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda x: None, "None is no statement"),
        (lambda x: "x <= 1/2", "text"),
        (lambda x: ("label",), "no comparison"),
        (lambda x: ("a", x >= 0, "b", x <= HALF), "text"),
        (lambda x: x - 1, "number"),
        (lambda x: np.array([1, 1]), "number"),
        (lambda x: lambda: x <= HALF, "function"),
        (lambda x: {x <= HALF: "label"}, "key"),
        (lambda x: chain(0, x, HALF) and x >= 0, "true to Python"),
        (lambda x: labelled(x) or x >= 0, "true to Python"),
        (lambda x: all(chain(0, y, HALF) for y in [x]), "true to Python"),
        (unyielded, "dropped"),
        (unyielded_pair, "dropped"),
        (joined, "true to Python"),
        (uncalled, "dropped"),
        (through_a_helper, "dropped"),
        (delegated, "drops what returned returns"),
    ],
)
def test_what_is_no_statement_is_refused_at_the_authors_line(function, cause):
    for found in outcome(R(1), function), outcome(R(1), hypotheses={"h": function}):
        assert found.status == "undecided"
        assert cause in found.reason
        assert "test_bodies.py:" in found.reason


@pytest.mark.parametrize("truth", [bool, np.bool_, np.array, lambda b: np.array([True, b])])
def test_a_bool_is_a_hypothesis_and_no_conclusion(truth):
    found = [outcome(R(1), hypotheses={"h": lambda b=b: truth(b)}).status for b in (True, False)]
    assert found == ["true", "unmet"]
    assert "a conclusion is a bool" in outcome(R(1), lambda: truth(True)).reason


def test_an_error_inside_the_package_names_the_line_that_called_it():
    def body(x):
        yield x <= R("a third")

    assert f"test_bodies.py:{body.__code__.co_firstlineno + 1}:" in outcome(R(1), body).reason


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"constants": {"bund": 1}}, "'bund'.*nearest: bound"),
        ({"foil": Foil("", bund=1)}, "foil of demo sets 'bund'"),
        ({"foil": Foil("", lambda x: x < 0, bound=1)}, "foil of demo sets 'bound'"),
        ({"hypotheses": [lambda x: x > 0]}, "under their wordings"),
        ({"proof": "By induction."}, "machine"),
    ],
)
def test_a_field_that_would_do_nothing_is_named(fields, cause):
    with pytest.raises(InputError, match=cause):
        outcome(R(1), lambda x, bound=1: x <= bound, **fields)


def below(x):
    return x <= HALF


def unyielded_equation(x):
    yield x >= 0
    arithmetic.equal(x, HALF)


def unyielded_helper(x):
    yield x >= 0
    below(x)


def unyielded_inner(x):
    def rest():
        yield x <= HALF

    yield x >= 0
    rest()


def unread(x):
    small = x <= HALF  # noqa: F841
    yield x >= 0


@pytest.mark.parametrize(
    ("body", "x", "cause"),
    [
        (unyielded_equation, 1, "computed and dropped"),
        (unyielded_helper, 1, "computed and dropped"),
        (unyielded_inner, 1, "what rest yields is dropped"),
        (unread, 1, "small is computed and never used"),
        (lambda x: arithmetic.chain(0, x, HALF) and x >= 0, R(1), "several comparisons"),
        (lambda x: [0 * x, x] <= [HALF, HALF], R(1), "first difference"),
        (lambda x: x <= (HALF, HALF), (R(0), R(1)), "first difference"),
        (lambda x: 1 / x >= 0, R(0), "ZeroDivisionError at test_bodies.py"),
        (lambda x: x**-1 >= 0, R(0), "ZeroDivisionError at test_bodies.py"),
    ],
)
def test_a_slip_of_the_pen_is_named(body, x, cause):
    found = outcome(x, body)
    assert found.status == "undecided"
    assert cause in found.reason

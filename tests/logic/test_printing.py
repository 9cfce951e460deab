"""What is printed reads back as what was stated, and in no other way."""

import itertools
import math
import random
import re
from fractions import Fraction

import pytest

from verify import InputError, R, abbreviation, check, exp, integers, reals, step, theorem
from verify.arithmetic.formula import Formula
from verify.logic import (
    all_of,
    any_of,
    assume,
    cases,
    define,
    exists,
    family,
    forall,
    iff,
    implies,
    proof,
    total,
)
from verify.logic import integer as whole
from verify.logic import real as letter
from verify.logic.printing.breaking import broken
from verify.logic.printing.lettering import width
from verify.logic.printing.tex import tex
from verify.logic.printing.unicode import readable
from verify.logic.printing.wording import lookalike, wording
from verify.logic.statements import Statement
from verify.logic.vectors import Space
from verify.report.document import wrapped

x, y, z, e = map(letter, "xyze")
POINT = {"x": 0.7, "y": -1.3, "z": 2.1}
PLAIN = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
OPERATIONS = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "**": math.pow,
    "max": max,
    "neg": lambda a: -a,
    "abs": abs,
    "exp": math.exp,
    "log": math.log,
    "floor": math.floor,
}


class Reader:
    """Reads the terminal's text by the usual conventions. It shares nothing with the printer."""

    def __init__(self, text):
        self.tokens = [*re.findall(r"exp|log|max|[0-9.]+|[⁰¹²³⁴-⁹⁻]+|\S", text), ""]

    def take(self, *options):
        return self.tokens.pop(0) if self.tokens[0] in options else None

    def until(self, end):
        value = self.sum(barred=end == "|")
        assert self.take(end) is not None, self.tokens
        return value

    def sum(self, barred):
        value = -self.product(barred) if self.take("−") else self.product(barred)
        while sign := self.take("+", "−"):
            value += self.product(barred) * (1 if sign == "+" else -1)
        return value

    def product(self, barred):
        value = self.factors(barred)
        while sign := self.take("⋅", "/"):
            value = value * self.factors(barred) if sign == "⋅" else value / self.factors(barred)
        return value

    def factors(self, barred):
        """Factors side by side bind more tightly than a slash or a logarithm does."""
        if self.take("log"):
            return math.log(self.factors(barred))
        value = self.power()
        if self.tokens[0] in ("", *"+−⋅/),}⌋", *"|" * barred):
            return value
        return value * self.factors(barred)

    def power(self):
        if self.take("√"):
            return math.sqrt(self.power())
        value = self.atom()
        if re.match("[⁰¹²³⁴-⁹⁻]", self.tokens[0]):
            terms = re.findall("-?[0-9]+", self.tokens.pop(0).translate(PLAIN))
            return math.pow(value, sum(map(int, terms)))
        return math.pow(value, self.atom()) if self.take("^") else value

    def atom(self):
        token = self.tokens.pop(0)
        if token in ("(", "|", "⌊"):
            end, function = {"(": (")", float), "|": ("|", abs), "⌊": ("⌋", math.floor)}[token]
            return function(self.until(end))
        if token == "max" and self.take("{"):
            return max(self.until(","), self.until("}"))
        if token == "exp":
            return math.exp(self.atom())
        return {**POINT, "e": math.e}.get(token) or float(token)


def term(rng, depth):
    """A random formula and its value."""
    if not depth or rng.random() < 0.15:
        if rng.random() < 0.7:
            name = rng.choice("xyz")
            return letter(name), POINT[name]
        number = Fraction(rng.choice([1, 2, 3, -1, -2, 7]), rng.choice([1, 1, 1, 2, 3, 10]))
        return number, float(number)
    op = rng.choice([*OPERATIONS, "*", "abs", "/"])
    count = 2 if op in ("+", "-", "*", "/", "**", "max") else 1
    formulas, values = zip(*(term(rng, depth - 1) for _ in range(count)))
    value = OPERATIONS[op](*values)
    if not 1e-4 < abs(value) < 1e4 or (op == "floor" and abs(values[0] - round(values[0])) < 1e-6):
        raise ValueError("rounding would decide")
    return Formula(op, *formulas), value


def test_random_terms_read_back_with_their_values():
    rng, wrong, count = random.Random(0), [], 0
    while count < 2000:
        try:
            formula, value = term(rng, rng.randint(2, 4))
        except (ArithmeticError, ValueError):
            continue
        count += 1
        text = readable(f"${tex(formula)}$")
        try:
            assert Reader(text).until("") == pytest.approx(value)
        except (AssertionError, ArithmeticError, ValueError, IndexError):
            wrong.append((text, tex(formula)))
    assert not sorted(wrong, key=lambda pair: len(pair[0]))[:12]


def stated(*items):
    return Statement.of(item for item in items)


def shown(*items):
    return readable(wording(stated(*items)))


def truth(p, values):
    """Each letter is −1 or 1."""
    match p.form:
        case ">", a, _:
            return values[a] > 0
        case "forall" | "exists", v, body:
            cases = [truth(body, values | {v: k}) for k in (-1, 1)]
            return all(cases) if p.op == "forall" else any(cases)
    a = [truth(part, values) for part in p.args]
    named = {"and": all(a), "or": any(a), "not": not a[0], "implies": a[0] <= a[-1]}
    return named.get(p.op, a[0] == a[-1])


def test_statements_that_print_alike_say_the_same():
    rng, meanings = random.Random(0), {}

    def claim(depth):
        if not depth or rng.random() < 0.35:
            return rng.choice([x, y]) > 0
        a, b, v = claim(depth - 1), claim(depth - 1), rng.choice([x, y])
        joined = (join(a, b) for join in (all_of, any_of, implies, iff))
        return rng.choice([*joined, ~a, forall(v, a), exists(v, a)])

    for _ in range(2000):
        hypotheses = [claim(rng.randint(1, 2)) for _ in range(rng.randint(0, 2))]
        statement = stated(*map(assume, hypotheses), claim(0 if hypotheses else 3))
        parts = all_of(y > 0, *hypotheses), all_of(x > 0, *hypotheses), statement.formula.args[1]
        points = itertools.product((-1, 1), repeat=2)
        meaning = [truth(p, {x: a, y: b}) for a, b in points for p in parts]
        text = readable(wording(statement))
        assert meanings.setdefault(text, meaning) == meaning, text


def test_the_notation_keeps_things_apart():
    s, t, u = whole("s"), whole("t"), letter("t")
    tau, hidden = define(r"\tau", s)(lambda s: 2 * s), family("Q", "Q", 1)
    assert shown(e**x < exp(x)) == "Here e is not Euler's number. We have e^x < exp(x)"
    assert shown(tau(s + 1) > 2 * s).endswith("Write τ(s) = 2s. We have τ(s + 1) > 2s")
    assert shown(tau(s) >= 2 * s).endswith("Write τ = 2s. We have τ ≥ 2s")
    assert shown(hidden(0) < hidden(1)) == "We have Q(0) < Q(1)"
    assert shown(abs(x * abs(y) * z) >= 0) == "We have |x ⋅ |y|z| ≥ 0"
    assert shown(all_of(any_of(x > 0, y > 0), z > 0)) == "We have (x > 0 or y > 0), z > 0"
    assert shown(assume(any_of(x > 0, y > 0), z > 0), z > 0).startswith(
        "Assume (x > 0 or y > 0) and"
    )
    assert shown(("(a)", forall(t, t > 0, t >= 1)), ("(b)", exists(u, u > 0, u < 1))) == (
        "We have: • (a) for all t ∈ ℤ with t > 0, we have t ≥ 1."
        " • (b) for some t ∈ ℝ, we have 0 < t < 1."
    )


def test_a_statement_is_set_out_as_in_a_paper():
    t, u = whole("t"), family("u", "u_{#1}", 1)
    c = define("c")(lambda: 2 * x)
    d = define("d")(lambda: c() + 1)
    statement = stated(
        assume(x > 0),
        assume("(3)", forall(t, t >= 0, u(t) > d())),
        assume(implies(y > 0, z > 0)),
        ("(10)", forall(t, t >= 1, u(t) > 1)),
        ("(9)", forall(t, t >= 1, y > 0, implies(x > 1, z > 1), u(t) > 2)),
    )
    assert wrapped(wording(statement, frozenset())) == [
        "Write c = 2x and d = c + 1. Assume:",
        "• x > 0.",
        "• For all t ≥ 0,",
        "      u_t > d     (3)",
        "• If y > 0, then z > 0.",
        "Then for all t ≥ 1:",
        "• If y > 0 and (if x > 1, then z > 1), then",
        "      u_t > 2     (9)",
        "• u_t > 1     (10)",
    ]


def test_a_range_of_numbers_goes_to_the_last_displays():
    some = exists(x, x > 0, x * y > 1, x * z > 2)
    assert wrapped(wording(stated(("(3a)–(3b)", some))))[1:] == [
        "    x > 0",
        "    xy > 1     (3a)",
        "    xz > 2     (3b)",
    ]
    assert r"\tag{3a)–(3d}" in wording(stated(("(3a)–(3d)", some)))


def test_a_sum_of_cases_is_a_sum_over_a_condition():
    i, u = whole("i"), family("u", "u_{#1}", 1)
    some = total(i, 1, whole("n"), cases(u(i) > 0, u(i) + 1, 0))
    assert readable(f"${tex(some)}$") == "∑_(1≤i≤n, u_i>0) (u_i + 1)"


def test_a_line_breaks_outside_a_norm_if_it_can():
    text = r"a + b + c + \|x + y + z + w\|"
    assert broken(text, 20) == ["a + b + c ", r"+ \|x + y + z + w\|"]


def test_long_cases_and_long_fractions_break():
    long = sum(k * (x + y) for k in range(2, 30))
    i, factors = whole("i"), math.prod(exp(k * x) for k in range(2, 30))
    over = total(i, 0, 9, cases(long > i, x, 0))
    for formula in (
        cases(x > 0, long, 1),
        long / (z + 1),
        x**long,
        long ** Fraction(1, 2),
        factors,
        over,
    ):
        assert max(map(width, broken(tex(formula), 30))) <= 30


def test_a_product_that_is_broken_is_still_a_product():
    factors = math.prod(exp(k * x / z + y / z + x / y) for k in range(2, 9))
    assert r"\\" in wording(stated(factors > 0)) and ";" not in shown(factors > 0)


def test_only_what_distributes_is_said_once():
    assert shown(("(1)", forall(x, x > y)), ("(2)", forall(x, x > z))).count("or all x") == 1
    assert shown(assume(implies(x > 0, y > 0), implies(x > 0, z > 0)), z > 1).count("x > 0") == 1
    assert shown(("(1)", exists(x, x > y)), ("(2)", exists(x, x < y))).count("or some x") == 2


def test_sums_and_vectors_read_as_on_paper():
    states = Space.of("states", whole("n"), "s", r"#1 \in S")
    v, w = states.vectors()("v", "V^{*}"), states.vectors()("w")
    assert tex(states.total(v)) == r"\sum_{s \in S} V^{*}(s)"
    assert tex(abs(v - w) * 2 + x) == r"2 |V^{*} - w| + x \mathbb{1}"


def test_a_long_formula_breaks_between_its_terms():
    text = tex(sum(k * (x + y) / z for k in range(2, 30)) <= abs(x - y))
    lines = broken(text, 30)
    assert "".join(lines) == text and max(map(width, lines)) <= 30
    assert all(line.startswith(("+", r"\le")) for line in lines[1:])
    bracketed = broken(tex(exp(sum(k * x / z for k in range(2, 30)))), 30)
    assert max(map(width, bracketed)) <= 30 and r"\left" not in "".join(bracketed)


@pytest.mark.parametrize(
    "pair",
    [
        (letter("eps"), letter("epsilon")),
        (letter("a", r"\epsilon"), letter("b", r"\varepsilon")),
        (letter("a", "x + 1"), x + 1),
        (letter("a", "2"), 2),
        (letter("xy"), x * y),
        (letter("u_1"), family("u", "u_{#1}", 1)(whole("t"))),
        (define("D", x)(lambda x: x - letter("other", "x"))(x), 0),
    ],
)
def test_names_that_look_alike_are_found(pair):
    assert lookalike(stated(pair[0] > pair[1]))
    assert not lookalike(stated(1 * x >= x + 0))


def test_no_hypothesis_is_lost_to_one_that_prints_alike():
    assert len(assume(e**x > 1, exp(x) > 1).parts) == 2
    with pytest.raises(InputError, match="two different hypotheses"):
        assume(letter("eps") > 0, letter("epsilon") > 0)


def test_a_known_notation_does_not_hide_that_a_letter_is_an_integer():
    n, u = whole("n"), family("u", "u_{#1}", 1)
    assert "is an integer" in wording(stated(assume(n > 0), n >= 1), frozenset())
    assert "is an integer" not in wording(stated(u(n) >= 1), frozenset())


def test_a_step_whose_terms_look_alike_is_not_proved():
    tau = abbreviation(r"\tau_{<s>}")(lambda g, s: g**s)
    over = {"g": reals(gt=0, lt=1), "s": integers(ge=1)}
    hides = step("t", over=over)(lambda g, s: tau(g**2, s) < tau(g, s))
    assert "are printed as" in hides.proof(hides).method


def test_huge_numbers_and_long_formulas():
    assert tex(x * 10**5000) == r"x \cdot 10^{5000}"
    assert len(tex(x + 2**20000)) > 6000
    assert tex(sum(k * x for k in range(2, 3000))) == " + ".join(f"{k} x" for k in range(2, 3000))
    assert tex(math.prod([x] * 300)) == " ".join("x" * 300)
    deep = x
    with pytest.raises(InputError, match="nested past the limit"):
        for _ in range(1000):
            deep = 1 - deep


@pytest.mark.parametrize(
    ("t", "body", "proved"),
    [
        (integers(ge=0), lambda g, t: g**t <= 1, True),
        (integers(ge=0), lambda g, t: g**t < 1, False),
        (integers(ge=0, le=1), lambda g, t: g**t > 0, False),
        (reals(ge=0), lambda g, t: g**t <= 1, False),
    ],
)
def test_zero_to_the_zero_is_one_for_an_integer_exponent(t, body, proved):
    power = step("t", over={"g": reals(ge=0, le=R(1, 2)), "t": t}, effort=0.05)(body)
    assert (check(power).verdict == "proved") == proved
    assert power.proof(power).proved == proved


def test_a_theorem_with_a_huge_number_is_proved():
    @theorem("t", effort=0.05)
    def huge():
        yield assume(x >= 0, x <= 1)
        yield x <= 10**5000

    proof(huge)(lambda p: p.qed(p.hypotheses))
    assert check(huge).verdict == "proved"

"""TeX on one line of Unicode must mean what the typeset formula means."""

import pytest

from verify.logic.printing.unicode import readable
from verify.papers import catalogue
from verify.report.witnesses import Row, number, values


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\frac{0.19}{1 - \gamma}", "0.19/(1 − γ)"),
        (r"\frac{a + b}{2c}", "(a + b)/(2c)"),
        (r"\frac{1/20}{x}", "(1/20)/x"),
        (r"\tfrac12 \gamma^{2s/3}", "(1/2)γ^(2s/3)"),
        (r"a / \frac{b}{c}", "a/(b/c)"),
        (r"\log\frac{|S||A|}{\beta}", "log(|S||A|/β)"),
        (r"\frac{1}{|S||A|}", "1/(|S||A|)"),
        (r"\frac{1}{(a+b)^t c}", "1/((a + b)^t c)"),
        (r"\frac{1}{\sqrt{x} y}", "1/(√x y)"),
        (r"\left(\frac{a}{b}\right)^2 \ge -x_1^{10}", "(a/b)² ≥ −x₁¹⁰"),
        (r"x^{ab} + x^a b", "x^(ab) + x^a b"),
        (r"\sqrt{2T} \sqrt[3]{x}", "√(2T)(x)^(1/3)"),
        (r"c_{\mathrm m}\eta \|v\|_\infty", "c_m η‖v‖_∞"),
        (r"\sum_{t=1}^T \hat\pi(a \mid s)", "∑_(t=1)^T π̂(a | s)"),
        (r"\begin{aligned} a &\le b \\ &= c \end{aligned}", "a ≤ b = c"),
        (r"\begin{cases} 1 & \text{if } x > 0 \\ 0 \end{cases}", "{1 if x > 0; 0}"),
        (r"\R \norm{x}", r"\R \norm{x}"),
        (r"\frac{1}{", r"$\frac{1}{$"),
    ],
)
def test_a_formula_on_one_line(tex, text):
    assert readable(f"${tex}$") == text


def test_prices_are_not_formulas():
    assert readable("from $5 to $6") == "from $5 to $6"


def test_no_statement_of_the_papers_shows_raw_tex():
    assert [claim.id for claim in catalogue() if set(readable(claim.text)) & {"\\", "$"}] == []


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("1" + "0" * 60, "10⁶⁰"),
        ("2/3", "2/3"),
        ("1" * 50, "≈1.11111×10⁴⁹"),
        (f"1/{3**40}", "≈8.22526×10⁻²⁰"),
    ],
)
def test_a_rounded_value_says_so(value, text):
    assert number(value) == text


def test_a_field_of_an_instance_is_named_in_words():
    (shown,) = values([Row("F.centre", "[0]"), Row("$0.5x$", "1")])
    assert shown.text == "The instance: centre of F = [0]; $0.5x$ = 1."

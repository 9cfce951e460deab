"""Text that was written for a terminal, as a page sets it."""

import pytest

from verify.report.latex import latex
from verify.sphinx.elements import inline


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("|S| = 10^100.", "|S| = 10<superscript>100</superscript>."),
        ("γ^0.501 for", "γ<superscript>0.501</superscript> for"),
        ("t_18(τ)", "t<subscript>18</subscript>(τ)"),
        ("c_mη, x_next", "c<subscript>m</subscript>η, x<subscript>next</subscript>"),
        ("x_star, b_hat, c_minus", "x⋆, b\u0302, c<subscript>−</subscript>"),
        ("snake_case", "snake_case"),
    ],
)
def test_an_index_is_set_whole(text, shown):
    assert "".join(map(str, inline(text))) == shown


def test_the_report_sets_it_whole_too():
    assert latex("10^100") == r"10${}^{\text{100}}$"

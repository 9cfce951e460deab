"""Python that says something else than it seems to is an error, and each file has its helpers."""

import sys

import pytest

from verify import InputError, check
from verify.claims.loading import run_file
from verify.logic import assume, real

FILE = """
import math, operator
from verify import R, chain, claim
from verify.logic import assume
{top}

@claim("t", statement="typed", given=[{{"n": 100}}])
def bound(n):
    {body}
"""


@pytest.fixture
def written(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(name, body="yield R(n) > 0", top=""):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(FILE.format(top=top, body=body))
        return str(tmp_path / name)

    return write


@pytest.mark.parametrize(
    ("top", "body", "why"),
    [
        ("", "yield R(n ^ 2) <= n + 2", "exclusive or"),
        ("N = 10^3", "yield R(N) <= n", "exclusive or"),
        ("goal = chain(5, 1) and R(1) > 0", "yield goal", "several comparisons"),
        ("", "yield R(1 - 0.999**100000) >= 1", "already rounded"),
        ("c = 1 + 1e-20", "yield R(c) <= 1", "already rounded"),
        ("", "yield R(1.00000000000000000001) <= 1", "already rounded"),
        ("", "yield R(1 - 0.5**n) >= 1", "already rounded"),
        ("", "c = 1 - 2**-n; yield R(c) >= 1", "already rounded"),
        ("", "yield R(math.tanh(n)) >= 1", "already rounded"),
        ("def f(k): return 1 - math.exp(-k)", "yield R(f(n)) >= 1", "already rounded"),
        ("", "yield assume(R(n) > 0)", "belongs in a @theorem"),
    ],
)
def test_a_slip_is_an_error_with_its_place(written, top, body, why):
    result = check(run_file(written("slip.py", body, top)).bound)
    assert result.verdict == "undecided"
    assert why in result.reason
    assert "slip.py:" in result.reason


@pytest.mark.parametrize(
    "term", ["n / 8", "0.72", "math.sqrt(n)", "operator.xor(n, 2)", "n ^ 1 << 2"]
)
def test_what_python_computes_as_it_is_meant_is_taken(written, term):
    assert check(run_file(written("fine.py", f"yield R({term}) > 0")).bound).verdict == "holds"


def test_assumptions_are_not_joined_by_python():
    with pytest.raises(TypeError, match="any_of"):
        assume(real("x") > 0) or assume(real("x") < 0)


@pytest.mark.parametrize("lazily", [False, True])
def test_each_file_has_its_own_helpers(written, lazily):
    claims = []
    for folder, c in ("one", 100), ("two", 99):
        written(f"{folder}/its_helpers.py", top=f"C = {c}")
        body = "import its_helpers; " * lazily + "yield R(n) <= its_helpers.C"
        file = written(f"{folder}/its_claims.py", body, "import its_helpers" * (not lazily))
        claims.append(run_file(file).bound)
    assert [check(each).verdict for each in claims * 2] == ["holds", "refuted"] * 2


def test_a_file_in_a_package_loads(written):
    written("their_paper/__init__.py")
    written("their_paper/model.py", top="C = 100")
    file = written("their_paper/lemma.py", "yield R(n) <= C", "from .model import C")
    assert check(run_file(file).bound).verdict == "holds"


def test_a_neighbour_that_an_installed_module_hides_is_an_error(written):
    written("flint.py")
    with pytest.raises(InputError, match="rename one of them"):
        run_file(written("hidden.py", top="import flint"))

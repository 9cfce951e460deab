"""One set of constants, (28′), serves every claim of the softmax PG paper that stands."""

import pytest

from verify import step
from verify.arithmetic import DIGITS, Real, convert, precision
from verify.claims import Budget, Claim
from verify.claims.evaluation import judge
from verify.claims.theorems import Theorem
from verify.logic.evaluation import Valuation
from verify.logic.kernel.terms import free, walk
from verify.logic.printing.tex import tex
from verify.papers import catalogue
from verify.papers.pg.eq43_induction import C_1, C_2, c_3
from verify.papers.pg.instances.binds import measure
from verify.papers.pg.instances.construction import construction
from verify.papers.pg.lemma17_finishing_time import margins
from verify.papers.pg.model.hypotheses import EQ28_TIGHT
from verify.papers.pg.model.times import time
from verify.papers.pg.ranges import TIGHTENED
from verify.papers.pg.regime import instance
from verify.papers.pg.theory import FLOW

CORNERS = [
    instance(gamma, H, 10**300, **shares)
    for gamma, H in [("59/60", 3), ("0.99", 5), ("0.999999", 3), ("0.999999", 50_000)]
    for shares in (
        {"c_m": "0.999999", "c_p": "0.999999", "eta": "0.999999", "b2": 15},
        {"c_m": "1e-6", "c_p": "1e-6", "eta": "1e-6", "b1": "1e-9", "b2": 8},
    )
]
"""The corners of (28′), at a size that every lemma allows."""


def standing():
    return [c for c in catalogue() if c.id.startswith("pg.") and not c.erratum]


def unmet(hypotheses, symbols):
    """The first of the hypotheses that fails, or the empty string."""
    probe = Claim(
        id="probe", statement="", given=(), hypotheses=hypotheses, conclusions=lambda: Real(0) < 1
    )
    return judge(probe, symbols, DIGITS).reason


def admits(claim, point):
    """Whether a point meets those hypotheses of a step that name only its symbols."""
    statement = claim.lemma.statement
    values = {x: Real(point[name]) for name, x in statement.variables.items() if name in point}
    own = [h for h in statement.hypotheses.values() if free(h) <= values.keys()]
    with precision(DIGITS):
        return all(map(Valuation({}, values).holds, own))


def scalar_points(count):
    """Points of (28′), each symbol drawn to the ends of its range."""

    @step("probe", over=TIGHTENED)
    def probe(gamma, s, H, c_m, c_p, c_b1, c_b2, eta, N):
        yield gamma < 1

    with precision(DIGITS):
        return probe.lemma.write.instances(probe, Budget(examples=count))


@pytest.mark.parametrize("corner", CORNERS)
def test_the_corners_meet_the_constants(corner):
    assert all(measure(part, **corner) for part in EQ28_TIGHT.parts.values())


def test_the_scalar_domain_and_the_hypotheses_on_runs_agree():
    assert {run["M"].c_h for run in CORNERS} >= {Real(1, 20).fraction()}
    for run in CORNERS:
        M = run["M"]
        point = {name: getattr(M, name) for name in ("gamma", "H", "c_m", "c_p", "c_b1", "c_b2")}
        symbols = convert({**point, "eta": run["eta"], "s": M.H, "N": M.N}, Real)
        for name, interval in TIGHTENED.items():
            assert all(interval.conditions(Real(symbols[name]), symbols)), name


def test_every_repaired_scalar_step_covers_the_constants():
    points = scalar_points(80)
    steps = [
        c for c in standing() if c.id.endswith(".repaired") and "the range of gamma" in c.hypotheses
    ]
    assert len(steps) >= 10
    for each in steps:
        for point in points:
            assert admits(each, point), (each.id, point)


def test_every_statement_about_runs_admits_the_constants():
    """Hypotheses on the MDP alone; the proof of (43) supplies those on crossing times."""
    theorems = [c for c in standing() if isinstance(c, Theorem) and c.lemma.setting]
    theorems = [c for c in theorems if c.lemma.setting.model is FLOW]
    stated = {x for claim in theorems for x in claim.lemma.statement.hypotheses.values()}
    constant = [x for x in stated if not free(x) and time not in {y.args[0] for y in named(x)}]
    assert len(theorems) >= 20
    assert len(constant) > len(EQ28_TIGHT.parts)
    for hypothesis in constant:
        assert all(measure(hypothesis, **corner) for corner in CORNERS), tex(hypothesis)


def named(formula):
    return [x for x in walk(formula) if x.op == "defined"]


def test_a_narrower_step_would_be_noticed():
    narrow = margins.eq160.varied(
        hypotheses={"s(1−γ) < 1/25": lambda gamma, s: 25 * s * (1 - gamma) < 1}
    )
    assert not all(admits(narrow, point) for point in scalar_points(80))


@pytest.mark.parametrize("gamma", ["0.960001", "0.98", "59/60", "0.98999", "0.999", "0.999999"])
def test_the_construction_of_theorem_1_has_the_constants_of_its_proof(gamma):
    epsilon = 1 - Real(gamma)
    with precision(DIGITS):
        M = convert(construction(gamma, int((10**51 / epsilon**6).fraction()) + 1), Real)
        assert 3 * M.least_N < M.N
        assert M.H == 3 or M.c_h <= Real(1, 20)
        assert 100 * ((M.H - 1) // 2) * epsilon >= 1
        assert measure(C_1, M, 1) >= Real("8e-7")
        assert measure(c_3, M, 1) <= 10**51
        assert measure(C_2, M, 1) ** -Real(3, 2) <= 10**51

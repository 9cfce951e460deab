"""One step of softmax PG on the hard MDP, from any θ."""

from fractions import Fraction
from itertools import islice

from hypothesis import strategies as st

from verify import About, Evaluation, HardMDP, Number, logits, magnitudes, rationals, softmax_pg
from verify.arithmetic import convert, floating, rational
from verify.claims import Instance
from verify.logic import R, Real
from verify.mdp import Model, Table, hard
from verify.mdp.hard import a1
from verify.solvers.policy_gradient import Iterate, gradient, softmax_policy

from .binds import STEPS
from .generators import hard_mdp, hard_mdps, with_logits

MODELS = hard_mdps(depths=(3, 5)) | hard_mdps(depths=(3, 4), floor=Fraction(1, 10**4), c_p=None)

SMALL = hard_mdp(Fraction(9999, 10000), 3, Fraction(1, 6))
"""Thirteen states, for instances that can be followed with a pencil."""


def one_step(M: HardMDP, eta: Real, theta: Table) -> tuple[Iterate, Iterate]:
    """The iterate at ``theta``, and the next."""
    first, second = islice(softmax_pg(M, eta, theta), 2)
    return first, second


def before(M: HardMDP, theta: Table) -> Evaluation:
    """The evaluation of the policy at ``theta``."""
    return M.evaluate(softmax_policy(theta))


def logit_table(M: HardMDP, rows: dict[int, tuple[object, ...]]) -> Table:
    """θ = 0, apart from ``rows``."""
    theta = [(Fraction(0),) * n for n in M.shape]
    for row, entries in rows.items():
        theta[row] = tuple(R(x).fraction() for x in entries)
    return tuple(theta)


def slope(M: HardMDP, theta: Table, s: int) -> Number:
    """∂V(μ)/∂θ(s, a₁)."""
    return gradient(M, before(M, theta))[s][a1]


SMALL_P_MODELS = hard_mdps(depths=(3, 5), floor=Fraction(1, 10**4))

ANY_MODELS = hard_mdps(depths=(2, 4), c_p=None, sizes=(1, 2, 3)) | hard_mdps()

UNEVEN = hard_mdp(Fraction(9, 10) ** 6, 4, "3/2", m=2, n1=3, n2=5, padding=1)
"""Small enough to be written out, and no two of its sizes are the same."""

STARTS = st.builds(
    lambda start, eta: {**start, "eta": eta},
    with_logits(hard_mdps(depths=(2, 3), sizes=(1, 2)) | hard_mdps(depths=(2, 4))),
    magnitudes(-12, 2),
)
"""A small hard MDP, any θ on it, and any step size."""


def centred(instance: Instance) -> Instance:
    """Shifting a state's parameters alike changes no policy."""
    theta = tuple(tuple(x - sum(row) / len(row) for x in row) for row in instance["theta"])
    return {**instance, "theta": theta}


def small_steps(M: Model) -> st.SearchStrategy[Fraction]:
    """η in (0, (1 − γ)²/5), up to either end."""
    shares = rationals(0, 1, open_low=True, open_high=True)
    return shares.map(lambda share: (1 - share) * (1 - rational(M.gamma)) ** 2 / 5)


def with_small_step(M: Model) -> st.SearchStrategy[Instance]:
    return st.fixed_dictionaries({"theta": logits(M), "eta": small_steps(M)})


def with_any_step(M: Model) -> st.SearchStrategy[Instance]:
    return st.fixed_dictionaries({"theta": logits(M), "eta": magnitudes(-24, 24)})


SMALL_STEPS = hard_mdps(c_p=None).flatmap(About("M", st.nothing(), with_small_step).on)
"""A hard MDP, any θ on it, and a step size that (28) allows."""
FIRST_STEPS = hard_mdps(floor=Fraction(1, 10**6), c_p=None).flatmap(
    lambda M: st.fixed_dictionaries({"M": st.just(M), "eta": small_steps(M)})
)


@st.composite
def two_action_steps(draw: st.DrawFn, *, rising: bool, longest: int = 1) -> Instance:
    """A row s with two actions, and an η that moves its log-odds by up to about ``longest``."""
    M = draw(MODELS)
    theta = list(draw(logits(M)))
    s = draw(st.sampled_from([1, 2] * rising + [hard.bar(k) for k in range(1, M.H + 1)]))
    if draw(st.integers(0, 3)):
        lead = draw(rationals(0, 6))
        theta[s] = (lead, -lead)
    scout = floating()
    speed = abs(slope(convert(M, scout), convert(theta, scout), s))
    # Where the gradient is lost in rounding, any η will do.
    eta = longest * draw(rationals(0, 1, open_low=True)) / Fraction(f"{2 * float(speed) or 1:.6e}")
    return {"M": M, "eta": eta, "theta": tuple(theta), "s": s, "t": 0}


def two_action_edge(s: int, lead: object, eta: object) -> Instance:
    theta = logit_table(SMALL, {s: (lead, 0)})
    return {"M": SMALL, "eta": R(eta).fraction(), "theta": theta, "s": s, "t": 0}


@st.composite
def primary_steps(draw: st.DrawFn, models: st.SearchStrategy[HardMDP] = MODELS) -> Instance:
    """A step of at most (1 − γ)/6, often with the states below s learnt, so that a₁ is best."""
    M = draw(models)
    s = draw(st.integers(3, M.H))
    theta = list(draw(logits(M)))
    if draw(st.booleans()):
        for row in range(1 - s, s):
            theta[row] = tuple(Fraction(9 * (a == hard.a1)) for a in range(M.shape[row]))
    theta[s] = tuple(x / 10 for x in theta[s])
    eta = (1 - M.gamma) / 6 * draw(rationals(0, 1, open_low=True))
    return {"M": M, "eta": eta, "theta": tuple(theta), "s": s, "t": 0}


_MYOPIC = hard_mdp(Fraction(4, 5), 3, Fraction(1, 6), m=1000)

LONGEST_STEP = {
    "M": _MYOPIC,
    "eta": Fraction(1, 30),
    "theta": logit_table(_MYOPIC, {2: (9, 0), hard.bar(2): (0, 9), hard.bar(3): (0, 9)}),
    "s": 3,
    "t": 0,
}


@st.composite
def trailing(
    draw: st.DrawFn,
    last: int,
    *,
    adjoint: bool = False,
    models: st.SearchStrategy[HardMDP] = MODELS,
) -> Instance:
    """A step of at most (1 − γ)/2, from a θ under which action ``last`` is least likely at s."""
    M = draw(models)
    s = draw(st.integers(1 if adjoint else 3, M.H))
    row = hard.bar(s) if adjoint else s
    theta = list(draw(logits(M)))
    lag = draw(st.just(Fraction(0)) | rationals(0, 3))
    theta[row] = tuple(min(theta[row]) - lag if a == last else x for a, x in enumerate(theta[row]))
    eta = (1 - M.gamma) / 2 * draw(rationals(0, 1, open_low=True))
    return {"M": M, "eta": eta, "theta": tuple(theta), "s": s, "t": 1}


_LEARNT = (-20, 20)

# The buffers have been learnt, so a₁ is best at 1̄, 2̄ and 3, and a₂ beats a₀ at 3.
OVERTAKEN = {
    "M": SMALL,
    "eta": Fraction(1, 20000),
    "theta": logit_table(SMALL, {1: _LEARNT, 2: _LEARNT}),
    "s": 3,
    "t": 1,
}


def from_the_start(instance: Instance) -> list[Instance]:
    return [{**instance, "s": 3, "t": k} for k in range(1, STEPS)]

"""One primary or adjoint state under one policy, at each stage of Lemmas 7 and 17.

Most lines in the proofs of these lemmas concern a single iterate, of which they know only a few
inequalities. They are checked here on any policy that meets those, whether or not a run visits it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import Number, Real, convert, exp, maximum
from verify.arithmetic.strategies import rationals
from verify.claims import Hypotheses, Instance
from verify.claims.judging import call
from verify.mdp import Evaluation, HardMDP, Table
from verify.mdp.hard import a0, a1, bar
from verify.papers.pg.generators import leaning, with_policy
from verify.papers.pg.regime import ASSUMPTION_28, regimes
from verify.solvers.crossings.events import C_REF, Level

_DOUBT = Fraction(1, 10**12)
_GRID = 10**12
_REGIMES = regimes(7, 12)
_SHARES = rationals(0, 1, open_low=True, open_high=True)


@dataclass(frozen=True)
class Moment:
    """The row ``row`` of the MDP ``M`` under ``policy``. Its tables are indexed by action."""

    M: HardMDP
    eta: Number
    row: int
    policy: Table

    @property
    def s(self) -> int:
        return abs(self.row)

    @cached_property
    def evaluation(self) -> Evaluation:
        return self.M.evaluate(self.policy)

    @property
    def pi(self) -> Sequence[Real]:
        return self.policy[self.row]

    @property
    def Q(self) -> Sequence[Real]:
        return self.evaluation.Q[self.row]

    @property
    def V(self) -> Real:
        return self.evaluation.V[self.row]

    @cached_property
    def pi_hat(self) -> Sequence[Real]:
        """The rescaled policy (119)."""
        return [p / maximum(self.pi) for p in self.pi]

    @cached_property
    def gradient(self) -> Sequence[Real]:
        """∂V(μ)/∂θ of (9b)."""
        weight = self.evaluation.d[self.row] / (1 - self.M.gamma)
        return [weight * p * (q - self.V) for p, q in zip(self.pi, self.Q)]

    def change(self, a: int, *tops: int) -> Real:
        """What one step adds to π̂(a), with the likeliest of the actions ``tops`` as its base."""
        top = max(tops, key=lambda b: self.pi[b].fraction())
        return self.pi_hat[a] * (exp(self.eta * (self.gradient[a] - self.gradient[top])) - 1)

    def reached(self, row: int, level: Level) -> Any:
        return self.evaluation.V[row] >= level.of(self.M, abs(row))


def _assumption_28(x: Moment) -> Iterator[Any]:
    for hypothesis in ASSUMPTION_28.values():
        conditions = call(hypothesis, {"M": x.M, "eta": x.eta})
        yield from conditions if isinstance(conditions, list) else [conditions]


UNDER_28: Hypotheses = {"(28)": _assumption_28}

Floors = Callable[[int], Sequence[tuple[int, Level]]]
Weights = Callable[[st.DrawFn, HardMDP], Sequence[Fraction]]


@st.composite
def moments(
    draw: st.DrawFn, floors: Floors, weights: Weights, *, adjoint: bool = False
) -> Instance:
    """``x``, at a primary or an adjoint state s whose policy is proportional to ``weights``.

    The rows ``floors(s)`` are worth anything from their levels to their most. The others play a₁,
    or up from some state a₀, which makes the visitation of s large or small.
    """
    run = draw(_REGIMES)
    M = run["M"]
    s = draw(st.integers(1 if adjoint else 3, M.H))
    row = bar(s) if adjoint else s
    policy = list(leaning(M, _DOUBT))
    stop = draw(st.integers(s, M.H))
    for idle in (bar(stop), *([stop + 1] if 3 <= stop + 1 <= M.H else [])):
        rest = M.shape[idle] - 1
        policy[idle] = (1 - rest * _DOUBT, *[_DOUBT] * rest)
    rough = convert(M, float)
    for lower, level in floors(s):
        Q = rough.evaluate(convert(policy, float)).Q[lower]
        least = Fraction(
            int((level.of(rough, abs(lower)) - Q[a0]) / (Q[a1] - Q[a0]) * _GRID), _GRID
        )
        least = min(max(least + 1000 * _DOUBT, _DOUBT), 1 - 3 * _DOUBT)
        pi_1 = least + draw(st.just(0) | _SHARES) * (1 - 3 * _DOUBT - least)
        policy[lower] = _normalised((1 - pi_1, pi_1, _DOUBT)[: M.shape[lower]])
    policy[row] = _normalised(weights(draw, M))
    return {"x": Moment(M, run["eta"], row, tuple(policy))}


def _symbols(instance: Instance) -> Instance:
    x = instance["x"]
    return {"M": x.M, "eta": x.eta, "pi": x.policy, "s": x.s}


def _normalised(weights: Sequence[Fraction]) -> tuple[Fraction, ...]:
    return tuple(Fraction(w) / sum(weights) for w in weights)


def _rising(draw: st.DrawFn, M: HardMDP) -> Sequence[Fraction]:
    weights = (Fraction(1), draw(rationals("1/20", 1, open_high=True)), draw(_SHARES))
    return weights if draw(st.booleans()) else weights[::-1]


def _overtaking(draw: st.DrawFn, M: HardMDP) -> Sequence[Fraction]:
    y = draw(_SHARES)
    return Fraction(1), draw(_SHARES) * min(C_REF * M.p, y * M.gamma * M.c_p / 1050), y


def _fading(draw: st.DrawFn, M: HardMDP) -> Sequence[Fraction]:
    z = draw(rationals(0, 1, open_low=True))
    return z, draw(_SHARES) * C_REF * M.p * z, Fraction(1)


def _finished_below(s: int) -> Sequence[tuple[int, Level]]:
    return [(bar(s - 1), Level.HIGH_BAR)]


def _finished(s: int) -> Sequence[tuple[int, Level]]:
    return [(s, Level.HIGH)]


def _handed_over(s: int) -> Sequence[tuple[int, Level]]:
    return [(bar(s - 2), Level.HIGH_BAR), (bar(s - 1), Level.NEXT_TAU)]


RISING = moments(_finished_below, _rising)
LEADING = moments(_finished_below, lambda draw, _: (draw(_SHARES), Fraction(1), draw(_SHARES)))
ADJOINT_RISING = moments(_finished, lambda draw, _: (Fraction(1), draw(_SHARES)), adjoint=True)
ADJOINT_LEADING = moments(_finished, lambda draw, _: (draw(_SHARES), Fraction(1)), adjoint=True)
OVERTAKING = moments(_handed_over, _overtaking).map(_symbols)
FADING = moments(_handed_over, _fading).map(_symbols)

ANY_POLICY = with_policy(_REGIMES.map(lambda run: run["M"]), positive=True)
"""``M``, which meets (28), and a policy ``pi`` with no zeros."""

ON_M: Hypotheses = {name: h for name, h in ASSUMPTION_28.items() if "η" not in name}
"""What (28) asks of the MDP."""

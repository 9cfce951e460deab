"""Many streams of samples at once, for the statements whose failure probability is estimated.

Each stream is seen at a few times, as cumulative counts. Errors are computed in float64 from
differences between frequencies and probabilities, so that no large number is subtracted. For the
parameters that are drawn here they are good to well within ``_MARGIN`` of a bound; a stream that
comes that near counts against the claim, and for its foil.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

from hypothesis import strategies as st

from verify import MDP, Measured, Number, flat
from verify.arithmetic import Vector, convert
from verify.arithmetic.probability import failure_rate, trials
from verify.logic import Real
from verify.solvers.reps.estimators import weights
from verify.solvers.reps.sampling import Sampler, transitions

Array: TypeAlias = Any
"""Its axes are the stream, the time, and then the pair, the transition or the state."""

_MARGIN = 1e-6
_GROWTH = (1, 2, 4, 16, 64)

METHOD = """Streams of samples are seen at 1, 2, 4, 16 and 64 times the first t that applies, and
    the share that fail is bounded by a Clopper–Pearson interval, each end at confidence 1 − 10⁻¹⁴.
    A true claim is refuted or left undecided by chance on fewer than one instance in 10¹³. Counts
    past 2⁴⁰ follow the binomial's normal or Poisson limit."""


def seeds() -> st.SearchStrategy[int]:
    return st.integers(0, 2**32)


def allowances() -> st.SearchStrategy[Fraction]:
    """Failure probabilities that are cheap to test; an edge instance of each claim has 1/100."""
    return st.sampled_from([Fraction(1, 2), Fraction(1, 4), Fraction(1, 10)])


@dataclass(frozen=True)
class Errors:
    """A quantity on every stream at every time, and the bound that it should keep."""

    sizes: Array
    bounds: Array

    @property
    def ratios(self) -> Array:
        import numpy as np

        where = np.broadcast_to(self.bounds > 0, self.sizes.shape)
        return np.divide(self.sizes, self.bounds, out=np.zeros(self.sizes.shape), where=where)

    def exceeds(self, share: float) -> Array:
        """Which streams do not stay within ``share`` times the bound."""
        return ~(self.sizes <= share * self.bounds).reshape(len(self.sizes), -1).all(axis=1)

    def measured(self, name: str) -> Measured:
        return Measured(f"{name}: largest error over its bound", Real(f"{self.ratios.max():.6g}"))


def failure(*errors: Errors) -> Real:
    """The probability that a stream breaks any of these bounds at any of the times seen."""
    certain, possible = (
        sum(any(broken) for broken in zip(*(each.exceeds(share) for each in errors)))
        for share in (1 + _MARGIN, 1 - _MARGIN)
    )
    return failure_rate(certain, possible, len(errors[0].sizes))


def _floats(x: Sequence[Number]) -> Array:
    import numpy as np

    return np.array(convert(list(x), float), float)


class Streams:
    """Enough streams to test the failure probability ``allowed``, from the time ``first`` on."""

    def __init__(self, M: MDP, first: int, allowed: Real, seed: int) -> None:
        import numpy as np

        self.M, self.times = M, [first * k for k in _GROWTH]
        sampler = Sampler(M, seed)
        gaps = [b - a for a, b in zip([0, *self.times], self.times)]
        batches = [sampler.batches(n, trials(allowed)) for n in gaps]
        self.counts = np.stack(batches, axis=1).cumsum(axis=1)
        self._frequencies = (self.counts / np.array(self.times, self.counts.dtype)[:, None]).astype(
            float
        )

        index = {pair: i for i, pair in enumerate(M.pairs)}
        possible = transitions(M)
        self._pair = np.array([index[x.s, x.a] for x in possible])
        self._state = np.array([x.s for x in possible])
        self._successor = np.array([x.successor for x in possible])
        self._probability = _floats([x.probability for x in possible])
        self._q, self._gamma = _floats(flat(M.q)), float(M.gamma)

    def at_each_time(self, bound: Callable[[int], Number]) -> Array:
        """A bound that depends on t, shaped to meet a quantity of each pair."""
        return _floats([bound(t) for t in self.times])[:, None]

    def _by_pair(self, x: Array) -> Array:
        import numpy as np

        return np.add.reduceat(x, np.unique(self._pair, return_index=True)[1], axis=-1)

    @cached_property
    def q_hat(self) -> Array:
        return self._by_pair(self._frequencies)

    def value_errors(self, v: Vector) -> Array:
        """Ŵ − W. Where a pair has not been seen it is nan, which keeps no bound."""
        import numpy as np

        with np.errstate(invalid="ignore"):
            P_hat = self._frequencies / self.q_hat[..., self._pair]
        P = self._probability / self._q[self._pair]
        return self._by_pair((P_hat - P) * _floats(v)[self._successor])

    def weights(self, eta: Real, v: Vector) -> tuple[Array, Array]:
        """B and B̂/B. With d = η(Â − A), the ratio is exp(d) / Σ q̂ B exp(d)."""
        import numpy as np

        B = _floats(flat(weights(self.M, eta, v)))
        growth = np.exp(float(eta) * self._gamma * self.value_errors(v))
        return B, growth / (self.q_hat * B * growth).sum(axis=-1, keepdims=True)

    def _mean_step(self, B: Array) -> Array:
        """E[B(s,a) (γ e_s′ − e_s)]."""
        import numpy as np

        unit = np.eye(self.M.S)
        steps = self._gamma * unit[self._successor] - unit[self._state]
        return (self._probability * B[..., self._pair]) @ steps

    def bias(self, B: Array, ratio: Array) -> Array:
        """‖E ∇̂J_D − ∇J_D‖₁."""
        return abs(self._mean_step(B * (ratio - 1))).sum(axis=-1)

    def noise(self, B_hat: Array) -> tuple[Array, Array]:
        """The largest ‖∇̂J_D − E ∇̂J_D‖₁ that a sample can give, and E‖∇̂J_D − E ∇̂J_D‖₂²."""
        mean, gamma = self._mean_step(B_hat), self._gamma
        weight, loop = B_hat[..., self._pair], self._state == self._successor
        # A sample moves its state's entry and, unless it is a loop, its successor's.
        out, into = gamma * loop - 1, gamma * ~loop
        noise = abs(mean).sum(axis=-1, keepdims=True)
        for step, entry in (out, mean[..., self._state]), (into, mean[..., self._successor]):
            noise = noise + abs(weight * step - entry) - abs(entry)
        second_moment = (self._probability * weight**2 * (out**2 + into**2)).sum(axis=-1)
        return noise.max(axis=-1), second_moment - (mean**2).sum(axis=-1)

    def worst(self, errors: Errors) -> list[int]:
        """The counts at which a quantity of the whole batch is largest."""
        stream, time = divmod(int(errors.sizes.argmax()), len(self.times))
        return self.counts[stream, time].tolist()

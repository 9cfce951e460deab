"""What the symbols are on an instance, where a statement needs more than its setting gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from verify import norm
from verify.modelling import Points
from verify.papers.reps.theory import *

from ..theory import symbols


@dataclass(frozen=True)
class Only(Points):
    """The one witness that is tried, found when it is asked for. If it fails, the test does."""

    find: Callable[[], Any]
    complete = True

    def within(self, lows: Sequence[Any], highs: Sequence[Any]) -> list[Any]:
        return [self.find()]


def least_gradient(M: MDP, eta: Real, v: Numbers) -> dict[Any, Any]:
    slope = Real(norm(reps.gradient(M, reps.KL(eta), v), 1))
    return regularised(M, eta) | {epsilon: slope.upper}


def one_state(eta: Real, alpha: Real, q: Numbers) -> dict[Any, Any]:
    """Any distribution q is that of an MDP. So this serves a statement about F alone."""
    M = convert(dense("1/2", [[[1]] * len(q)], [[0] * len(q)]), Real)
    return regularised(replace(M, q=(tuple(q),)), eta, alpha)


def with_policy(M: MDP, eta: Real, alpha: Real, lam: Numbers) -> dict[Any, Any]:
    return regularised(M, eta, alpha, reps.policy(M, table(M, lam)))


def at_a_value(M: MDP, eta: Real, alpha: Real, otherwise: Table) -> dict[Any, Any]:
    return regularised(M, eta, alpha) | {u: M.evaluate(otherwise).V}


def at_the_minimiser(M: MDP, eta: Real, alpha: Real | None = None) -> dict[Any, Any]:
    model = regularised(M, eta, alpha)
    return model | {u: Only(model[head(v_star)])}


def closing_the_gap(M: MDP, eta: Real) -> dict[Any, Any]:
    found = cache(lambda: reps.enclose(M, reps.KL(eta)))
    witnesses = {any_pi: Only(lambda: flat(found().pi)), v: Only(lambda: found().point)}
    return regularised(M, eta) | witnesses | {epsilon: R(1, 10**40)}


def least_loss(M: MDP, eta: Real, pi: Table, alpha: Real | None = None) -> dict[Any, Any]:
    """An equation beside it needs many digits, and the optimum does not."""
    best = reps.enclose(M, F := regulariser(eta, alpha), 50).value
    least = 2 * (best - reps.policy_value(M, F, pi)).upper
    return regularised(M, eta, alpha, pi) | {head(optimum): lambda: best, epsilon: least}


def enclosing(z: Any, phi: Any) -> Callable[..., dict[Any, Any]]:
    """For Lemma 4. No enclosure shows that φ = 1, but ηz always lies between −1 and −1/φ."""

    def with_z(M: MDP, eta: Real, v: Numbers) -> dict[Any, Any]:
        def enclosed(s: int) -> Real:
            x = measure(phi(s), M, eta, {symbols.v: v})
            return (log(x) / (1 - x) if (x != 1).truth else Real.between(-1, -1 / x)) / eta

        return regularised(M, eta) | {z: cache(enclosed)}

    return with_z


def completing(fallback: Any) -> Callable[..., dict[Any, Any]]:
    """For Lemma 21, whose policy follows the ``fallback`` where λ^v has no mass."""

    def completed(M: MDP, eta: Real, alpha: Real, v: Numbers, otherwise: Table) -> dict[Any, Any]:
        """π shares its entries with π[λ^v], since an enclosure is known to equal only itself."""
        model = regularised(M, eta, alpha)
        masses, least = model[candidate](v), Real(norm(model[gradient](v), 1)).upper
        own, rows = model[policy_of](masses), table(M, masses)
        chosen = [x if sum(rows[s]) > 0 else otherwise[s][a] for x, (s, a) in zip(own, M.pairs)]
        shared: dict[Any, Any] = {
            candidate: lambda at: masses if at is v else model[candidate](at),
            policy_of: lambda lam: own if lam is masses else model[policy_of](lam),
        }
        return model | shared | {pi: chosen, fallback: flat(otherwise), epsilon: least}

    return completed

"""What the symbols are on an instance: for any MDP, and for either regulariser.

The model's equations have free variables. One that an instance lacks gets a plain default.
"""

from functools import cache

from verify import least_visitation, optimal, uniform_policy
from verify.modelling import Valuation, working_digits
from verify.theories.mdp.instances import listed, solved, table

from . import objectives, symbols
from .objectives import *


def head(constant: Any) -> Any:
    """The key under which a constant is bound to a function, so that it is computed on demand."""
    return constant.args[0]


def any_mdp(M: MDP, pi: Table | None = None) -> dict[Any, Any]:
    """β and ρ are the largest that the assumptions allow."""
    uniform, ramp = flat(uniform_policy(M)), [R(s + 1, M.S) for s in range(M.S)]
    return solved(M) | {
        actions: max(M.shape),
        **{q: flat(M.q), beta: minimum(flat(M.q)), head(rho): lambda: least_visitation(M)},
        visitation: lambda pi: flat(M.evaluate(table(M, pi)).visitation),
        value: lambda pi, r: replace(M, r=table(M, r)).evaluate(table(M, pi)).V,
        policy_of: lambda lam: flat(reps.policy(M, table(M, lam))),
        head(pi_best): lambda: flat(optimal(M).evaluation.pi),
        any_pi: [uniform],
        **{symbols.pi: flat(pi) if pi else uniform, lam: flat(M.q), rewards: flat(M.r), v: ramp},
    }


def regulariser(eta: Number, alpha: Number | None) -> Any:
    """Tsallis's, or the KL one if there is no α."""
    return reps.KL(eta) if alpha is None else reps.Tsallis(eta, alpha)


def regularised(M: MDP, eta: Number, alpha: Any = None, pi: Table | None = None) -> dict[Any, Any]:
    """The solvers' objectives, and their certified optimum."""
    F, weights = regulariser(eta, alpha), flat(M.q)

    def at_point(function: Any) -> Any:
        return lambda v: function(M, F, listed(v, M.S))

    # The gap encloses v* to only half the digits that it is given.
    found, sharp = (cache(partial(reps.enclose, M, F, k * working_digits())) for k in (1, 2))
    return any_mdp(M, pi) | {
        symbols.eta: eta,
        objectives.alpha: 1 if alpha is None else alpha,
        objectives.F: lambda lam: F.value(listed(lam, len(weights)), weights),
        x_star: lambda u: 1 / (eta * (alpha - 1)) - F.level(listed(u, len(weights)), weights),
        tilt: lambda u: F.maximiser(listed(u, len(weights)), weights),
        gains: flat(M.r),
        candidate: lambda v: flat(at_point(reps.candidate)(v)),
        J_D: at_point(reps.dual),
        gradient: at_point(reps.gradient),
        head(optimum): lambda: (sharp if sharp.cache_info().currsize else found)().value,
        head(pi_eta): lambda: flat(sharp().pi),
        head(v_star): lambda: sharp().v,
    }


def with_kl(M: MDP, eta: Real, pi: Table | None = None) -> dict[Any, Any]:
    return regularised(M, eta, None, pi)


def measure(term: Any, M: MDP, eta: Any, values: Any = None, alpha: Any = None) -> Real:
    """The value of a term. It is for generators, tables and figures."""
    M, eta, alpha, given = convert((M, eta, alpha, list((values or {}).values())), Real)
    return Real(Valuation(regularised(M, eta, alpha), dict(zip(values or {}, given))).value(term))


_ANY = About("M", mdps(ragged=True), points)
BARE = Setting("any MDP", any_mdp, CONSTANTS, NOTATION, given=_ANY, hypotheses=[FINITE])
"""The paper's MDP, before anything is known to have a value there."""

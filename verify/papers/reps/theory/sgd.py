"""A run of Algorithm 3, projected SGD on the KL dual, with all that it drew."""

from collections.abc import Callable
from functools import cache, partial
from itertools import islice

from verify import flat, minus
from verify.papers.reps.theory import *
from verify.solvers.reps.estimators import mean_gradient
from verify.solvers.reps.sgd import Schedule, projected_sgd

from ..instances.simulation import seeds
from .concentration import deltas
from .convexity import clipped
from .kl_facts import D

t, T, delta = integer("t"), integer("T"), real("delta")
point = family("point", "v_{#1}", 1, "vector", fixed=True)
average = family("average", r"\bar v_{#1}", 1, "vector", fixed=True)
tau = family("step_size", r"\tau_{#1}", 1, fixed=True)
B_hat = family("step_weights", r"\hat B_{#1}", 1, "vector", fixed=True)
pair = family("drawn_pair", "i_{#1}", 1, "integer", fixed=True)
successor = family("drawn_state", "s'_{#1}", 1, "integer", fixed=True)
estimate = family("estimate", r"\hat\nabla_{#1}", 1, "vector", fixed=True)
expected = family("expected", r"\mathbb E\hat\nabla_{#1}", 1, "vector", fixed=True)
"""The mean of the estimate over its one sample, with the weights held fixed."""
noise = family("step_noise", r"\epsilon_{#1}", 1, "vector", fixed=True)
bias = family("step_bias", "b_{#1}", 1, "vector", fixed=True)

CONFIDENCE = assume({"0 < δ < 1": [delta > 0, delta < 1]})
U = 16 * D / beta
"""A bound on each term of the martingale."""


@define("X_{#1}", t, opaque=True)
def X(t: Any) -> Any:
    return -inner(noise(t), point(t) - v_star)


@define("L_{#1}(#2)", T, delta, opaque=True)
def L(T: Any, delta: Any) -> Any:
    return log(log(2 * T)) + log(R("5.2") / delta)


@define(r"\ell_{#1}(#2)", T, delta, opaque=True)
def ell(T: Any, delta: Any) -> Any:
    return R("1.4") * log(log(2 * T)) + log(R("5.2") / delta)


def gap(v: Any) -> Formula:
    return J_D(v) - J_D(v_star)


def masses(t: Any) -> Any:
    """q B̂, which estimates the candidate."""
    return entries(i, q(i) * B_hat(t)(i))


def within_boundary(term: Any) -> Proposition:
    """Lemma 13's event at the time T, with the scale U, the variance process tU², and m = U²."""
    boundary = R("1.44") * sqrt(T * ell(T, delta)) + R("0.41") * ell(T, delta)
    return total(t, 1, T, term) <= U * boundary


def drawn(
    kind: type[Schedule], M: MDP, eta: Real, delta: Real, T: int, seed: int
) -> dict[Any, Any]:
    """The solver's seeded run, in enclosures. "For all t" is tested up to T."""
    schedule = kind(M, eta, dual_radius(M, eta), delta)
    run = dict(enumerate(islice(projected_sgd(schedule, seed, Real), T + 1), 1))
    model, mean = with_kl(M, eta), cache(lambda t: mean_gradient(M, run[t].weights))
    return model | {
        t: range(1, T + 1),
        tau: schedule.tau,
        point: lambda t: run[t].v,
        average: lambda t: run[t].average,
        B_hat: lambda t: flat(run[t].weights),
        pair: lambda t: M.pairs.index((run[t].sample.s, run[t].sample.a)),
        successor: lambda t: run[t].sample.successor,
        estimate: lambda t: run[t].gradient,
        expected: mean,
        noise: lambda t: minus(run[t].gradient, mean(t)),
        bias: lambda t: minus(mean(t), model[gradient](run[t].v)),
    }


def short_runs(etas: Callable[[MDP], Any] = lambda M: magnitudes(-3, 3), **more: Any) -> About:
    rest = {"delta": deltas(), "seed": seeds(), "T": st.integers(1, 8), **more}
    return About(
        "M",
        regular_mdps(states=(1, 3), actions=(1, 2)),
        lambda M: st.fixed_dictionaries({"eta": etas(M), **rest}),
    )


SGD = Setting("projected SGD on the KL dual", partial(drawn, Schedule), extends=KL_REPS)


@SGD.axiom(
    "reps.axiom.sgd",
    title="Algorithm 3 on the KL dual",
    lead=r"""Step $t$ has the weights $\hat B_t$, and draws the pair $i_t$ and the next state
    $s'_t$. Nothing is assumed of how they are drawn.""",
    given=short_runs(),
    cost=8,
)
def run() -> Stating:
    yield from REGULAR
    moved = clipped(point(t)(s) - tau(t) * estimate(t)(s), D)
    weight = B_hat(t)(pair(t))
    flow = gamma * cases(s == successor(t), weight, 0) - cases(s == state(pair(t)), weight, 0)
    mean = total(integer("k"), 1, t, lambda k: point(k)(s)) / t

    def always(*equations: Any) -> Proposition:
        return forall([t, s], t >= 1, is_state(s), list(equations))

    yield "step", always(point(t + 1)(s) == moved)
    yield "from 0", forall(s, is_state(s), point(1)(s) == 0)
    yield "average", always(average(t)(s) == mean)
    yield "sample", forall(t, t >= 1, [is_pair(pair(t)), is_state(successor(t))])
    yield "estimate", always(estimate(t)(s) == (1 - gamma) * mu(s) + flow)
    yield "mean", always(expected(t)(s) == residual(masses(t), s))
    yield "noise", always(noise(t)(s) == estimate(t)(s) - expected(t)(s))
    yield "bias", always(bias(t)(s) == expected(t)(s) - gradient(point(t))(s))

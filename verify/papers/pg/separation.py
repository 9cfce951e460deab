"""Beyond the paper: natural PG solves every hard MDP in a time that is free of |S|."""

from itertools import islice

from verify import HardMDP, optimal
from verify.papers.pg.theory import *
from verify.solvers import policy_gradient
from verify.theories import mdp

from .regime import parameters_of
from .theory.names import STEPPING, distance, gap, hard, small_rewards


@define(r"\|V^\star - V_{\mathrm{NPG}}^{(#1)}\|_\infty", t, opaque=True)
def natural_gap(t: Formula) -> Formula:
    """The error over all states, after t steps of natural PG from the uniform policy."""
    return distance(hard(mdp.natural_pg(mdp.zeros, eta, t)))


def _pace(gamma: Any, eta: Any) -> Any:
    return log(3) / eta + 2 / (1 - gamma) ** 2


def _both_runs(M: HardMDP, eta: Real) -> dict[Any, Any]:
    """The boosters' errors are γ times those of their rows, and the padding has none."""
    best = optimal(M).V

    def error(method: Any) -> Any:
        def after(t: int) -> Real:
            reached = next(islice(method(M, eta), t, None)).evaluation.V
            return maximum(abs(x - y) for x, y in zip(best, reached))

        return after

    enough = ceil(_pace(M.gamma, eta) / R("0.15"))
    runs = {natural_gap: error(policy_gradient.natural_pg), gap: error(policy_gradient.softmax_pg)}
    return parameters_of(M, eta) | runs | {t: [1, 2, 10, enough]}


BOTH = Setting(
    "both methods on the hard MDP", _both_runs, notation=(gap, natural_gap), extends=STEPPING
)


def _converges(error: Any) -> Stating:
    pace = _pace(gamma, eta)
    yield FORWARD
    yield "the rate", forall(t, t >= 1, error(t) <= pace / t)
    yield "the steps", forall(t, t >= pace / R("0.15"), error(t) <= R("0.15"))


@BOTH.theorem(
    "pg.separation",
    title="Natural PG solves the hard MDP in polynomial time, whatever its size",
    lead="Run natural PG with exact gradients from the uniform policy, on any hard MDP, such as"
    " that of Theorem 1.",
    reading="This theorem is ours. The paper's Table 1 quotes such a bound for natural PG.",
    given=[
        {"M": hard_mdp(discount, depth, "1/6", m=2, padding=10**size), "eta": Fraction(length)}
        for discount, depth, size, length in (
            ("1/2", 3, 60, 1),
            ("2/3", 4, 6, "1/4"),
            ("3/5", 2, 0, 8),
        )
    ],
    foil=stronger("softmax PG for natural PG", BOTH, lambda: _converges(gap)),
    method="The iterates are enclosed. The first few are tested, and that at the stated time.",
)
def separation() -> Stating:
    yield from _converges(natural_gap)
    p = yield proof
    pace = _pace(gamma, eta)
    with p.show("the rate") as rate:
        p.qed(p.use(hard(from_uniform), small_rewards["pairs"]), natural_gap(t))
    with p.show("the steps"):
        late = p.have(pace >= 2, p.calculus(log(3) / eta > 0, eta > 0))
        p.calc(natural_gap(t), (prev <= pace / t, rate, late), (prev <= R("0.15"), late))


@mdp.discounted.lemma
def from_uniform() -> Stating:
    """Natural PG from θ = 0, with rewards in [−1, 1] and at most three actions to a state."""
    from verify.theories.mdp import V, V_star, gamma, norm, r, s, softmax, zeros

    step_size = real("eta")
    error = norm(V_star - V(softmax(mdp.natural_pg(zeros, step_size, t))), "inf")
    yield assume("rewards", abs(r) <= 1)
    yield assume("actions", forall(s, mdp.actions(s) <= 3))
    yield assume(step_size > 0, t >= 1)
    yield error <= _pace(gamma, step_size) / t
    p = yield proof
    uniform, own = softmax(zeros), mdp.state(mdp.i)
    even = mdp.softmax_uniform(s=own, a=mdp.action(mdp.i))
    likely = p.have(uniform >= R(1, 3), even, p["numbering"], p["actions"](s=own))
    small, first = p.have(norm(r, "inf") <= 1, p["rewards"]), norm(V_star - V(uniform), "inf")
    inside, paid = mdp.value_between(rewards=r, low=-1, high=1), mdp.mean_within_norm(x=r)
    ranges = [p.use(inside(pi=x), paid(pi=x), small) for x in (uniform, mdp.pi_star)]
    near = p.have(first <= 2 / (1 - gamma), ranges, mdp.greedy_is_optimal)
    begun = p.have(first / (1 - gamma) <= 2 / (1 - gamma) ** 2, near)
    p.qed(p.use(mdp.natural_pg_rate(theta=zeros, n=3), likely), begun)

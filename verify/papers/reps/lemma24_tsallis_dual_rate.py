"""Lemma 24: the Tsallis dual gap falls as 1/T²."""

from verify.papers.reps.theory import *

from .algorithm4_accelerated_descent import sharper_rate
from .instances import draws, edges
from .instances.runs import CHANGED_INDEX, FLOAT_RUN, GROUP, REPAIRED_RUN, temptations
from .lemma22_tsallis_dual_bound import lemma22
from .lemma23_tsallis_smoothness import lemma23
from .theory.convexity import a, b
from .theory.run import TSALLIS_RUN, T, coupled, iterate, on_the_dual, run_equations
from .theory.tsallis import D, c_prime

READING = f"""{REPAIRED_RUN} Where an iterate gives a state no mass, its policy there is q(a|s).
    {RECONSTRUCTED}"""


def numerator() -> Formula:
    return 4 * eta * S**2 * actions / alpha * (1 + c_prime) ** 2 / (1 - gamma) ** 2


def lemma24_numerator(M: MDP, eta: Real, alpha: Real) -> Real:
    """T² times the bound of Lemma 24."""
    return measured(numerator(), M, eta, alpha)


_ALGORITHM = on_the_dual(squared, tsallis_smoothness, D)


@TSALLIS_RUN.axiom(
    "reps.axiom.tsallis_run",
    title="Algorithm 4 on the Tsallis dual",
    lead=r"It starts from 0, keeps to Lemma 22's box, and takes its gradient step in $\ell_2$.",
    given=About(
        "M",
        temptations(),
        lambda M: with_alpha(st.fixed_dictionaries({"eta": st.integers(1, 60).map(Fraction)})),
    ),
    cost=8,
)
def run() -> Stating:
    yield from STANDARD
    yield from run_equations(_ALGORITHM)


@TSALLIS_RUN.theorem(
    "reps.lemma24",
    title="The Tsallis dual gap falls as 1/T²",
    lead=CHANGED_INDEX,
    given=About("M", regular_mdps(), draws.with_steps),
    edges=({**edges.CLIFF, "T": 280},),
    foil=Foil("0.23 times the bound", factor=R("0.23")),
    reading=READING,
    method=FLOAT_RUN,
    lapses=(
        Lapse(
            r"""We prove this lemma, and with it Corollaries 6 and 7 and Theorem 5, only with the
            gradient at $x_{t+1}$. If the listing's $x_t$ is meant, they remain unproved; we know no
            counterexample.""",
            cause=causes.STALE_GRADIENT,
        ),
    ),
    cost=3,
    group=GROUP,
)
def lemma24(factor: Real | int = 1) -> Stating:
    yield from (*STANDARD, assume(T >= 1))
    yield J_D(iterate(T)) - J_D(v_star) <= factor * numerator() / T**2
    p = yield proof
    with p.show(
        forall([a, b], between(0, remainder(b, a), tsallis_smoothness / 2 * squared(b - a)))
    ) as bends:
        p.qed(p.use(tsallis_facts.convex(u=b, w=a)), p.use(lemma23(u=b, w=a)))
    boxed = p.have(
        forall(s, is_state(s), abs(v_star(s)) <= D), p.use(lemma22), facts.sup_bounds(v=v_star)
    )
    equations, sign = p.use(run), p.have(tsallis_smoothness > 0)
    rate = p.use(sharper_rate(u=v_star, **_ALGORITHM), equations, bends, boxed, sign)
    distance = squared(v_star - coupled(0))
    ends = (
        p.termwise(distance >= 0),
        p.termwise(distance <= D**2 * over_states(1), equations, boxed),
    )
    near = p.have(between(0, distance, S * D**2), ends, sum_of_constant(c=1, **STATES))
    gap = p.have(
        J_D(iterate(T)) - J_D(v_star) <= 4 * tsallis_smoothness * S * D**2 / T**2, rate, near, sign
    )
    p.qed(gap, p.have(numerator() == 4 * tsallis_smoothness * S * D**2, D))


@TSALLIS_RUN.lemma
def keeps_to_the_box() -> Stating:
    yield from (*STANDARD, assume(T >= 1))
    yield sup(iterate(T)) <= D
    p = yield proof
    last = p.use(run["the gradient step"])(t=T - 1)
    p.use(facts.sup_at_most(v=iterate(T), bound=D), last, p.hypotheses[-1])

"""The regularised programme and its dual: the facts of the main text that the appendix uses."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import (
    Number,
    R,
    Real,
    dot,
    equal,
    exp,
    kl,
    log,
    precision,
    softmax,
    working_digits,
)
from verify.arithmetic.strategies import distributions, magnitudes, rationals, vectors
from verify.claims import About, Conclusions, Foil, Instance, claim
from verify.claims.proving import symbolically
from verify.mdp import MDP, Table
from verify.mdp.generators import mdps, policies
from verify.mdp.model import dense
from verify.papers.reps.assumptions import (
    ASSUMPTION_2,
    ASSUMPTION_3,
    POSITIVE_ETA,
    dual_points,
    regular_mdps,
    with_eta,
)
from verify.solvers.reps import (
    KL,
    Vector,
    advantage,
    dual,
    enclose,
    flat,
    gradient,
    policy_value,
    tabulated,
)

DEFINED = {**POSITIVE_ETA, **ASSUMPTION_2}
"""What it takes for J_P and J_D to be defined."""
MAIN_TEXT = """The appendix uses this without stating it. J_P keeps the −1 that is printed in its
regulariser, so J_D carries the matching constant 1/η."""


def partial(f: Callable[[Vector], Number], x: Vector, i: int) -> Number:
    """∂f/∂x_i. On numbers f must be convex or concave: then two difference quotients enclose it.

    Unlike ``derivative``, that also works where a differentiable f is computed by cases.
    """
    if hasattr(x[i], "free_symbols"):
        return f(x).diff(x[i])
    h = Real(10) ** -working_digits()
    with precision(3 * working_digits()):
        below, at, above = (f([*x[:i], x[i] + k * h, *x[i + 1 :]]) for k in (-1, 0, 1))
        return Real.between((at - below) / h, (above - at) / h)


def symbolic_points() -> list[Instance]:
    """An MDP of two states and two actions, with η, v and λ, every entry of which is a symbol."""
    import sympy

    def table(name: str) -> Any:
        return tuple(sympy.symbols(f"{name}{s}_:2", positive=True) for s in range(2))

    gamma, eta, mu = sympy.symbols("gamma eta mu", positive=True)
    successors = tuple(tuple(((0, p), (1, 1 - p)) for p in row) for row in table("p"))
    r = tuple(sympy.symbols(f"r{s}_:2", real=True) for s in range(2))
    M = MDP(gamma, successors, r, (mu, 1 - mu), table("q"))
    return [{"M": M, "eta": eta, "v": sympy.symbols("v:2", real=True), "lam": table("l")}]


def symbolic_places() -> list[Instance]:
    """The same, at each pair (s, a)."""
    return [{**x, "s": s, "a": a} for x in symbolic_points() for s, a in x["M"].pairs]


@st.composite
def placed_points(draw: st.DrawFn, M: MDP) -> Instance:
    """η, v and one pair (s, a): a derivative in every coordinate is too dear on a large MDP."""
    s, a = draw(st.sampled_from(M.pairs))
    return {**draw(dual_points(M)), "s": s, "a": a}


SYMBOLIC = "every MDP of two states and two actions; larger ones are sampled"


@st.composite
def _conjugate_points(draw: st.DrawFn) -> Instance:
    n = draw(st.integers(1, 5))
    lam, q = draw(distributions(n, positive=True)), draw(distributions(n, positive=True))
    return {
        "eta": draw(magnitudes(-6, 6)),
        "u": draw(vectors(rationals(-2, 2), n)),
        "lam": lam,
        "q": q,
    }


def _symbolic_vectors() -> list[Instance]:
    import sympy

    eta, u = sympy.Symbol("eta", positive=True), sympy.symbols("u:3", real=True)
    w, q = sympy.symbols("w:3", positive=True), sympy.symbols("q:3", positive=True)
    return [{"eta": eta, "u": u, "lam": tuple(x / sum(w) for x in w), "q": q}]


@claim(
    "reps.duality.conjugate",
    title="The conjugate of the relative entropy",
    statement=r"""Let $F(\lambda) = \frac1\eta\sum_i \lambda_i(\log\frac{\lambda_i}{q_i} - 1)$,
    $Z = \sum_i q_i e^{\eta u_i}$ and $\lambda^u_i = q_i e^{\eta u_i}/Z$. For every distribution
    $\lambda$, $$\langle \lambda, u\rangle - F(\lambda) = \frac{1 + \log Z}{\eta} -
    \frac{\mathrm{KL}(\lambda \,\|\, \lambda^u)}{\eta}.$$ So $F^*(u) = (1 + \log Z)/\eta$, and
    $\lambda^u$ alone attains it.""",
    given=_conjugate_points(),
    hypotheses={**POSITIVE_ETA, "λ is a distribution": lambda lam: sum(lam) == 1},
    proof=symbolically(_symbolic_vectors, "three entries; other lengths are sampled"),
    foil=Foil("1.001 times the divergence", factor=R("1.001")),
    reading=MAIN_TEXT,
    cost=2,
)
def conjugate(eta: Real, u: Vector, lam: Vector, q: Vector, factor: Real | int = 1) -> Conclusions:
    F = KL(eta)
    divergence = factor * kl(lam, F.maximiser(u, q))
    yield equal(dot(lam, u) - F.value(lam, q), F.conjugate(u, q) - divergence / eta)


@claim(
    "reps.duality.gradient",
    title="The dual's gradient is the flow that the candidate fails to balance",
    statement=r"""With $\lambda^v_{s,a} = q_{s,a}\, e^{\eta A^v_{s,a}}/Z$,
    $$\frac{\partial J_D}{\partial v_s} = (1-\gamma)\mu_s + \gamma\sum_{s',a} P(s \mid s', a)\,
    \lambda^v_{s',a} - \sum_a \lambda^v_{s,a}.$$""",
    given=About("M", mdps(), placed_points),
    hypotheses=DEFINED,
    proof=symbolically(symbolic_places, SYMBOLIC),
    foil=Foil("1.001 times the right side", factor=R("1.001")),
    method="On instances, the derivative is enclosed between two difference quotients.",
    uses=("reps.duality.conjugate",),
    cost=3,
)
def dual_gradient(M: MDP, eta: Real, v: Vector, s: int, factor: Real | int = 1) -> Conclusions:
    F = KL(eta)
    yield equal(partial(lambda x: dual(M, F, x), v, s), factor * gradient(M, F, v)[s])


def _with_policy(M: MDP) -> st.SearchStrategy[Instance]:
    return st.builds(lambda rest, pi: {**rest, "pi": pi}, dual_points(M), policies(M))


_BANDIT = {
    "M": dense("1/2", [[[1], [1]]], [[1, 0]]),
    "eta": Fraction(1),
    "v": (Fraction(0),),
    "pi": ((Fraction(73, 100), Fraction(27, 100)),),
}


@claim(
    "reps.duality.weak",
    title="Weak duality",
    statement=r"""For every policy $\pi$ and every vector $v$, $J_P(\lambda^\pi) \le J_D(v)$.""",
    given=About("M", mdps(), _with_policy),
    hypotheses=DEFINED,
    edges=(_BANDIT,),
    foil=Foil("J_D with 0.999/η for its constant 1/η", lost=R("0.001")),
    reading=MAIN_TEXT,
    uses=("reps.duality.conjugate",),
    cost=2,
)
def weak(M: MDP, eta: Real, v: Vector, pi: Table, lost: Real | int = 0) -> Conclusions:
    yield policy_value(M, KL(eta), pi) <= dual(M, KL(eta), v) - lost / eta


_EPSILON = R(1, 10**40)


@claim(
    "reps.duality.strong",
    title="Strong duality",
    statement=r"""For every $\epsilon > 0$ there are a policy $\pi$ and a vector $v$ with
    $J_D(v) - J_P(\lambda^\pi) \le \epsilon$. So $\max J_P = \inf J_D$, even where some states
    cannot be reached.""",
    given=About("M", mdps(), with_eta),
    hypotheses=DEFINED,
    foil=Foil("a negative gap", epsilon=-_EPSILON),
    reading=MAIN_TEXT,
    method="ε is 10⁻⁴⁰. The Newton method finds π and v, and both objectives are then enclosed.",
    uses=("reps.duality.weak", "reps.duality.closed_forms"),
    cost=2,
)
def strong(M: MDP, eta: Real, epsilon: Real = _EPSILON) -> Conclusions:
    F = KL(eta)
    found = enclose(M, F)
    yield dual(M, F, found.point) - policy_value(M, F, found.pi) <= epsilon


def dual_optimum(M: MDP, eta: Real) -> Vector:
    """v*, as (15) normalises it. The gap encloses it to only half the digits that it is given."""
    return enclose(M, KL(eta), 2 * working_digits()).v


@claim(
    "reps.duality.closed_forms",
    title="The optimal visitation and policy, from the dual optimum",
    statement=r"""Under Assumptions 2 and 3, $J_D$ has a minimiser $v^*$. The policy
    $\pi^*(a \mid s) \propto q_{s,a}\, e^{\eta A^{v^*}_{s,a}}$ has the visitation
    $\lambda^*_{s,a} = q_{s,a}\, e^{\eta A^{v^*}_{s,a}}/Z$, and $J_P(\lambda^*) = J_D(v^*)$.""",
    given=About("M", regular_mdps(ragged=True, rewards=(-1, 1)), with_eta),
    hypotheses={**DEFINED, **ASSUMPTION_3},
    edges=({"M": _BANDIT["M"], "eta": Fraction(1)},),
    foil=Foil("1.001η for η in the policy", factor=R("1.001")),
    reading=MAIN_TEXT,
    uses=("reps.duality.gradient", "reps.duality.weak"),
    cost=4,
)
def closed_forms(M: MDP, eta: Real, factor: Real | int = 1) -> Conclusions:
    v = dual_optimum(M, eta)
    A = flat(advantage(M, v))
    weights = [q * exp(eta * x) for q, x in zip(flat(M.q), A)]
    logits = tabulated(M, [log(q) + factor * eta * x for q, x in zip(flat(M.q), A)])
    pi, Z = [softmax(row) for row in logits], sum(weights)
    yield "λ*", [x == w / Z for x, w in zip(flat(M.evaluate(pi).visitation), weights)]
    yield "J_P = J_D", policy_value(M, KL(eta), pi) == dual(M, KL(eta), v)

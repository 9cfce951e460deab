"""Lemma 3: the REPS dual is smooth."""

from verify.papers.reps.theory import *

from . import entropy_conjugate as entropy
from .instances import draws, edges
from .kl_candidate import attains


def _smooth(alpha: Any) -> Stating:
    yield "quadratic bound", remainder(u, w) <= alpha / 2 * sup(u - w) ** 2
    yield "Lipschitz gradient", l1(gradient(u) - gradient(w)) <= alpha * sup(u - w)


@kl_dual.theorem(
    "reps.lemma3",
    title="The REPS dual is smooth",
    given=About("M", mdps(), draws.dual_pairs),
    reading=f"""{SMOOTH} For a convex function that is the same as a Lipschitz gradient, measured in
    the dual norm ℓ1, as Lemmas 2, 11 and 19 measure it. Both forms are checked. With the gradient
    too measured in ℓ∞ the printed constant would hold, but would not serve those lemmas.""",
    erratum=Erratum(
        edges.swap("9/10", "1/10"),
        r"""Let two unrewarded states lead to each other, with $\mu$ and $q$ uniform. Then
        $J_D(x, -x) = (1 + \log\cosh((1 + \gamma)\eta x))/\eta$, whose second derivative at 0 is
        $(1 + \gamma)^2\eta$. That exceeds $(|S| + 1)\eta = 3\eta$ once $\gamma > \sqrt3 - 1$.""",
        r"""Only $|S| = 2$ is affected. The sharp constant $(1 + \gamma)^2\eta$ is below $4\eta$, so
        the printed one is true for $|S| \ge 3$, and for one state $J_D$ is constant. What rests on
        the lemma needs $4\eta$ in place of $3\eta$ when $|S| = 2$.""",
        cause=causes.SQUARED_NORM,
    ),
)
def lemma3() -> Stating:
    yield from _smooth((S + 1) * eta)


@lemma3.repairing(
    edges=(edges.swap("9/10", "1/10"), edges.swap("0.999", "1/1000")),
    foil=Foil("0.999 times the constant", factor=R("0.999")),
)
def lemma3_repaired(factor: Real | int = 1) -> Stating:
    yield from _smooth(factor * (1 + gamma) ** 2 * eta)
    p = yield proof
    p.use(duals.smooth(level=0, bound=sup(u - w)), attains, sup(u - w))


@convexity.euclidean.theorem(
    "reps.lemma3.step1",
    step_of="reps.lemma3",
    title="The regulariser is strongly convex",
    given=draws.entropy_pairs(),
    edges=(edges.NEAR_HALVES,),
    foil=Foil("1.001/η for 1/η", factor=R("1.001")),
    cost=2,
)
def step1(factor: Real | int = 1) -> Stating:
    r"""The gradient of $F$ at $y$ has the entries $\frac1\eta\log(y_i/q_i)$."""
    (x, y), q, eta, mass = map(convexity.point, "xy"), entropy.q, entropy.eta, convexity.mass
    yield assume({"η > 0": eta > 0, "signs": [q > 0, x >= 0, y > 0]})
    yield assume({"x and y are distributions": [mass(x) == 1, mass(y) == 1]})
    tangent = convexity.COORDINATES.total(lambda i: log(y(i) / q(i)) * (x(i) - y(i)))
    above = entropy.penalty(x) - entropy.penalty(y) - tangent / eta
    yield above >= factor * convexity.norm(x - y, 1) ** 2 / (2 * eta)
    p = yield proof
    i, kl = entropy.i, convexity.kl
    logs = log_of_product["quotient"](x=[x(i), y(i)], y=[y(i), q(i)]), p["signs"]
    split = p.termwise(kl(x, q) - kl(y, q) - tangent == kl(x, y), logs)
    p.qed(split, p.use(convexity.pinsker(u=x, v=y), p["signs"]))


def matrix(sign: Real | int) -> Any:
    """E, with a row to each state and a column to each pair. ``sign`` is that of γP off s = s′."""
    entry = cases(s == state(i), 1 - gamma * P(i, s), sign * gamma * P(i, s))
    return define("E_{#1,#2}", s, i)(lambda s, i: entry)


E = matrix(-1)


@ANY_MDP.theorem(
    "reps.matrix_e",
    step_of="reps.lemma3",
    title="The matrix of the flow constraints",
    given=draws.beside(mdps(), pi=policies),
    erratum=Erratum(
        {"M": edges.cycle(2), "pi": ((Fraction(1),),) * 2},
        r"""What flows in from other states enters with a minus sign. For two states that lead to
        each other, with $\gamma = 1/2$ and $\lambda = \mu = (1/2, 1/2)$, the printed matrix gives
        $3/4$ in place of $1/4$.""",
        "None: only the sizes of the entries are used. The proof of Lemma 23 repeats the matrix.",
        severity="slip",
    ),
    cost=2,
)
def matrix_e(sign: Real | int = 1) -> Stating:
    yield assume(is_policy(pi))
    product = over_pairs(matrix(sign)(s, i) * visitation(pi)(i))
    yield "Eλ = b", forall(s, is_state(s), product == (1 - gamma) * mu(s))


matrix_e_repaired = matrix_e.repaired(
    constants={"sign": -1}, foil=Foil("−0.999γP for −γP", sign=-R("0.999"))
)


@proof(matrix_e_repaired)
def _(p: Derivation) -> None:
    d, balance = visitation(pi), p.use(model.flow["balance"])
    with p.show("Eλ = b"):
        split = p.termwise(over_pairs(E(s, i) * d(i)) == marginal(d, s) - gamma * inflow(d, s))
        p.qed(split, balance, residual(d, s))


of_the_matrix = finite_mdp.narrowed(step_of="reps.lemma3", given=draws.beside(mdps()), cost=2)


@named(r"\|E\|_{1,\infty}")
def mixed_norm() -> Any:
    """The sum over the rows of their largest entries."""
    return over_states(max_over_pairs(abs(E(s, i))))


@of_the_matrix.theorem(
    "reps.lemma3.step2",
    title="The mixed norm of E",
    edges=({"M": edges.cycle(4)},),
    foil=Foil("|S| − 0.001 for |S| + 1", spare=-R("0.001")),
)
def step2(spare: Real | int = 1) -> Stating:
    yield mixed_norm <= S + spare
    p = yield proof
    with p.show(forall([s, i], is_state(s), is_pair(i), P(i, s) <= 1)) as likely:
        p.qed(p.use(at_least_a_term(f=lambda s: P(i, s), k=s, low=0, high=S - 1)), mdp["P"])
    p.termwise(mixed_norm <= S, likely, mdp["sizes"])


@of_the_matrix.theorem(
    "reps.lemma3.step3",
    title="From the norm of E to the smoothness constant",
    reading="The proof ends by citing the general result, which needs this inequality.",
    erratum=Erratum(
        {"M": edges.cycle(3)},
        r"""Lemma 2 squares the norm. On a cycle of three states $\|E\|_{1,\infty} = 3$, so it gives
        $9\eta$, not $4\eta$.""",
        r"""The printed argument yields $(|S| + 1)^2\eta$. The operator norm of $E$ on $\ell_1$ can
        take the place of the mixed norm, and yields $(1 + \gamma)^2\eta$. That recovers Lemma 3 for
        $|S| \ge 3$.""",
        cause=causes.SQUARED_NORM,
    ),
)
def step3() -> Stating:
    """In units of η, the constant that Lemma 2 gives is at most the one that Lemma 3 claims."""
    yield mixed_norm**2 <= S + 1


@step3.repairing(foil=Foil("0.999 times the bound", factor=R("0.999")), reading="")
def step3_repaired(factor: Real | int = 1) -> Stating:
    r"""Each column of $E$ has $\ell_1$ norm at most $1 + \gamma$. So $E$ stretches $\ell_1$, and
    $E^\top$ stretches $\ell_\infty$, by at most $1 + \gamma$."""
    yield forall(i, is_pair(i), over_states(abs(E(s, i))) <= factor * (1 + gamma))
    p = yield proof
    with p.show(""):
        own = over_states(cases(s == state(i), 1, 0))
        each = p.termwise(over_states(abs(E(s, i))) <= own + gamma * over_states(P(i, s)))
        p.qed(each, single_term(f=lambda s: 1, k=state(i), low=0, high=S - 1), mdp["P"])

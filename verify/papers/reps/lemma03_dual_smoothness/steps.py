"""The steps in the proof of Lemma 3."""

from fractions import Fraction
from math import inf

from hypothesis import strategies as st

from verify.arithmetic import Number, R, Real, dot, maximum, minus, norm, squared_norm
from verify.arithmetic.strategies import distributions, magnitudes
from verify.claims import About, Conclusions, Erratum, Foil, Instance, claim
from verify.mdp import MDP, Table
from verify.mdp.generators import mdps, policies
from verify.mdp.model import dense
from verify.papers.reps import causes
from verify.solvers.reps import KL, Vector, flat


@st.composite
def _two_distributions(draw: st.DrawFn) -> Instance:
    n = draw(st.integers(2, 5))
    y, q = draw(distributions(n, positive=True)), draw(distributions(n, positive=True))
    t = draw(magnitudes(-6, 0))
    x = tuple(a + t * (b - a) for a, b in zip(y, draw(distributions(n))))
    return {"eta": draw(magnitudes(-6, 6)), "x": x, "y": y, "q": q}


_HALVES = (Fraction(1, 2),) * 2


@claim(
    "reps.lemma3.step1",
    step_of="reps.lemma3",
    title="The regulariser is strongly convex",
    statement=r"""For distributions $x$ and $y > 0$, $$F(x) - F(y) - \langle \nabla F(y), x -
    y\rangle \ge \frac{\|x - y\|_1^2}{2\eta}.$$""",
    given=_two_distributions(),
    edges=(
        {
            "eta": Fraction(1),
            "x": (Fraction(51, 100), Fraction(49, 100)),
            "y": _HALVES,
            "q": _HALVES,
        },
    ),
    foil=Foil("1.001/η for 1/η", factor=R("1.001")),
    cost=2,
)
def lemma3_step1(eta: Real, x: Vector, y: Vector, q: Vector, factor: Real | int = 1) -> Conclusions:
    F = KL(eta)
    divergence = F.value(x, q) - F.value(y, q) - dot(F.slope(y, q), minus(x, y))
    yield divergence >= factor * squared_norm(minus(x, y), "1") / (2 * eta)


def constraint_matrix(M: MDP, sign: Real | int = -1) -> Table:
    """E, with a row to each state and a column to each pair. ``sign`` is that of γP off s = s′."""
    columns = [(source, dict(M.successors[source][a])) for source, a in M.pairs]
    return [
        [
            1 - M.gamma * P.get(s, 0) if s == source else sign * M.gamma * P.get(s, 0)
            for source, P in columns
        ]
        for s in range(M.S)
    ]


def _cycle(S: int) -> MDP:
    P = [[[int(t == (s + 1) % S) for t in range(S)]] for s in range(S)]
    return dense("1/2", P, [[0]] * S)


_MATRIX = r"""The visitation $\lambda$ of every policy satisfies $E\lambda = (1-\gamma)\mu$, where
    $E[s, (s', a)]$ is $1 - \gamma P(s \mid s, a)$ if $s' = s$, and $%s\gamma P(s \mid s', a)$
    otherwise."""


@claim(
    "reps.matrix_e",
    step_of="reps.lemma3",
    title="The matrix of the flow constraints",
    statement=_MATRIX % "",
    given=About("M", mdps(), lambda M: st.fixed_dictionaries({"pi": policies(M)})),
    erratum=Erratum(
        {"M": _cycle(2), "pi": ((Fraction(1),),) * 2},
        r"""What flows in from other states enters with a minus sign. For two states that lead to
        each other, with $\gamma = 1/2$ and $\lambda = \mu = (1/2, 1/2)$, the printed matrix gives
        $3/4$ in place of $1/4$.""",
        "None: only the sizes of the entries are used. The proof of Lemma 23 repeats the matrix.",
        kind="slip",
        severity="slip",
    ),
    cost=2,
)
def matrix_e(M: MDP, pi: Table, sign: Real | int = 1) -> Conclusions:
    lam = flat(M.evaluate(pi).visitation)
    for s, row in enumerate(constraint_matrix(M, sign)):
        yield "Eλ = b", dot(row, lam) == (1 - M.gamma) * M.mu[s], f"s = {s}"


matrix_e_repaired = matrix_e.repaired(
    statement=_MATRIX % "-",
    constants={"sign": -1},
    foil=Foil("−0.999γP for −γP", sign=-R("0.999")),
)

_ANY_MDP = About("M", mdps(), lambda M: st.just({}))


def _mixed_norm(M: MDP) -> Number:
    return sum(norm(row, inf) for row in constraint_matrix(M))


@claim(
    "reps.lemma3.step2",
    step_of="reps.lemma3",
    title="The mixed norm of E",
    statement=r"$\|E\|_{1,\infty} = \sum_s \max_{s',a} |E[s, (s', a)]| \le |S| + 1$.",
    given=_ANY_MDP,
    edges=({"M": _cycle(4)},),
    foil=Foil("|S| − 0.001 for |S| + 1", spare=-R("0.001")),
    cost=2,
)
def lemma3_step2(M: MDP, spare: Real | int = 1) -> Conclusions:
    yield _mixed_norm(M) <= M.S + spare


@claim(
    "reps.lemma3.step3",
    step_of="reps.lemma3",
    title="From the norm of E to the smoothness constant",
    statement=r"""The constant that Lemma 2 gives is at most the one that Lemma 3 claims:
    $\eta\|E\|_{1,\infty}^2 \le (|S| + 1)\eta$.""",
    given=_ANY_MDP,
    reading="The proof ends by citing the general result, which needs this inequality.",
    erratum=Erratum(
        {"M": _cycle(3)},
        r"""Lemma 2 squares the norm. On a cycle of three states $\|E\|_{1,\infty} = 3$, so it gives
        $9\eta$, not $4\eta$.""",
        r"""The printed argument yields $(|S| + 1)^2\eta$. The operator norm of $E$ on $\ell_1$ can
        take the place of the mixed norm, and yields $(1 + \gamma)^2\eta$. That recovers Lemma 3 for
        $|S| \ge 3$.""",
        cause=causes.SQUARED_NORM,
    ),
    uses=("reps.lemma3.step2",),
    cost=2,
)
def lemma3_step3(M: MDP) -> Conclusions:
    yield _mixed_norm(M) ** 2 <= M.S + 1


def _column_sums(M: MDP, factor: Real | int = 1) -> Conclusions:
    largest = maximum(norm(column, 1) for column in zip(*constraint_matrix(M)))
    yield largest <= factor * (1 + M.gamma)


lemma3_step3_repaired = lemma3_step3.repaired(
    statement=r"""Each column of $E$ has $\ell_1$ norm at most $1 + \gamma$. So $E$ stretches
    $\ell_1$, and $E^\top$ stretches $\ell_\infty$, by at most $1 + \gamma$.""",
    conclusions=_column_sums,
    foil=Foil("0.999 times the bound", factor=R("0.999")),
    reading="",
    uses=(),
)

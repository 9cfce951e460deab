"""The steps in the proof of Lemma 3."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, log
from verify.arithmetic.formula import Formula
from verify.arithmetic.strategies import distributions, magnitudes
from verify.claims import About, Erratum, Foil, Instance
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, cases, define, forall, greatest, vector
from verify.mdp import MDP
from verify.mdp.generators import mdps, policies
from verify.mdp.model import dense
from verify.papers.reps import causes
from verify.papers.reps.duality import conjugate as vectors
from verify.papers.reps.duality.conjugate import each, penalty, summed
from verify.papers.reps.model.settings import ANY_MDP
from verify.papers.reps.model.symbols import (
    N,
    P,
    S,
    gamma,
    i,
    is_pair,
    is_policy,
    is_state,
    mu,
    over_pairs,
    over_states,
    pi,
    s,
    state,
    visitation,
)

x, y = vector("x"), vector("y")


@st.composite
def _two_distributions(draw: st.DrawFn) -> Instance:
    n = draw(st.integers(2, 5))
    y, q = draw(distributions(n, positive=True)), draw(distributions(n, positive=True))
    t = draw(magnitudes(-6, 0))
    x = tuple(a + t * (b - a) for a, b in zip(y, draw(distributions(n))))
    return {"eta": draw(magnitudes(-6, 6)), "x": x, "y": y, "q": q}


_HALVES = (Fraction(1, 2),) * 2


@theorem(
    "reps.lemma3.step1",
    step_of="reps.lemma3",
    title="The regulariser is strongly convex",
    lead=r"The gradient of $F$ at $y$ has the entries $\frac1\eta\log(y_i/q_i)$.",
    given=_two_distributions(),
    bind=lambda x: {vectors.n: len(x)},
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
def lemma3_step1(factor: Real | int = 1) -> Stating:
    eta, q = vectors.eta, vectors.q
    yield assume({"η > 0": eta > 0, "signs": each([q(i) > 0, x(i) >= 0, y(i) > 0])})
    yield assume({"x and y are distributions": [summed(x) == 1, summed(y) == 1]})
    above = penalty(x) - penalty(y) - summed(log(y(i) / q(i)) * (x(i) - y(i))) / eta
    yield above >= factor * summed(abs(x(i) - y(i))) ** 2 / (2 * eta)


def entry(s: Any, i: Any, sign: Real | int = -1) -> Formula:
    """E, with a row to each state and a column to each pair. ``sign`` is that of γP off s = s′."""
    return cases(s == state(i), 1 - gamma * P(i, s), sign * gamma * P(i, s))


E = define("E_{#1,#2}", s, i)(lambda s, i: entry(s, i))


def _cycle(S: int) -> MDP:
    P = [[[int(t == (s + 1) % S) for t in range(S)]] for s in range(S)]
    return dense("1/2", P, [[0]] * S)


@theorem(
    "reps.matrix_e",
    step_of="reps.lemma3",
    title="The matrix of the flow constraints",
    setting=ANY_MDP,
    given=About("M", mdps(), lambda M: st.fixed_dictionaries({"pi": policies(M)})),
    erratum=Erratum(
        {"M": _cycle(2), "pi": ((Fraction(1),),) * 2},
        r"""What flows in from other states enters with a minus sign. For two states that lead to
        each other, with $\gamma = 1/2$ and $\lambda = \mu = (1/2, 1/2)$, the printed matrix gives
        $3/4$ in place of $1/4$.""",
        "None: only the sizes of the entries are used. The proof of Lemma 23 repeats the matrix.",
        severity="slip",
    ),
    cost=2,
)
def matrix_e(sign: Real | int = 1) -> Stating:
    matrix = define("E_{#1,#2}", s, i)(lambda s, i: entry(s, i, sign))
    yield assume(is_policy(pi))
    product = over_pairs(matrix(s, i) * visitation(pi)(i))
    yield "Eλ = b", forall(s, is_state(s), product == (1 - gamma) * mu(s))


matrix_e_repaired = matrix_e.repaired(
    constants={"sign": -1}, foil=Foil("−0.999γP for −γP", sign=-R("0.999"))
)

_ANY_MDP: dict[str, Any] = {
    "step_of": "reps.lemma3",
    "setting": ANY_MDP,
    "given": About("M", mdps(), lambda M: st.just({})),
    "cost": 2,
}


@define(r"\|E\|_{1,\infty}")
def _mixed_norm() -> Any:
    return over_states(greatest(i, 0, N - 1, abs(E(s, i))))


mixed_norm = _mixed_norm()


@theorem(
    "reps.lemma3.step2",
    title="The mixed norm of E",
    edges=({"M": _cycle(4)},),
    foil=Foil("|S| − 0.001 for |S| + 1", spare=-R("0.001")),
    **_ANY_MDP,
)
def lemma3_step2(spare: Real | int = 1) -> Stating:
    yield mixed_norm <= S + spare


@theorem(
    "reps.lemma3.step3",
    title="From the norm of E to the smoothness constant",
    lead="In units of η, the constant that Lemma 2 gives is at most the one that Lemma 3 claims.",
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
    **_ANY_MDP,
)
def lemma3_step3() -> Stating:
    yield mixed_norm**2 <= S + 1


def _column_sums(factor: Real | int = 1) -> Stating:
    yield forall(i, is_pair(i), over_states(abs(E(s, i))) <= factor * (1 + gamma))


lemma3_step3_repaired = lemma3_step3.repaired(
    _column_sums,
    lead=r"""Each column of $E$ has $\ell_1$ norm at most $1 + \gamma$. So $E$ stretches
    $\ell_1$, and $E^\top$ stretches $\ell_\infty$, by at most $1 + \gamma$.""",
    foil=Foil("0.999 times the bound", factor=R("0.999")),
    reading="",
)

"""The equalities of Lemma 8, proved for every level s by one Bellman step through (16)–(19).

Each takes the values of the next states as free symbols, with V(0) = 0 by (61), so it holds for
every policy, every H and every size of the buffers.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import Number, dot, equal
from verify.arithmetic.strategies import distributions, rationals, vectors
from verify.claims import Conclusions, Instance, claim
from verify.claims.proving import symbolically
from verify.mdp.hard import a0, a1, a2, bar
from verify.mdp.written_out import adjoint_actions, look_ahead, primary_actions
from verify.papers.pg.ranges import p, r, tau

_SCALARS = st.fixed_dictionaries(
    {
        "gamma": rationals(0, 1, open_low=True, open_high=True).map(lambda g: g**6),
        "c_p": rationals(0, "1/6", open_low=True),
        "s": st.integers(3, 12),
        "x": rationals(0, 1),
        "v": vectors(rationals(-1, 1), 2),
    }
)


def identity(covering: str) -> dict[str, Any]:
    """The fields of a claim that is an identity in γ, c_p, s, a probability x and two values v."""

    def symbols() -> Iterator[Instance]:
        import sympy

        names = ("gamma", "c_p", "s", "x")
        yield {**{n: sympy.Symbol(n, positive=True) for n in names}, "v": sympy.symbols("v:2")}

    return {"given": _SCALARS, "proof": symbolically(symbols, covering), "cost": 5}


def _primary_Q(gamma: Number, c_p: Number, s: Number, v: Sequence[Number]) -> Sequence[Number]:
    V = {0: 0, bar(s - 1): v[0], bar(s - 2): v[1]}
    return look_ahead(gamma, primary_actions(gamma, c_p, s), V)


@claim(
    "pg.eq62",
    step_of="pg.lemma8.i",
    title="One Bellman step from a primary state",
    statement=r"""For every policy and $3 \le s \le H$,
    $$\begin{aligned} Q^\pi(s,a_0) &= r_s + \gamma^2 p\,\tau_{s-2}, \\
    Q^\pi(s,a_1) &= \gamma V^\pi(\overline{s-1}), \\
    Q^\pi(s,a_2) &= r_s + \gamma p\, V^\pi(\overline{s-2}). \end{aligned}$$""",
    equations=("62a", "62b", "62c"),
    **identity("every γ, c_p and s, and any values of the adjoint states"),
)
def eq62(gamma: Number, c_p: Number, s: Number, v: Sequence[Number]) -> Conclusions:
    Q = _primary_Q(gamma, c_p, s, v)
    yield "(62a)", equal(Q[a0], r(gamma, s) + gamma**2 * p(gamma, c_p) * tau(gamma, s - 2))
    yield "(62b)", equal(Q[a1], gamma * v[0])
    yield "(62c)", equal(Q[a2], r(gamma, s) + gamma * p(gamma, c_p) * v[1])


@claim(
    "pg.lemma8.iii.step1",
    step_of="pg.lemma8.iii",
    title="One Bellman step from an adjoint state",
    statement=r"""For every policy and $1 \le s \le H$, $Q^\pi(\bar s, a_0) = \gamma\tau_s$ and
    $Q^\pi(\bar s, a_1) = \gamma V^\pi(s)$, so that $$V^\pi(\bar s) = \gamma\tau_s
    + \gamma\,\pi(a_1 \mid \bar s)\,\bigl(V^\pi(s) - \tau_s\bigr).$$""",
    **identity("every γ and s, any π(a₁|s̄) and any value of s"),
)
def adjoint_value(gamma: Number, s: Number, x: Number, v: Sequence[Number]) -> Conclusions:
    Q = look_ahead(gamma, adjoint_actions(gamma, s), {0: 0, s: v[0]})
    tau_s = tau(gamma, s)
    yield "(49)", [equal(Q[a0], gamma * tau_s), equal(Q[a1], gamma * v[0])]
    yield "V(s̄)", equal(dot((1 - x, x), Q), gamma * tau_s + gamma * x * (v[0] - tau_s))


@claim(
    "pg.lemma8.vi.step1",
    step_of="pg.lemma8.vi",
    title="The lead of a₀ over a₂",
    statement=r"""For every policy and $3 \le s \le H$, $$Q^\pi(s,a_0) - Q^\pi(s,a_2)
    = \gamma p\,\bigl(\gamma\tau_{s-2} - V^\pi(\overline{s-2})\bigr).$$""",
    **identity("every γ, c_p and s, and any values of the adjoint states"),
)
def lead_of_a0(gamma: Number, c_p: Number, s: Number, v: Sequence[Number]) -> Conclusions:
    Q = _primary_Q(gamma, c_p, s, v)
    yield equal(Q[a0] - Q[a2], gamma * p(gamma, c_p) * (gamma * tau(gamma, s - 2) - v[1]))


def _symbolic_states() -> Iterator[Instance]:
    import sympy

    for n in 1, 2, 3:
        free = sympy.symbols(f"pi:{n - 1}") if n > 1 else ()
        yield {"pi": (*free, 1 - sum(free, sympy.S.Zero)), "Q": sympy.symbols(f"Q:{n}")}


@claim(
    "pg.lemma8.vii.step1",
    step_of="pg.lemma8.vii",
    title="Advantages average to zero",
    statement=r"""In a state with at most three actions, as all states of the hard MDP are,
    $$\sum_a \pi(a \mid s)\,\bigl(Q^\pi(s,a) - V^\pi(s)\bigr) = 0.$$""",
    given=st.integers(1, 3).flatmap(
        lambda n: st.fixed_dictionaries({"pi": distributions(n), "Q": vectors(rationals(-1, 1), n)})
    ),
    proof=symbolically(_symbolic_states, "one, two and three actions"),
    cost=5,
)
def advantages_average_to_zero(pi: Sequence[Number], Q: Sequence[Number]) -> Conclusions:
    V = dot(pi, Q)
    yield equal(dot(pi, [q - V for q in Q]), 0)

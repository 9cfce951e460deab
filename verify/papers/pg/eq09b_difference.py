"""(9b) for all sizes: the exact change of V(μ) when one parameter moves by h.

Divided by h it tends to (9b), since d is continuous in θ. The language has no limits, so that last
remark is the one thing that the machine does not check.
"""

from collections.abc import Callable
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import Real, exp
from verify.arithmetic.formula import Formula
from verify.arithmetic.strategies import rationals
from verify.claims import About, Foil, Instance
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, assume, cases, forall, lemma, proof, real
from verify.logic.library.elementary import exp_sign
from verify.logic.library.sums import single_term
from verify.mdp import MDP, Table
from verify.mdp.generators import logits, mdps
from verify.papers.pg.any_mdp.facts import balanced, distribution, performance_difference, tilted
from verify.papers.pg.any_mdp.model import (
    DISCOUNTED,
    SOFTMAX,
    actions,
    is_state,
    k,
    kernel,
    mu,
    normaliser,
    offers,
    softmax_policies,
    sum_actions,
    sum_states,
)
from verify.papers.pg.eq09b_gradient import moved
from verify.papers.pg.model.parameters import N, gamma
from verify.papers.pg.model.states import a, b, s
from verify.papers.pg.model.symbols import A, V, d, pi, theta

h = real("h")


def _with_a_move(M: MDP) -> st.SearchStrategy[Instance]:
    def at(pair: tuple[int, int]) -> st.SearchStrategy[Instance]:
        s, a = map(st.just, pair)
        return st.fixed_dictionaries({"theta": logits(M), "s": s, "a": a, "h": rationals(-3, 3)})

    return st.sampled_from(M.pairs).flatmap(at)


def _before_and_after(M: MDP, theta: Table, s: int, a: int, h: Real) -> dict[Any, Any]:
    return softmax_policies(M, [theta, moved(theta, s, a, h)])


@theorem(
    "pg.eq9b.difference",
    title="The exact effect of one parameter, on any MDP",
    lead=r"The parameters $\theta^{(1)}$ are $\theta^{(0)}$, with $h$ added at one pair $(s, a)$.",
    setting=SOFTMAX,
    bind=_before_and_after,
    given=About("M", mdps(), _with_a_move),
    foil=Foil("the visitation before the move", visiting=0),
    cost=4,
)
def eq9b_difference(visiting: int = 1) -> Stating:
    nudged = theta(1, k, b) == theta(0, k, b) + cases((k == s) & (b == a), h, 0)
    yield from (DISCOUNTED, assume(is_state(s), offers(s, a)))
    yield assume({"one parameter moves": forall([k, b], is_state(k), offers(k, b), nudged)})
    slope = d(visiting, s) * pi(0, s, a) * A(0, s, a) / (1 - gamma)
    change = sum_states(k, mu(k) * (V(1, k) - V(0, k)))
    yield change == slope * ((exp(h) - 1) / (1 + pi(0, s, a) * (exp(h) - 1)))


@lemma(SOFTMAX)
def one_state() -> Stating:
    """The gain at a state, one of whose parameters moves by h."""
    nudged = theta(1, s, b) == theta(0, s, b) + cases(b == a, h, 0)
    yield from (DISCOUNTED, assume(is_state(s), offers(s, a), forall(b, offers(s, b), nudged)))
    extra = pi(0, s, a) * (exp(h) - 1)
    yield [
        1 + extra > 0,
        sum_actions(s, pi(1, s, b) * A(0, s, b)) == extra * A(0, s, a) / (1 + extra),
    ]


@proof(one_state)
def _(p: Derivation) -> None:
    factor, extra = normaliser(0, s) / normaliser(1, s), pi(0, s, a) * (exp(h) - 1)
    with p.show(
        forall(b, offers(s, b), pi(1, s, b) == factor * (pi(0, s, b) + cases(b == a, extra, 0)))
    ) as new:
        move = cases(b == a, h, 0)
        p.qed(
            p.use(tilted(t=0, u=1, a=b, x=move)),
            p.have(exp(move) == cases(b == a, exp(h), 1), exp_sign(x=move)),
        )

    def average(f: Callable[[Any], Any]) -> Any:
        after, before = (sum_actions(s, pi(when, s, b) * f(b)) for when in (1, 0))
        only = sum_actions(s, cases(b == a, f(b), 0))
        split = p.termwise(after == factor * before + factor * extra * only, new)
        single = single_term(f=f, k=a, low=0, high=actions(s) - 1)
        return p.have(after == factor * (before + extra * f(a)), split, single)

    leads = average(lambda b: A(0, s, b))
    after, before = (sum_actions(s, pi(when, s, b)) for when in (1, 0))
    only = sum_actions(s, cases(b == a, 1, 0))
    split = p.termwise(after == factor * before + factor * extra * only, new)
    mass = p.have(
        factor * (1 + extra) == 1,
        split,
        single_term(f=lambda b: 1, k=a, low=0, high=actions(s) - 1),
        distribution["sums"](t=[0, 1]),
    )
    p.know(p.have(1 + extra > 0, mass, distribution["Z"](t=[0, 1])))
    p.qed(leads, mass, balanced(t=0))


@proof(eq9b_difference)
def _(p: Derivation) -> None:
    def gain(state: Formula) -> Formula:
        return sum_actions(state, pi(1, state, b) * A(0, state, b))

    nudged = p["one parameter moves"]
    here = p.use(one_state, nudged(k=s))
    p.know(here)
    only = sum_states(k, cases(k == s, d(1, k) * gain(k), 0))
    with p.show(forall(k, is_state(k), k != s, gain(k) == 0)) as elsewhere:
        still = p.use(one_state(s=k, a=0, h=0), nudged, kernel["actions"](s=k))
        p.qed(still, exp_sign(x=0))
    local = p.termwise(sum_states(k, d(1, k) * gain(k)) == only, elsewhere)
    single = single_term(f=lambda k: d(1, k) * gain(k), k=s, low=0, high=N - 1)
    p.qed(performance_difference(t=0, u=1), local, single, here)

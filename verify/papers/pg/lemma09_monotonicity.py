"""Lemma 9: softmax PG never lowers a value of the hard MDP. ``lemma09_any_mdp`` has the rest."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import R, exp, rational
from verify.arithmetic.strategies import rationals
from verify.claims import About, Foil, Instance
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, assume, between, forall, implies, lemma, proof
from verify.logic.library.elementary import exp_sign
from verify.mdp import Model
from verify.mdp.generators import logits
from verify.papers.pg.definitions import KEY_STATES
from verify.papers.pg.generators import hard_mdps
from verify.papers.pg.model.axioms import bellman, policy, softmax, update, value
from verify.papers.pg.model.constants import signs
from verify.papers.pg.model.facts import RANK, SUCCESSORS, every_action, gradient_sign
from verify.papers.pg.model.hypotheses import FORWARD, HARD_MDP
from verify.papers.pg.model.iterates import monotone, normaliser, positive
from verify.papers.pg.model.parameters import eta, gamma
from verify.papers.pg.model.settings import ASCENT
from verify.papers.pg.model.states import ACTIONS, a, is_action, is_key, over_actions, s
from verify.papers.pg.model.symbols import A, Q, V, Z, gradient, pi, t, theta, u

BACKWARDS = Foil("η may be as low as −10⁻²⁴", without=["η > 0"], eta=-R(1, 10**24))


def small_steps(M: Model) -> st.SearchStrategy[Fraction]:
    """η in (0, (1 − γ)²/5), up to either end."""
    shares = rationals(0, 1, open_low=True, open_high=True)
    return shares.map(lambda share: (1 - share) * (1 - rational(M.gamma)) ** 2 / 5)


def with_small_step(M: Model) -> st.SearchStrategy[Instance]:
    return st.fixed_dictionaries({"theta": logits(M), "eta": small_steps(M)})


SMALL_ETA = assume({"η > 0": 0 < eta, "η < (1 − γ)²/5": eta < (1 - gamma) ** 2 / 5})


@theorem(
    "pg.lemma9.hard",
    title="Softmax PG never lowers a value of the hard MDP",
    setting=ASCENT,
    given=hard_mdps(c_p=None).flatmap(About("M", st.nothing(), with_small_step).on),
    foil=BACKWARDS,
    reading=KEY_STATES,
    cost=4,
)
def lemma9_hard() -> Stating:
    yield from (HARD_MDP, SMALL_ETA)
    yield "V", forall([t, s], t >= 0, is_key(s), V(t + 1, s) >= V(t, s))
    yield "Q", forall([t, s, a], t >= 0, is_key(s), is_action(s, a), Q(t + 1, s, a) >= Q(t, s, a))


@lemma(ASCENT)
def reweighted() -> Stating:
    """A step multiplies each probability by e^(ηg), and then all of a state's by one factor."""
    yield from (HARD_MDP, assume(t >= 0, is_key(s)))
    tilted = Z(t, s) / Z(t + 1, s) * pi(t, s, a) * exp(eta * gradient(t, s, a))
    yield forall(a, is_action(s, a), pi(t + 1, s, a) == tilted)


@proof(reweighted)
def _(p: Derivation) -> None:
    p.know(normaliser)
    with p.show(""):
        x, y = theta(t, s, a), eta * gradient(t, s, a)
        moved = p.have(exp(theta(t + 1, s, a)) == exp(x + y), update)
        p.qed(moved, p.calculus(exp(x + y) == exp(x) * exp(y)), softmax(t=[t, t + 1]))


@lemma(ASCENT)
def improves() -> Stating:
    """If no Q-value of a state falls in a step, its value does not."""
    yield from (HARD_MDP, FORWARD, assume(t >= 0, is_key(s)))
    yield assume(every_action(lambda a: Q(t + 1, s, a) >= Q(t, s, a)))
    yield V(t + 1, s) >= V(t, s)


@proof(improves)
def _(p: Derivation) -> None:
    p.know(positive, normaliser)
    factor, lead = Z(t, s) / Z(t + 1, s), A(t, s, a)
    gain = pi(t + 1, s, a) * (Q(t + 1, s, a) - V(t, s))
    with p.show(
        forall(
            a, is_action(s, a), Q(t + 1, s, a) >= Q(t, s, a), gain >= factor * pi(t, s, a) * lead
        )
    ) as each:
        move = eta * gradient(t, s, a)
        tilt = p.have(lead * exp(move) >= lead, gradient_sign, exp_sign(x=move))
        share = p.have(factor * pi(t, s, a) > 0)
        old = p.have(pi(t + 1, s, a) * lead >= factor * pi(t, s, a) * lead, reweighted, tilt, share)
        p.qed(old)
    before = p.have(
        over_actions(s, lambda a: factor * pi(t, s, a) * A(t, s, a)) == 0, value, policy["sums"]
    )
    gains = over_actions(s, lambda a: pi(t + 1, s, a) * (Q(t + 1, s, a) - V(t, s)))
    after = p.have(gains == V(t + 1, s) - V(t, s), value(t=t + 1), policy["sums"](t=t + 1))
    p.qed(each(a=ACTIONS), before, after, p.hypotheses[-1])


@proof(monotone)
def _(p: Derivation) -> None:
    actions = every_action(lambda a: Q(t + 1, s, a) >= Q(t, s, a))
    rise = forall([s, t], is_key(s), t >= 0, [V(t + 1, s) >= V(t, s), actions])
    with p.strong_induction(rise, RANK) as step:
        ahead = [bellman(t=[t, t + 1]), bellman["adjoint"](t=[t, t + 1], s=-s)]
        p.qed(p.have(actions, ahead, step.hypothesis(s=SUCCESSORS), signs), improves)
    for label, free, holds in (
        ("V", [s, u], V(u, s) <= V(t, s)),
        ("Q", [s, u, a], implies(is_action(s, a), Q(u, s, a) <= Q(t, s, a))),
    ):
        with p.induction(
            forall(t, t >= 0, forall(free, is_key(s), between(0, u, t), holds))
        ) as span:
            p.qed(span.hypothesis, step)
        p.have(label, span)


@proof(lemma9_hard)
def _(p: Derivation) -> None:
    for label in "V", "Q":
        with p.show(label):
            p.qed(monotone[label](u=t, t=t + 1))

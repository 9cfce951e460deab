"""Lemma 9: softmax PG never lowers a value, on any MDP."""

from hypothesis import strategies as st

from verify import About, mdps
from verify.logic import Term, Vector
from verify.papers.pg.theory import *
from verify.theories import mdp

from .instances.any_mdp import with_any_step
from .instances.steps import with_small_step


def _values_rise() -> Stating:
    now, later = mdp.softmax(iterate(t)), mdp.softmax(iterate(t + 1))
    yield "V", forall(t, t >= 0, mdp.V(later) >= mdp.V(now))
    yield "Q", forall(t, t >= 0, mdp.Q(later) >= mdp.Q(now))


BACKWARDS = Foil("η may be as low as −10⁻²⁴", without=["η > 0"], eta=-R(1, 10**24))
ONE_STEP = mdp.discounted.narrowed(
    bind=lambda M: mdp.discounted.defaults["bind"](M) | {t: [0]},
    foil=BACKWARDS,
    lead=r"Here $\mathrm{PG}_\eta^t(\theta)$ is $\theta$ after $t$ steps of softmax PG.",
    method="One step is taken from an arbitrary θ, which stands for any iterate θ^(t).",
    cost=2,
)
step_size, begun = real("eta"), mdp.parameters("theta")


def iterate(t: Term) -> Vector:
    return mdp.softmax_pg(begun, step_size, t)


@ONE_STEP.theorem(
    "pg.lemma9", title="Softmax PG never lowers a value", given=About("M", mdps(), with_small_step)
)
def lemma9() -> Stating:
    yield assume({"−1 ≤ r ≤ 1": abs(mdp.r) <= 1})
    yield assume({"η > 0": step_size > 0, "η < (1 − γ)²/5": step_size < (1 - mdp.gamma) ** 2 / 5})
    yield from _values_rise()
    p = yield proof
    p.qed(p.use(lemma9_any_step))


@ONE_STEP.theorem(
    "pg.lemma9.any_step",
    title="Softmax PG never lowers a value, however long its step",
    reading="This strengthening is ours.",
    given=About("M", mdps(), with_any_step),
)
def lemma9_any_step() -> Stating:
    yield assume({"η > 0": step_size > 0})
    yield from _values_rise()
    p = yield proof
    now, later = mdp.softmax(iterate(t)), mdp.softmax(iterate(t + 1))
    with p.show("V") as values:
        gain = p.use(gains(theta=iterate(t), moved=iterate(t + 1)), iterate(t + 1), iterate(t))
        above = mdp.value_at_least(pi=later, rewards=mdp.r, v=mdp.V(now), c=0)
        p.use(above, gain, mdp.mean_advantage(pi=now, other=later))
    with p.show("Q"):
        p.qed(p.use(mdp.ahead_monotone(v=mdp.V(now), w=mdp.V(later), c=0), values))


@step(
    "pg.lemma9.step1",
    step_of="pg.lemma9",
    title="Reweighting by the advantage cannot lower it",
    lead=r"""The paper cites Lemma 9 without proof; this is the step on which ours turns, with
    $\kappa = \eta\, d_\mu(s)\, \pi(a \mid s)/(1-\gamma)$ and $A = A(s,a)$.""",
    over={"kappa": reals(ge=0, tex=r"\kappa"), "A": reals()},
)
def reweighting(kappa: Real, A: Real) -> Stating:
    yield A * exp(kappa * A) >= A


@mdp.discounted.lemma
def gains() -> Stating:
    """The old advantage is not negative on average under the new policy."""
    theta, moved, s = begun, mdp.parameters("moved", r"\theta'"), mdp.s
    now, new, lead = mdp.softmax(theta), mdp.softmax(moved), mdp.A(mdp.softmax(theta))
    yield assume(step_size > 0)
    yield assume("step", moved == theta + step_size * mdp.gradient(theta))
    yield mdp.mean(new, lead) >= 0
    p = yield proof
    with p.show(""):
        factor = mdp.partition(moved, s) / mdp.partition(theta, s)
        with p.each_term(factor * mdp.mean(new, lead)(s) >= mdp.mean(now, lead)(s), a) as compared:
            kappa = step_size * mdp.d(now)(s) * now(s, a) / (1 - mdp.gamma)
            move, own = moved(s, a) - theta(s, a), mdp.pair(s, a)
            p.know(p.have(mdp.is_pair(own), p["pairs"]))
            along = p.have(move == kappa * lead(s, a), p["step"](i=own), mdp.policy_gradient)
            raised = p.use(reweighting(kappa=kappa, A=lead(s, a)), p.have(kappa >= 0))
            tilt = p.have(lead(s, a) * exp(move) >= lead(s, a), raised, along)
            tilted = p.have(factor * new(s, a) == now(s, a) * exp(move), mdp.softmax_tilts)
            p.qed(tilt, tilted)
        p.qed(compared, mdp.own_means["A"](pi=now), p.have(factor > 0))


@ASCENT.theorem(
    "pg.lemma9.hard",
    title="Softmax PG never lowers a value of the hard MDP",
    given=hard_mdps(c_p=None).flatmap(About("M", st.nothing(), with_small_step).on),
    foil=BACKWARDS,
    reading=KEY_STATES,
    cost=4,
)
def lemma9_hard() -> Stating:
    yield SMALL_ETA
    yield "V", forall([t, s], t >= 0, is_key(s), V(t + 1, s) >= V(t, s))
    yield "Q", forall([t, s, a], t >= 0, is_key(s), is_action(s, a), Q(t + 1, s, a) >= Q(t, s, a))
    p = yield proof
    for label in "V", "Q":
        p.have(label, monotone[label](u=t, t=t + 1))

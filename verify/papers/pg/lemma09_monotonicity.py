"""Lemma 9: softmax PG never lowers a value, on any MDP."""

from verify import logits, magnitudes, mdps
from verify.theories.mdp import *

from .instances.generators import about
from .instances.steps import small_steps

eta, t, theta = real("eta"), integer("t"), parameters("theta")
before, after_it = (softmax_pg(theta, eta, when) for when in (t, t + 1))
now, later = softmax(before), softmax(after_it)
RISING = [
    ("V", forall(t, t >= 0, V(later) >= V(now))),
    ("Q", forall(t, t >= 0, Q(later) >= Q(now))),
]
BACKWARDS = Foil("η may be as low as −10⁻²⁴", without=["η > 0"], eta=-R(1, 10**24))
ONE_STEP = discounted.narrowed(
    given=about(mdps(), theta=logits, eta=small_steps),
    bind=lambda M: discounted.defaults["bind"](M) | {t: [0]},
    foil=BACKWARDS,
    lead=r"Here $\mathrm{PG}_\eta^t(\theta)$ is $\theta$ after $t$ steps of softmax PG.",
    method="One step is taken from an arbitrary θ, which stands for any iterate θ^(t).",
    cost=2,
)


@ONE_STEP.theorem("pg.lemma9", title="Softmax PG never lowers a value")
def lemma9() -> Stating:
    yield assume({"−1 ≤ r ≤ 1": abs(r) <= 1})
    yield assume({"η > 0": eta > 0, "η < (1 − γ)²/5": eta < (1 - gamma) ** 2 / 5})
    yield from RISING
    p = yield proof
    p.use(lemma9_any_step)


@ONE_STEP.theorem(
    "pg.lemma9.any_step",
    title="Softmax PG never lowers a value, however long its step",
    reading="This strengthening is ours.",
    given=about(mdps(), theta=logits, eta=lambda _: magnitudes(-24, 24)),
)
def lemma9_any_step() -> Stating:
    yield assume({"η > 0": eta > 0})
    yield from RISING
    p = yield proof
    with p.show("V") as values:
        gain = p.use(step_gains(theta=before, moved=after_it), after_it, before)
        above = value_at_least(pi=later, rewards=r, v=V(now), c=0)
        p.use(above, gain, mean_advantage(pi=now, other=later))
    with p.show("Q"):
        p.use(ahead_monotone(v=V(now), w=V(later), c=0), values)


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


@discounted.lemma
def step_gains() -> Stating:
    """The old advantage is not negative on average under the new policy."""
    moved = parameters("moved", r"\theta'")
    old, new, lead = softmax(theta), softmax(moved), A(softmax(theta))
    yield assume({"η > 0": eta > 0, "step": moved == theta + eta * gradient(theta)})
    yield mean(new, lead) >= 0
    p = yield proof
    with p.show(""):
        factor = partition(moved, s) / partition(theta, s)
        with p.each_term(factor * mean(new, lead)(s) >= mean(old, lead)(s), a) as compared:
            kappa, move = eta * d(old)(s) * old(s, a) / (1 - gamma), moved(s, a) - theta(s, a)
            p.know(p.have(is_pair(pair(s, a)), p["pairs"]))
            along = p.have(move == kappa * lead(s, a), p["step"](i=pair(s, a)), policy_gradient)
            raised = p.use(reweighting(kappa=kappa, A=lead(s, a)), p.have(kappa >= 0))
            tilt = p.have(lead(s, a) * exp(move) >= lead(s, a), raised, along)
            p.qed(tilt, p.have(factor * new(s, a) == old(s, a) * exp(move), softmax_tilts))
        p.qed(compared, own_means["A"](pi=old), p.have(factor > 0))

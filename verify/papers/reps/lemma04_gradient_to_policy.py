"""Lemma 4: a small dual gradient gives a nearly optimal policy."""

from verify.papers.reps.theory.kl_facts import *

from .instances import binds, draws, edges
from .kl_candidate import attains, candidates, every_action
from .new_prices import MASS, TIGHTER, gain_at_prices, linearised, size_of_prices, value_at_start


@named("c", opaque=True)
def c() -> Any:
    """The constant of Lemma 4."""
    return (1 + log(1 / (rho**3 * beta))) / eta


@kl_regular.theorem(
    "reps.lemma4",
    title="A small dual gradient gives a nearly optimal policy",
    bind=binds.least_gradient,
    given=About("M", regular_mdps(states=(2, 4)), draws.dual_points_near_optimum),
    edges=(edges.lure(10**4),),
    foil=Foil("0.99 times the loss allowed", factor=R("0.99")),
    reading=f"{STANDING} {RECONSTRUCTED}",
    lapses=Lapse(
        "The proof uses ‖r‖∞ ≤ 1, which the lemma does not assume.",
        "Add Assumption 1.",
        cause=causes.READ_HYPOTHESES,
    ),
    method="ε is the least that will do. The optimum is enclosed by a certified gap.",
)
def lemma4(factor: Real | int = 1) -> Stating:
    yield from (SEVERAL_STATES, assume(l1(gradient(v)) <= epsilon))
    yield loss(v) <= factor * epsilon * ((1 + c) / (1 - gamma) + sup(v))
    p = yield proof
    far, near = (1 + c) / (1 - gamma) + sup(v), l1(gradient(v)) <= epsilon
    moved = p.have(sup(v_bar - v) <= far, step6["‖v̄‖"], sup(v_bar), sup(v))
    p.calc(
        loss(v),
        (prev == optimum - J_L(guess, v_bar), step6),
        (prev <= l1(gradient(v)) * sup(v_bar - v), eq9["(9)"]),
        (prev <= epsilon * far, moved, near),
    )


# The new prices v̄. The paper's λ̃, π̃ and λ^π̃ are `guess`, `own` and `true`.
guess, own = candidate(v), induced(v)
true = visitation(own)


@define(r"\phi_{#1}", s)
def phi(s: Any) -> Any:
    """The true mass of a state over the candidate's."""
    return marginal(true, s) / marginal(guess, s)


@define("z_{#1}", s, opaque=True)
def z(s: Any) -> Any:
    """The shift of a state's rewards that cancels the extra terms."""
    return cases(phi(s) == 1, -1, log(phi(s)) / (1 - phi(s))) / eta


@define(r"\bar r_{#1}", i)
def r_bar(i: Any) -> Any:
    """The rewards whose value function is v̄."""
    return cases(is_pair(i), z(state(i)) + r(i) - kl_cost(true)(i), 0)


paid = entries(i, r_bar(i))
v_bar = define(r"\bar v")(lambda: value(own, paid))()
largest_mean = max_over_states(abs(mean_reward := policy_mean(own, r_bar)))
net_gain = over_pairs(guess(i) * (A(v_bar, i) - kl_cost(guess)(i)))
"""The part of J_L(λ̃, v̄) that depends on λ̃."""


@kl_dual.lemma
def both_positive() -> Stating:
    """λ̃ and λ^π̃ have no zeros, and split each state's mass alike."""
    yield A3
    masses = forall(s, is_state(s), [marginal(guess, s) > 0, marginal(guess, s) <= 1])
    yield [is_policy(own), follows(guess, own), follows(true, own), masses]
    yield forall(i, is_pair(i), [guess(i) > 0, true(i) > 0])
    yield forall(i, is_pair(i), [marginal(guess, state(i)) > 0, phi(state(i)) > 0])
    yield forall(s, is_state(s), [between(rho, marginal(true, s), 1), phi(s) >= rho, phi(s) > 0])
    p = yield proof
    shape, policy, one = p.use(candidates), p.use(every_action), first_pair(s)
    sums, splits = p.use(facts.marginals(lam=guess), shape), p.use(model.flow(policy=own), policy)
    p.know(held := p.have(masses, sums(i=one), shape(i=one), mdp["actions"]))
    often = p["Assumption 3"](any_policy=own), p.use(facts.visited(policy=own))
    p.qed(shape, policy, splits, held, often, p.use(facts.unit_mass(policy=own)), mdp["states"])


_MDPS = regular_mdps(states=(2, 4))
steps = kl_dual.narrowed(step_of="reps.lemma4", given=About("M", _MDPS, dual_points), cost=4)
priced = steps.narrowed(A3, facts=[both_positive(v=v)], bind=binds.enclosing(z, phi))
uneven = priced.narrowed(edges=(edges.UNEVEN,), foil=TIGHTER)
_SCALED = Foil("1.001 z for z on the right", factor=R("1.001"))


@priced.theorem(
    "reps.eq9",
    title="The Lagrangian is linear in v",
    main="(9)",
    edges=(edges.lure(10**4),),
    foil=Foil("0.99 times the gradient", factor=R("0.99")),
)
def eq9(factor: Real | int = 1) -> Stating:
    yield from linearised(v_bar, "(9)", factor, attains)


@uneven.theorem(
    "reps.eq11",
    title="The advantage of v̄ under the candidate",
    reading="Our copy has ṽ in the first advantage; the line that follows shows that v̄ is meant.",
    foil=_SCALED,
)
def eq11(factor: Real | int = 1) -> Stating:
    share = entries(s, log(phi(s)) / eta - factor * z(s))
    yield net_gain == over_states(marginal(guess, s) * share(s))
    p = yield proof
    split = log_ratio(true)(i) == log(phi(state(i))) + log_ratio(guess)(i)
    with p.show(forall(i, is_pair(i), split)) as logs:
        ratio = guess(i) / q(i)
        p.have([ratio > 0, true(i) / q(i) == phi(state(i)) * ratio], both_positive(s=state(i)))
        p.qed(log_of_product["product"](x=phi(state(i)), y=ratio), both_positive)
    spared = policy_mean(own, lambda i: r(i) - r_bar(i) - kl_cost(guess)(i))
    with p.show(forall(s, is_state(s), spared == share(s))) as means:
        p.qed(p.termwise(spared == share(s) * marginal(own, s), logs, over=i), both_positive)
    p.use(gain_at_prices(lam=guess, f=kl_cost(guess), g=share, policy=own, rewards=paid), means)


@uneven.theorem("reps.eq12", title="The value of v̄ at the start", foil=_SCALED)
def eq12(factor: Real | int = 1) -> Stating:
    shift = over_states(marginal(true, s) * z(s))
    yield (1 - gamma) * at_start(v_bar) == J_P(true) + factor * shift
    p = yield proof
    p.use(penalty(lam=true))
    p.use(value_at_start(f=kl_cost(true), g=z, policy=own, rewards=paid))


@steps.step(
    "reps.lemma4.step3",
    title="The choice of z cancels the extra terms",
    over={"eta": reals(gt=0), "d": MASS, "guess": reals(gt=0, le=1, tex=r"\tilde\lambda_s")},
    foil=Foil("z with the opposite sign", sign=-1),
)
def step3(eta: Real, d: Real, guess: Real, sign: int = 1) -> Stating:
    """With the printed $z_s$, each state adds nothing to $J_L - J_P$."""
    yield assume({"the two differ": (d - guess) ** 2 > 0})
    z = sign * log(d / guess) / (eta * (1 - d / guess))
    yield z * (d - guess) + guess * log(d / guess) / eta == 0


@finite_mdp.theorem(
    "reps.lemma4.step1",
    step_of="reps.lemma4",
    title="ρ and β are at most 1/2",
    given=draws.beside(_MDPS),
    edges=({"M": edges.UNEVEN["M"]},),
    foil=TIGHTER,
    cost=4,
)
def step1(factor: Real | int = 1) -> Stating:
    yield from (A2, A3, SEVERAL_STATES)
    yield "ρ", between(2 * rho, S * rho, factor)
    yield "β", 2 * beta <= factor
    p = yield proof
    p.qed(facts.small_beta[""], facts.small_rho)


@steps.step(
    "reps.lemma4.step4", title="h is negative and does not decrease", over={"phi": reals(gt=0)}
)
def step4(phi: Real) -> Conclusions:
    r"""These are the signs of $h(\phi) = \log\phi/(1 - \phi)$ and of $h'$, times $(1-\phi)^2$."""
    yield "h ≤ 0", (1 - phi) * log(phi) <= 0
    yield "h′ ≥ 0", 1 / phi - 1 + log(phi) >= 0


@uneven.theorem("reps.lemma4.step5", title="The size of z", main="|z|")
def step5(factor: Real | int = 1) -> Stating:
    yield SEVERAL_STATES
    yield "φ ≥ ρ", forall(s, is_state(s), phi(s) >= rho)
    yield "|z|", forall(s, is_state(s), abs(z(s)) <= factor * log(1 / rho) / (eta * (1 - rho)))
    yield "ρ ≤ 1/2", 1 / (1 - rho) <= 2
    p = yield proof
    p.know(p.have(2 * rho <= 1, step1))
    with p.show("|z|"):
        x, inverse = phi(s), p.calculus(log(1 / rho) == -log(rho), rho > 0)
        tangents = p.use(entropy_tangent(x=x, y=rho)), log_tangent(x=[x, rho])
        size = abs(cases(x == 1, -1, log(x) / (1 - x))) <= log(1 / rho) / (1 - rho)
        p.qed(p.have(size, inverse, p.use(step4(phi=x)), tangents), z(s))


@priced.theorem(
    "reps.eq10",
    title="The size of v̄",
    reading="The average over actions is an added link, which the mended proof uses.",
    edges=(edges.apart((1,), 1000),),
    foil=TIGHTER,
)
def eq10(factor: Real | int = 1) -> Stating:
    largest, logs = max_over_pairs(abs(r_bar(i))), max_over_pairs(abs(log_ratio(true)(i) - 1))
    parts = max_over_states(abs(z(s))) + max_over_pairs(abs(r(i))) + logs / eta
    yield "values", (1 - gamma) * sup(v_bar) <= largest_mean
    yield "averages", largest_mean <= largest
    yield "parts", largest <= factor * parts
    p = yield proof
    p.use(size_of_prices(f=kl_cost(true), g=z, bound=logs / eta, policy=own, rewards=paid), logs)


@steps.theorem(
    "reps.lemma4.step2",
    title="The size of log(λ/q)",
    erratum=Erratum(
        edges.POOR_ACTION,
        r"""Assumption 3 bounds the visitation of a state from below, but not that of a pair. A poor
        action has probability about $e^{-\eta}$, so its logarithm is about $-\eta$, while $\rho$
        and $\beta$ do not depend on $\eta$.""",
        r"""Lemma 4 survives, with its constant: $\bar v$ depends only on the average of the
        logarithm under $\tilde\pi$, and that is bounded.""",
        cause=causes.RARE_PAIRS,
    ),
)
def step2() -> Stating:
    yield from (*REGULAR, SEVERAL_STATES)
    yield max_over_pairs(abs(log_ratio(true)(i))) <= maximum(abs(log(rho / beta)), log(1 / beta))


@step2.repairing(
    edges=(edges.POOR_ACTION, edges.lure(10**4)),
    foil=Foil("0.99 times the upper bound", factor=R("0.99")),
)
def step2_repaired(factor: Real | int = 1) -> Stating:
    yield A3
    yield "the average", mean_log_within(own, factor)
    p = yield proof
    policy = p.use(every_action)
    p.defined(policy, p.use(facts.visited(policy=own)))
    p.use(mean_log(policy=own), policy)


@priced.theorem(
    "reps.lemma4.step6",
    title="v̄ turns the Lagrangian into the policy's value, and is bounded",
    main="‖v̄‖",
    edges=(edges.apart((1,), 1000),),
    foil=TIGHTER,
)
def step6(factor: Real | int = 1) -> Stating:
    yield from (*REGULAR, SEVERAL_STATES)
    yield "J_L = J_P", J_L(guess, v_bar) == J_P(true)
    yield "‖v̄‖", sup(v_bar) <= factor * (1 + c) / (1 - gamma)
    p = yield proof
    d, mass = marginal(true, s), marginal(guess, s)
    added = over_states(mass * (log(phi(s)) / eta - R(1) * z(s))) + over_states(d * z(s))
    cancels = step3(d=d, guess=mass), z(s), log_of_product["quotient"](x=1, y=1)
    cancel = p.termwise(added == 0, cancels)
    gain, charged = (over_pairs(guess(i) * x) for x in (A(v_bar, i), kl_cost(guess)(i)))
    costs = p.use(penalty(lam=guess)), p.termwise(net_gain == gain - charged)
    p.calc(
        J_L(guess, v_bar),
        (prev == (1 - gamma) * at_start(v_bar) + net_gain, costs, J_L(guess, v_bar)),
        (prev == J_P(true), p.use(eq11), p.use(eq12), cancel),
    )

    half = p.have([rho <= R(1, 2), beta <= 1], step1)
    low, high = log(1 / rho), log(1 / beta)
    logs = [3 * low + high == log(1 / (rho**3 * beta)), low == -log(rho), low >= 0, high >= 0]
    ends = p.calculus(logs, beta > 0, rho > 0, half)
    known = ends, step2_repaired, p.use(facts.mean_bound(policy=own, f=r, bound=1), A1), c
    with p.show(forall(s, is_state(s), abs(mean_reward) <= 1 + c)) as means:
        parts = policy_mean(own, r) - policy_mean(own, log_ratio(true)) / eta
        summed = p.termwise(mean_reward == parts + (z(s) + 1 / eta) * marginal(own, s), over=i)
        near = p.have(abs(z(s)) <= 2 * low / eta, step5, ends, half)
        p.qed(summed, p.have(marginal(own, s) == 1, both_positive), near, known)
    p.have("‖v̄‖", eq10["values"], p.have(largest_mean <= 1 + c, means, largest_mean))

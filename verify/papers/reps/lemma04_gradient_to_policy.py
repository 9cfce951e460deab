"""Lemma 4: a small dual gradient gives a nearly optimal policy."""

from verify.papers.reps.theory import *

from .instances import binds, draws, edges
from .kl_candidate import attains, candidates, every_action


@define("c", opaque=True)
def _c() -> Any:
    """The constant of Lemma 4."""
    return (1 + log(1 / (rho**3 * beta))) / eta


c = _c()


@kl_regular.theorem(
    "reps.lemma4",
    title="A small dual gradient gives a nearly optimal policy",
    bind=binds.least_gradient,
    given=About("M", regular_mdps(states=(2, 4)), draws.dual_points_near_optimum),
    edges=(edges.lure(10**4),),
    foil=Foil("0.99 times the loss allowed", factor=R("0.99")),
    reading=f"{STANDING} {RECONSTRUCTED}",
    lapses=(
        Lapse(
            "The proof uses ‖r‖∞ ≤ 1, which the lemma does not assume.",
            "Add Assumption 1.",
            cause=causes.READ_HYPOTHESES,
        ),
    ),
    method="ε is the least that will do. The optimum is enclosed by a certified gap.",
)
def lemma4(factor: Real | int = 1) -> Stating:
    yield from (SEVERAL_STATES, assume(l1(gradient(v)) <= epsilon))
    reach = (1 + c) / (1 - gamma) + sup(v)
    yield loss(v) <= factor * epsilon * reach
    p = yield proof
    prices, slope = p.use(step6), l1(gradient(v))
    near = p.use(
        facts.sup_at_most(v=v_bar - v, bound=reach), prices, facts.sup_bounds(v=[v, v_bar])
    )
    signs = facts.norms["signs"](v=gradient(v)), facts.sup_bounds["sign"](v=v_bar - v)
    p.calc(
        loss(v),
        (prev == optimum - J_L(guess, v_bar), prices),
        (prev <= slope * sup(v_bar - v), eq9["(9)"]),
        (prev <= epsilon * reach, near, signs, slope <= epsilon),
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
    return cases(is_pair(i), z(state(i)) + r(i) - (log_ratio(own, i) - 1) / eta, 0)


v_bar = define(r"\bar v")(lambda: value(own, entries(i, r_bar(i))))()


@kl_dual.lemma
def both_positive() -> Stating:
    """λ̃ and λ^π̃ have no zeros, and split each state's mass alike."""
    yield A3
    masses = forall(s, is_state(s), [marginal(guess, s) > 0, marginal(guess, s) <= 1])
    yield [is_policy(own), follows(guess, own), follows(true, own), masses]
    yield forall(i, is_pair(i), [guess(i) > 0, true(i) > 0])
    yield forall(i, is_pair(i), [marginal(guess, state(i)) > 0, phi(state(i)) > 0])
    yield forall(s, is_state(s), [marginal(true, s) >= rho, phi(s) >= rho])
    p = yield proof
    shape, policy, one = p.use(candidates), p.use(every_action), first_pair(s)
    sums, splits = p.use(facts.marginals(lam=guess), shape), p.use(model.flow(policy=own), policy)
    positive = p.have(forall(i, is_pair(i), true(i) > 0), policy, p.use(visited(policy=own)))
    held = p.have(masses, sums(i=one), shape(i=one), mdp["actions"])
    p.know(held)
    often = p["Assumption 3"](any_policy=own)
    p.qed(shape, policy, splits, positive, held, often, mdp["states"])


steps = kl_dual.narrowed(step_of="reps.lemma4", given=draws.POINTS_ON_SEVERAL_STATES, cost=4)
priced = steps.narrowed(A3, facts=[both_positive(v=v)], bind=binds.enclosing(z, phi))
_TIGHTER = Foil("0.99 times the bound", factor=R("0.99"))
_SCALED = Foil("1.001 z for z on the right", factor=R("1.001"))


@priced.theorem(
    "reps.eq9",
    title="The Lagrangian is linear in v",
    main="(9)",
    edges=(edges.lure(10**4),),
    foil=Foil("0.99 times the gradient", factor=R("0.99")),
)
def eq9(factor: Real | int = 1) -> Stating:
    error = factor * l1(gradient(v)) * sup(v_bar - v)
    yield "linear", J_L(guess, v_bar) == J_D(v) + inner(gradient(v), v_bar - v)
    yield "Hölder", J_D(v) - J_L(guess, v_bar) <= error
    yield "(9)", optimum - J_L(guess, v_bar) <= error
    p = yield proof
    linear = p.use(facts.linear_in_prices["tangent"](u=v_bar))
    near = p.have("Hölder", linear, facts.pairing(u=gradient(v), v=v_bar - v))
    p.have("(9)", near, duals.below_the_dual, attains)


def net_gain(lam: Any) -> Formula:
    """The part of J_L(λ, v̄) that depends on λ."""
    return over_pairs(lam(i) * (A(v_bar, i) - (log(lam(i) / q(i)) - 1) / eta))


@priced.lemma
def gain_at_prices() -> Stating:
    """For a table that follows π̃, the Bellman equation of v̄ gives the gain in each state."""
    positive = forall(i, is_pair(i), lam(i) > 0)
    yield assume(follows(lam, own), positive)
    mass, ratio = marginal(lam, s), marginal(true, s) / marginal(lam, s)
    share = log(ratio) / eta - z(s)
    yield "by state", net_gain(lam) == over_states(mass * share)
    yield "J_L", J_L(lam, v_bar) == (1 - gamma) * at_start(v_bar) + net_gain(lam)
    p = yield proof
    sums, one = p.use(facts.marginals["pairs"], positive), first_pair(s)
    held = forall(s, is_state(s), mass > 0)
    masses = p.have(held, sums(i=one), p[positive](i=one), mdp["actions"])
    p.defined(masses, positive, both_positive)
    net = entries(i, A(v_bar, i) - (log(lam(i) / q(i)) - 1) / eta)
    mean = over_actions(s, lambda i: own(i) * net(i))
    bellman = p.use(model.bellman(policy=own, rewards=entries(i, r_bar(i))))
    with p.show(forall(s, is_state(s), mean == share)) as means:
        split = log(true(i) / q(i)) == log(ratio) + log(lam(i) / q(i))
        with p.show(forall(i, is_pair(i), state(i) == s, split)) as logs:
            signs = p.have([ratio > 0, lam(i) / q(i) > 0], both_positive, masses, positive)
            p.have(
                true(i) / q(i) == ratio * (lam(i) / q(i)), both_positive, masses, follows(lam, own)
            )
            p.qed(signs, log_of_product["product"](x=ratio, y=lam(i) / q(i)))
        backup = over_actions(s, lambda i: own(i) * (r_bar(i) + gamma * ahead(v_bar, i)))
        parts = backup + (share - v_bar(s)) * marginal(own, s)
        p.qed(p.termwise(mean == parts, logs, A(v_bar, i), over=i), bellman, both_positive)
    each = p.termwise(over_states(mass * mean) == over_states(mass * share), means)
    p.have("by state", each, p.use(facts.averaged(policy=own, f=net)))
    entropy = over_pairs(lam(i) * (log(lam(i) / q(i)) - 1))
    penalty = p.termwise(entropy == kl(lam, q) - over_pairs(lam), positive)
    gain = p.termwise(net_gain(lam) == over_pairs(lam(i) * A(v_bar, i)) - entropy / eta)
    p.have("J_L", penalty, gain, p.use(model.regulariser, positive), J_L(lam, v_bar))


@priced.theorem(
    "reps.eq11",
    title="The advantage of v̄ under the candidate",
    reading="Our copy has ṽ in the first advantage; the line that follows shows that v̄ is meant.",
    edges=(edges.UNEVEN,),
    foil=_SCALED,
)
def eq11(factor: Real | int = 1) -> Stating:
    yield net_gain(guess) == over_states(marginal(guess, s) * (log(phi(s)) / eta - factor * z(s)))
    p = yield proof
    p.use(gain_at_prices["by state"](lam=guess))


@priced.theorem(
    "reps.eq12", title="The value of v̄ at the start", edges=(edges.UNEVEN,), foil=_SCALED
)
def eq12(factor: Real | int = 1) -> Stating:
    d = marginal(true, s)
    yield (1 - gamma) * at_start(v_bar) == J_P(true) + factor * over_states(d * z(s))
    p = yield proof
    gain, balance = p.use(gain_at_prices(lam=true)), p.use(model.flow["balance"](policy=own))
    shares, one = over_states(d * (log(d / d) / eta - z(s))), log_of_product["quotient"](x=d, y=d)
    cancel = p.termwise(shares == -over_states(d * z(s)), one)
    p.qed(gain, cancel, balance, facts.lagrangian["balanced"](lam=true, v=v_bar))


def _share(eta: Real, d: Real, guess: Real, z: Real) -> Any:
    return equal(z * (d - guess) + guess * log(d / guess) / eta, 0)


def _opposite_sign(eta: Real, d: Real, guess: Real) -> Conclusions:
    yield _share(eta, d, guess, log(d / guess) / (eta * (d / guess - 1)))


@step(
    "reps.lemma4.step3",
    step_of="reps.lemma4",
    title="The choice of z cancels the extra terms",
    lead="With the printed $z_s$, each state adds nothing to $J_L - J_P$.",
    over={
        "eta": reals(gt=0),
        "d": reals(gt=0, le=1, tex=r"\lambda^{\tilde\pi}_s"),
        "guess": reals(gt=0, le=1, tex=r"\tilde\lambda_s"),
    },
    hypotheses={"the two differ": lambda d, guess: (d - guess) ** 2 > 0},
    foil=Foil("z with the opposite sign", _opposite_sign),
)
def step3(eta: Real, d: Real, guess: Real) -> Conclusions:
    yield _share(eta, d, guess, log(d / guess) / (eta * (1 - d / guess)))


@finite_mdp.theorem(
    "reps.lemma4.step1",
    step_of="reps.lemma4",
    title="ρ and β are at most 1/2",
    given=draws.alone(regular_mdps(states=(2, 4))),
    edges=({"M": edges.UNEVEN["M"]},),
    foil=_TIGHTER,
    cost=4,
)
def step1(factor: Real | int = 1) -> Stating:
    yield from (A2, A3, SEVERAL_STATES)
    yield "ρ", between(2 * rho, S * rho, factor)
    yield "β", 2 * beta <= factor
    p = yield proof
    p.qed(facts.small_beta, facts.small_rho)


@step(
    "reps.lemma4.step4",
    step_of="reps.lemma4",
    title="h is negative and does not decrease",
    lead=r"These are the signs of $h(\phi) = \log\phi/(1 - \phi)$ and of $h'$, times $(1-\phi)^2$.",
    over={"phi": reals(gt=0)},
)
def step4(phi: Real) -> Conclusions:
    yield "h ≤ 0", (1 - phi) * log(phi) <= 0
    yield "h′ ≥ 0", 1 / phi - 1 + log(phi) >= 0


@lemma
def _falling() -> Stating:
    """|h| is largest where its argument is least."""
    x, y = real("x"), real("y")
    yield assume(y > 0, y < 1, x >= y)
    yield abs(cases(x == 1, -1, log(x) / (1 - x))) <= log(1 / y) / (1 - y)
    p = yield proof
    inverse = p.calculus(log(1 / y) == -log(y), y > 0)
    at_x = p.calculus([log(x) <= x - 1, x * log(x) >= x - 1], p.have(x > 0, x >= y))
    tangent = p.have(x * (log(y) - log(x)) <= y - x, log_tangent(x=y / x), log_of_product(x=y, y=x))
    p.qed(inverse, at_x, tangent, log_tangent(x=y))


@priced.theorem(
    "reps.lemma4.step5", title="The size of z", main="|z|", edges=(edges.UNEVEN,), foil=_TIGHTER
)
def step5(factor: Real | int = 1) -> Stating:
    yield SEVERAL_STATES
    yield "φ ≥ ρ", forall(s, is_state(s), phi(s) >= rho)
    yield "|z|", forall(s, is_state(s), abs(z(s)) <= factor * log(1 / rho) / (eta * (1 - rho)))
    yield "ρ ≤ 1/2", 1 / (1 - rho) <= 2
    p = yield proof
    p.know(p.have(2 * rho <= 1, step1))
    with p.show("|z|"):
        p.qed(p.use(_falling(x=phi(s), y=rho)), z(s))


mean_reward = over_actions(s, lambda i: own(i) * r_bar(i))
largest_mean, largest_z = max_over_states(abs(mean_reward)), max_over_states(abs(z(s)))
largest_r_bar = max_over_pairs(abs(r_bar(i)))


@priced.theorem(
    "reps.eq10",
    title="The size of v̄",
    reading="The average over actions is an added link, which the mended proof uses.",
    edges=(edges.apart((1,), 1000),),
    foil=_TIGHTER,
)
def eq10(factor: Real | int = 1) -> Stating:
    paid, logs = max_over_pairs(abs(r(i))), max_over_pairs(abs(log_ratio(own, i) - 1))
    parts = largest_z + paid + logs / eta
    yield "values", (1 - gamma) * sup(v_bar) <= largest_mean
    yield "averages", largest_mean <= largest_r_bar
    yield "parts", largest_r_bar <= factor * parts
    p = yield proof
    values = facts.value_bound(policy=own, rewards=entries(i, r_bar(i)), bound=largest_mean)
    p.have("values", p.use(values, largest_mean))
    with p.show(forall(s, is_state(s), abs(mean_reward) <= largest_r_bar)) as means:
        p.use(facts.mean_bound(policy=own, f=r_bar, bound=largest_r_bar), largest_r_bar)
    p.have("averages", means, largest_mean)
    each = forall(i, is_pair(i), abs(r_bar(i)) <= parts)
    p.have("parts", p.have(each, p.meaning(largest_z)(s=state(i)), paid, logs), largest_r_bar)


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
    yield max_over_pairs(abs(log_ratio(own, i))) <= maximum(abs(log(rho / beta)), log(1 / beta))


def _average_logs(factor: Real | int = 1) -> Stating:
    yield A3
    yield "the average", forall(s, is_state(s), mean_log_within(own, factor))
    p = yield proof
    policy = p.use(every_action)
    p.defined(policy, p.use(visited(policy=own)))
    p.use(mean_log(policy=own), policy)


step2_repaired = step2.repaired(
    _average_logs,
    edges=(edges.POOR_ACTION, edges.lure(10**4)),
    foil=Foil("0.99 times the upper bound", factor=R("0.99")),
)


@priced.theorem(
    "reps.lemma4.step6",
    title="v̄ turns the Lagrangian into the policy's value, and is bounded",
    main="‖v̄‖",
    edges=(edges.apart((1,), 1000),),
    foil=_TIGHTER,
)
def step6(factor: Real | int = 1) -> Stating:
    yield from (*REGULAR, SEVERAL_STATES)
    yield "J_L = J_P", J_L(guess, v_bar) == J_P(true)
    yield "‖v̄‖", sup(v_bar) <= factor * (1 + c) / (1 - gamma)
    p = yield proof
    d, mass = marginal(true, s), marginal(guess, s)
    added = over_states(mass * (log(phi(s)) / eta - z(s))) + over_states(d * z(s))
    p.calc(
        J_L(guess, v_bar),
        (prev == (1 - gamma) * at_start(v_bar) + net_gain(guess), p.use(gain_at_prices(lam=guess))),
        (prev == J_P(true) + added, eq11, eq12),
        (prev == J_P(true), p.termwise(added == 0, z(s), log_of_product["quotient"](x=1, y=1))),
    )

    small = p.use(mean_net_reward(policy=own), step2_repaired)
    half = p.have(rho <= R(1, 2), step1)
    both = 2 * log(1 / rho) + log(1 / (beta * rho)) == log(1 / (rho**3 * beta))
    logs = p.calculus([both, log(1 / rho) >= 0], beta > 0, rho > 0, half)
    with p.show(forall(s, is_state(s), abs(mean_reward) <= 1 + c)) as means:
        parts = policy_mean(own, kl_net_reward) + (z(s) + 1 / eta) * marginal(own, s)
        summed = p.termwise(mean_reward == parts, over=i)
        near = p.have(abs(z(s)) <= 2 * log(1 / rho) / eta, step5, logs, half)
        p.qed(summed, p.have(marginal(own, s) == 1, both_positive), near, small, logs, c)
    p.have("‖v̄‖", eq10["values"], p.have(largest_mean <= 1 + c, means, largest_mean))

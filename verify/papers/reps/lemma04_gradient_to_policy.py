"""Lemma 4: a dual vector with a small gradient gives a nearly optimal policy."""

from verify.arithmetic import Vector
from verify.papers.reps.theory import *

from .duality import candidates, every_action, weak
from .instances import binds, draws, edges
from .theory import symbols


@define("c", opaque=True)
def _c() -> Any:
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
    loss = optimum - J_P(visitation(induced(v)))
    yield loss <= factor * epsilon * ((1 + c) / (1 - gamma) + sup(v))
    p = yield proof
    built, reach = p.use(step6), (1 + c) / (1 - gamma) + sup(v)
    moved = p.use(
        facts.sup_at_most(v=v_bar - v, bound=reach), built, facts.sup_bounds(v=[v, v_bar])
    )
    signs = facts.norms["signs"](v=gradient(v)), facts.sup_bounds["sign"](v=v_bar - v)
    error = p.have(
        l1(gradient(v)) * sup(v_bar - v) <= epsilon * reach, moved, signs, p.hypotheses[-1]
    )
    p.qed(p.use(eq9["(9)"]), built, error)


_MDPS = regular_mdps(states=(2, 4))


@finite_mdp.theorem(
    "reps.lemma4.step1",
    title="ρ and β are at most 1/2",
    given=About("M", _MDPS, lambda M: st.just({})),
    edges=({"M": edges.apart((1,), 1)["M"]},),
    foil=Foil("0.99 times the bound", factor=R("0.99")),
    step_of="reps.lemma4",
    cost=4,
)
def step1(factor: Real | int = 1) -> Stating:
    yield from (A2, A3, SEVERAL_STATES)
    yield "ρ", between(2 * rho, S * rho, factor)
    yield "β", 2 * beta <= factor
    p = yield proof
    p.qed(p.use(facts.small_beta), p.use(facts.small_rho))


@kl_regular.theorem(
    "reps.lemma4.step2",
    title="The size of log(λ/q)",
    given=About("M", _MDPS, dual_points),
    erratum=Erratum(
        edges.POOR_ACTION,
        r"""Assumption 3 bounds the visitation of a state from below, but not that of a pair. A poor
        action has probability about $e^{-\eta}$, so its logarithm is about $-\eta$, while $\rho$
        and $\beta$ do not depend on $\eta$.""",
        r"""Lemma 4 survives, with its constant: $\bar v$ depends only on the average of the
        logarithm under $\tilde\pi$, and that is bounded.""",
        cause=causes.RARE_PAIRS,
    ),
    step_of="reps.lemma4",
    cost=4,
)
def step2() -> Stating:
    yield SEVERAL_STATES
    largest = greatest(i, 0, N - 1, abs(log_ratio(induced(v), i)))
    yield largest <= maximum(abs(log(rho / beta)), log(1 / beta))


def _average_logs(factor: Real | int = 1) -> Stating:
    yield A3
    yield "the average", forall(s, is_state(s), mean_log_within(induced(v), factor))
    p = yield proof
    own = p.use(every_action)
    p.defined(own, p.use(visited(policy=induced(v))), p["Assumption 2"])
    p.use(mean_log(policy=induced(v)), own)


step2_repaired = step2.repaired(
    _average_logs,
    setting=kl_dual,
    edges=(edges.POOR_ACTION, edges.lure(10**4)),
    foil=Foil("0.99 times the upper bound", factor=R("0.99")),
)

guess, own = candidate(v), induced(v)
true = visitation(own)


@define(r"\phi_{#1}", s)
def phi(s: Any) -> Any:
    return marginal(true, s) / marginal(guess, s)


@define("z_{#1}", s, opaque=True)
def z(s: Any) -> Any:
    return cases(phi(s) == 1, -1, log(phi(s)) / (1 - phi(s))) / eta


def with_z(M: MDP, eta: Real, v: Vector) -> dict[Any, Any]:
    """No enclosure shows that φ = 1. But log φ / (1 − φ) always lies between −1 and −1/φ."""

    def enclosed(s: int) -> Real:
        x = measure(phi(s), M, eta, {symbols.v: v})
        return (log(x) / (1 - x) if (x != 1).truth else Real.between(-1, -1 / x)) / eta

    return with_kl(M, eta) | {z: enclosed}


priced = kl_dual.narrowed(
    A3,
    step_of="reps.lemma4",
    bind=with_z,
    given=About("M", regular_mdps(states=(2, 4)), dual_points),
    cost=4,
)
_TIGHTER = Foil("0.99 times the bound", factor=R("0.99"))
_SCALED = Foil("1.001 z for z on the right", factor=R("1.001"))


@define(r"\bar r_{#1}", i)
def r_bar(i: Any) -> Any:
    return cases(is_pair(i), z(state(i)) + r(i) - (log_ratio(own, i) - 1) / eta, 0)


v_bar = define(r"\bar v")(lambda: value(own, entries(i, r_bar(i))))()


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
    grounded(p)
    linear = p.use(facts.linear_in_prices["tangent"](u=v_bar))
    near = p.have("Hölder", linear, facts.pairing(u=gradient(v), v=v_bar - v))
    p.use(axioms.attained["policy"])
    p.have("(9)", near, p.use(weak(policy=pi_eta)), optimum)


def mean_reward(s: Any) -> Formula:
    return over_actions(s, lambda i: own(i) * r_bar(i))


largest_mean = greatest(s, 0, S - 1, abs(mean_reward(s)))
largest_z = greatest(s, 0, S - 1, abs(z(s)))
largest_r_bar, largest_r, largest_ratio = (
    greatest(i, 0, N - 1, abs(term)) for term in (r_bar(i), r(i), log_ratio(own, i) - 1)
)


@priced.theorem(
    "reps.eq10",
    title="The size of v̄",
    reading="The average over actions is an added link, which the mended proof uses.",
    edges=(edges.apart((1,), 1000),),
    foil=_TIGHTER,
)
def eq10(factor: Real | int = 1) -> Stating:
    yield "values", (1 - gamma) * sup(v_bar) <= largest_mean
    yield "averages", largest_mean <= largest_r_bar
    yield "parts", largest_r_bar <= factor * (largest_z + largest_r + largest_ratio / eta)
    p = yield proof
    shape = grounded(p)
    table = entries(i, r_bar(i))
    values = facts.value_bound(policy=own, rewards=table, bound=largest_mean)
    p.have("values", p.use(values, shape, largest_mean))
    with p.show(forall(s, is_state(s), abs(mean_reward(s)) <= largest_r_bar)) as means:
        p.use(facts.mean_bound(policy=own, f=r_bar, bound=largest_r_bar), shape, largest_r_bar)
    largest = greatest_at_most(f=lambda s: abs(mean_reward(s)), c=largest_r_bar, **STATES)
    p.have("averages", p.use(largest, means(s=i), mdp["sizes"]))
    parts = largest_z + largest_r + largest_ratio / eta
    each = p.meaning(largest_z)(s=state(i)), largest_r, largest_ratio, mdp["states"]
    p.have(
        "parts",
        p.use(greatest_at_most(f=lambda i: abs(r_bar(i)), c=parts, **PAIRS), each, mdp["sizes"]),
    )


def net_gain(lam: Any) -> Formula:
    """The part of J_L(λ, v̄) that depends on λ."""
    return over_pairs(lam(i) * (A(v_bar, i) - (log(lam(i) / q(i)) - 1) / eta))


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
    gain = p.use(gain_at_prices["by state"](lam=guess), grounded(p))
    share = log(phi(s)) / eta
    p.qed(
        gain,
        p.termwise(
            over_states(marginal(guess, s) * (share - z(s)))
            == over_states(marginal(guess, s) * (share - 1 * z(s)))
        ),
    )


@priced.theorem(
    "reps.eq12",
    title="The value of v̄ at the start",
    edges=(edges.UNEVEN,),
    foil=_SCALED,
)
def eq12(factor: Real | int = 1) -> Stating:
    yield (1 - gamma) * at_start(v_bar) == J_P(true) + factor * over_states(
        marginal(true, s) * z(s)
    )
    p = yield proof
    shape, mass = grounded(p), marginal(true, s)
    gain = p.use(gain_at_prices(lam=true), shape)
    shares = over_states(mass * (log(mass / mass) / eta - z(s)))
    cancel = p.termwise(
        shares == -over_states(mass * z(s)), shape, log_of_product["quotient"](x=mass, y=mass)
    )
    balance = p.use(axioms.flow["balance"](policy=own), shape)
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


@priced.theorem(
    "reps.lemma4.step5",
    title="The size of z",
    main="|z|",
    edges=(edges.UNEVEN,),
    foil=_TIGHTER,
)
def step5(factor: Real | int = 1) -> Stating:
    yield SEVERAL_STATES
    yield "φ ≥ ρ", forall(s, is_state(s), phi(s) >= rho)
    yield "|z|", forall(s, is_state(s), abs(z(s)) <= factor * log(1 / rho) / (eta * (1 - rho)))
    yield "ρ ≤ 1/2", 1 / (1 - rho) <= 2
    p = yield proof
    shape, half = grounded(p), p.have(2 * rho <= 1, p.use(step1))
    p.defined(half)
    p.have("φ ≥ ρ", shape)
    with p.show("|z|"):
        p.qed(p.use(_falling(x=phi(s), y=rho), shape, half), z(s))
    p.have("ρ ≤ 1/2", half)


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
    shape, d, mass = grounded(p), marginal(true, s), marginal(guess, s)
    added = over_states(mass * (log(phi(s)) / eta - 1 * z(s))) + over_states(d * z(s))
    with p.each_term(added == 0) as cancel:
        signs = p.have([mass > 0, d > 0], shape)
        p.qed(signs, z(s), log_of_product["quotient"](x=1, y=1))
    split = p.use(gain_at_prices["J_L"](lam=guess), shape)
    p.have("J_L = J_P", split, p.use(eq11), p.use(eq12), cancel)

    sizes = p.use(step5)
    small = p.use(mean_net_reward(policy=own), shape, p.use(step2_repaired))
    half = p.have(rho <= R(1, 2), p.use(step1))
    both = 2 * log(1 / rho) + log(1 / (beta * rho)) == log(1 / (rho**3 * beta))
    logs = p.calculus([both, log(1 / rho) >= 0], beta > 0, rho > 0, half)
    with p.show(forall(s, is_state(s), abs(mean_reward(s)) <= 1 + c)) as means:
        parts = policy_mean(own, kl_net_reward) + (z(s) + 1 / eta) * marginal(own, s)
        summed = p.termwise(mean_reward(s) == parts, over=i)
        near = p.have(abs(z(s)) <= 2 * log(1 / rho) / eta, sizes, logs, half)
        p.qed(summed, p.have(marginal(own, s) == 1, shape), near, small, logs, c)
    largest = greatest_at_most(f=lambda s: abs(mean_reward(s)), c=1 + c, **STATES)
    p.have("‖v̄‖", p.use(eq10["values"]), p.use(largest, means(s=i), mdp["sizes"]))


x, y = real("x"), real("y")


@lemma
def _falling() -> Stating:
    """|h| is largest where its argument is least."""
    yield assume(y > 0, y < 1, x >= y)
    yield abs(cases(x == 1, -1, log(x) / (1 - x))) <= log(1 / y) / (1 - y)
    p = yield proof
    inverse = p.calculus(log(1 / y) == -log(y), y > 0)
    at_x = p.calculus([log(x) <= x - 1, x * log(x) >= x - 1], p.have(x > 0, p.hypotheses))
    tangent = p.have(x * (log(y) - log(x)) <= y - x, log_tangent(x=y / x), log_of_product(x=y, y=x))
    p.qed(inverse, at_x, tangent, log_tangent(x=y))


@kl_dual.lemma
def both_positive() -> Stating:
    """λ̃ and λ^π̃ have no zeros, and split each state's mass alike."""
    yield A3
    yield [is_policy(own), follows(guess, own), follows(true, own)]
    yield forall(i, is_pair(i), [is_state(state(i)), q(i) > 0, guess(i) > 0, true(i) > 0])
    yield forall(s, is_state(s), [marginal(guess, s) > 0, marginal(guess, s) <= 1])
    yield forall(s, is_state(s), [marginal(true, s) >= rho, phi(s) >= rho])
    p = yield proof
    shape, policy = p.use(candidates), p.use(every_action)
    sums, splits = p.use(facts.marginals(lam=guess), shape), p.use(axioms.flow(policy=own), policy)
    positive = p.have(forall(i, is_pair(i), true(i) > 0), policy, p.use(visited(policy=own)))
    one = first_pair(s)
    with p.show(
        forall(s, is_state(s), [marginal(guess, s) > 0, marginal(guess, s) <= 1])
    ) as masses:
        p.qed(sums(i=one), shape(i=one), mdp["actions"])
    p.defined(masses)
    often = p["Assumption 3"](any_policy=own)
    p.qed(shape, policy, splits, positive, masses, often, mdp["states"], p["Assumption 2"])


def grounded(p: Derivation) -> Any:
    """What every step about v̄ needs, if only to be defined."""
    fact = p.use(both_positive)
    p.defined(fact, fact(s=state(i)), fact(s=state(j), i=j), mdp["sizes"])
    return fact


@kl_dual.lemma
def gain_at_prices() -> Stating:
    """It is used for λ̃, and for λ^π̃."""
    yield from (A3, assume(follows(lam, own), forall(i, is_pair(i), lam(i) > 0)))
    share = log(marginal(true, s) / marginal(lam, s)) / eta - z(s)
    yield "by state", net_gain(lam) == over_states(marginal(lam, s) * share)
    yield "J_L", J_L(lam, v_bar) == (1 - gamma) * at_start(v_bar) + net_gain(lam)
    p = yield proof

    def net(i: Formula) -> Formula:
        return A(v_bar, i) - (log(lam(i) / q(i)) - 1) / eta

    shape, splits, positive = grounded(p), *p.hypotheses[-2:]
    mass, ratio = marginal(lam, s), marginal(true, s) / marginal(lam, s)
    sums = p.use(facts.marginals["pairs"], positive)
    masses = p.have(
        forall(s, is_state(s), mass > 0),
        *(x(i=first_pair(s)) for x in (sums, positive)),
        mdp["actions"],
    )
    p.defined(masses, positive)
    share, mean = log(ratio) / eta - z(s), over_actions(s, lambda i: own(i) * net(i))
    bellman = p.use(axioms.bellman(policy=own, rewards=entries(i, r_bar(i))), shape)
    with p.show(forall(s, is_state(s), mean == share)) as means:
        with p.show(
            forall(
                i, is_pair(i), state(i) == s, log(true(i) / q(i)) == log(ratio) + log(lam(i) / q(i))
            )
        ) as logs:
            signs = p.have([ratio > 0, lam(i) / q(i) > 0], shape, masses, positive)
            scaled = p.have(true(i) / q(i) == ratio * (lam(i) / q(i)), shape, splits, masses)
            p.qed(signs, scaled, log_of_product["product"](x=ratio, y=lam(i) / q(i)))
        backup = over_actions(s, lambda i: own(i) * (r_bar(i) + gamma * ahead(v_bar, i)))
        split = mean == backup + (share - v_bar(s)) * marginal(own, s)
        p.qed(p.termwise(split, logs, A(v_bar, i), over=i), bellman, shape)
    each = p.termwise(over_states(mass * mean) == over_states(mass * share), means)
    p.have("by state", each, p.use(facts.averaged(policy=own, f=net)))
    entropy = over_pairs(lam(i) * (log(lam(i) / q(i)) - 1))
    penalty = p.termwise(entropy == kl(lam, q) - over_pairs(lam), positive)
    gain = p.termwise(net_gain(lam) == over_pairs(lam(i) * A(v_bar, i)) - entropy / eta)
    p.have("J_L", penalty, gain, p.use(axioms.regulariser, positive), J_L(lam, v_bar))

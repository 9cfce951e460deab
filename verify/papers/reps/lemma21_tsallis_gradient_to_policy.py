"""Lemma 21: a small Tsallis gradient gives a nearly optimal policy."""

from verify.papers.reps.theory.tsallis import *

from .instances import binds, draws, edges
from .new_prices import MASS, TIGHTER, gain_at_prices, linearised, size_of_prices, value_at_start

fallback = vector("fallback", r"\pi_0")


@tsallis_regular.theorem(
    "reps.lemma21",
    title="A small Tsallis gradient gives a nearly optimal policy",
    bind=binds.completing(fallback),
    given=About("M", regular_mdps(states=(2, 4)), draws.dual_points_and_policies),
    edges=(edges.LURE,),
    foil=Foil("0.99 times the loss allowed", factor=R("0.99")),
    reading=f"""{STANDING} ε is the least that will do. Where the candidate gives a state no mass,
    the policy there is arbitrary. The lemma names no range of α. That of Remark 1 is the one
    checked; the book's proof also covers α > 2. {RECONSTRUCTED}""",
    method="The optimum is enclosed by a certified gap.",
    lapses=Lapse(
        "A Tsallis candidate can give a state no mass. There π̃ is undefined, and z_s divides by"
        " zero.",
        "Take any π̃ there, and z_s = 0, which is the limit of its formula.",
        cause=causes.POSITIVE_PART,
    ),
    cost=2,
)
def lemma21(factor: Real | int = 1) -> Stating:
    r"""Here $\pi$ is the policy of $v$, and follows any $\pi_0$ where $\lambda^v$ has no mass."""
    own = cases(marginal(candidate(v), state(i)) > 0, induced(v)(i), fallback(i))
    yield from (SEVERAL_STATES, assume(l1(gradient(v)) <= epsilon, is_policy(fallback)))
    yield assume({"π is the policy of v": forall(i, is_pair(i), pi(i) == own)})
    yield optimum - J_P(visitation(pi)) <= factor * epsilon * ((1 + c) / (1 - gamma) + sup(v))
    p = yield proof
    guess, completed, other = candidate(v), p["π is the policy of v"], is_policy(fallback)
    unit, policy = p.use(candidates["distribution"]), p.use(duals.induces, attains)
    mass, row, at = marginal(guess, s), marginal(pi, s), prices(guess, pi)
    with p.show(forall(s, is_state(s), row == 1)) as rows:
        for condition, each in (mass > 0, induced(v)), (mass <= 0, fallback):
            with p.show(implies(condition, row == 1)):
                p.qed(p.termwise(row == marginal(each, s), completed, over=i), policy, other)
    sums = p.use(facts.marginals["pairs"](lam=guess), unit)
    signs = p.have(is_mass(pi), completed, policy, other)
    p.have(follows(guess, pi), completed, p[follows(guess, induced(v))], sums)
    chosen = p.use(step6(lam=guess), unit, rows, signs)
    moved = p.have(sup(at - v) <= (far := (1 + c) / (1 - gamma) + sup(v)), chosen, sup(at), sup(v))
    p.calc(
        optimum - J_P(visitation(pi)),
        (prev == optimum - J_L(guess, at), chosen),
        (prev <= l1(gradient(v)) * sup(at - v), eq39["(39)"](u=at)),
        (prev <= epsilon * far, moved, l1(gradient(v)) <= epsilon),
    )


@define("m_{#2}", pi, s, opaque=True)
def moment(pi: Any, s: Any) -> Any:
    """The mean of a power of π/q in a state."""
    return over_actions(s, lambda i: pi(i) * power(pi(i) / q(i)))


def quotient(guess: Any, d: Any) -> Formula:
    """The printed factor of z, continued to the case in which the two masses agree."""
    ratio = guess * (power(d) - power(guess)) / (guess - d)
    return cases(guess == d, -(alpha - 1) * power(d), ratio)


@define("z_{#3}", lam, pi, s, opaque=True)
def _z(lam: Any, pi: Any, s: Any) -> Any:
    """The shift of a state's rewards that cancels the extra terms."""
    return scaled(moment(pi, s) * quotient(marginal(lam, s), marginal(visitation(pi), s)))


@define(r"\bar r_{#3}", lam, pi, i, opaque=True)
def _r_bar(lam: Any, pi: Any, i: Any) -> Any:
    """The rewards whose value function is v̄."""
    return cases(is_pair(i), _z(lam, pi, state(i)) + r(i) - cost(visitation(pi)(i), q(i)), 0)


@define(r"\bar v", lam, pi)
def prices(lam: Any, pi: Any) -> Any:
    """The new prices."""
    return value(pi, entries(i, _r_bar(lam, pi, i)))


true, v_bar, m = visitation(pi), prices(lam, pi), moment(pi, s)
z, r_bar = entries(s, _z(lam, pi, s)), entries(i, _r_bar(lam, pi, i))
guess, d, costs = marginal(lam, s), marginal(true, s), entries(i, cost(true(i), q(i)))
largest_z, largest_r = max_over_states(abs(z(s))), max_over_pairs(abs(r(i)))
largest_power = max_over_pairs(abs(power(true(i) / q(i)) - 1))
share = scaled(m * (power(d) - power(guess)))
"""What λ gains at v̄, for each unit of its mass in s."""

steps = tsallis_dual.narrowed(step_of="reps.lemma21", edges=(edges.APART,), cost=4)
_MDPS = regular_mdps(states=(2, 4))
_TABLES = draws.beside(_MDPS, eta=etas(), alpha=alphas(), lam=lambda M: distributions(len(M.pairs)))
tables = steps.narrowed(given=_TABLES, bind=binds.with_policy)
following = tables.narrowed(assume(is_distribution(lam), is_policy(pi), follows(lam, pi)))


@following.lemma
def masses() -> Stating:
    """λ and λ^π are distributions, so the powers in z and r̄ have values."""
    signs = [forall(i, is_pair(i), between(0, x(i), marginal(x, state(i)))) for x in (lam, true)]
    yield forall(s, is_state(s), [between(0, guess, 1), between(0, d, 1)])
    yield [is_distribution(true), signs]
    yield [forall(s, is_state(s), [has_value(m), has_value(z(s))]), forall(i, has_value(r_bar(i)))]
    p = yield proof
    unit = p.use(facts.unit_mass)
    p.know(unit, [p.use(facts.marginals(lam=x), unit) for x in (lam, true)])


priced = following.narrowed(facts=[masses(lam=lam, policy=pi)])
_SCALED = Foil("1.001 times the sum on the right", factor=R("1.001"))


@steps.theorem(
    "reps.eq39",
    title="The Tsallis Lagrangian is linear in v",
    main="(39)",
    method="u is the value of a random policy.",
    edges=(edges.LURE,),
    foil=Foil("0.99 times the gradient", factor=R("0.99")),
    given=About("M", _MDPS, draws.dual_points_and_policies),
    bind=binds.at_a_value,
)
def eq39(factor: Real | int = 1) -> Stating:
    yield from linearised(u, "(39)", factor, attains)


@priced.theorem("reps.eq40", title="The size of v̄, for Tsallis", foil=TIGHTER)
def eq40(factor: Real | int = 1) -> Stating:
    yield "values", (1 - gamma) * sup(v_bar) <= (largest := max_over_pairs(abs(r_bar(i))))
    yield "parts", largest <= factor * (largest_z + largest_r + scaled(largest_power))
    p = yield proof
    case = size_of_prices(rewards=r_bar, f=costs, g=z, bound=scaled(largest_power))
    p.use(case, r_bar(i), largest_power)


@theorem(
    "reps.lemma21.step1",
    step_of="reps.lemma21",
    title="The size of the power term",
    lead=r"By Assumption 2, $t = \lambda^{\tilde\pi}_{s,a}/q_{s,a}$ is at most $1/\beta$.",
)
def step1() -> Stating:
    alpha, beta, t = map(real, ("alpha", "beta", "t"))
    yield assume(alpha > 1, alpha <= 2, beta > 0, beta <= 1, t >= 0, t <= 1 / beta)
    yield abs(t ** (e := alpha - 1) - 1) <= 1 + 1 / beta**e
    p = yield proof
    small = p.have((t * beta) ** e <= 1, p.have(between(0, t * beta, 1)))
    p.qed(small, power_of_product(x=t, y=beta, e=e), power_sign(x=t, e=e))


@priced.theorem(
    "reps.eq41",
    title="The advantage of v̄ under the Tsallis candidate",
    reading="Our copy has lost this display. It is restored from the line that uses it.",
    foil=_SCALED,
)
def eq41(factor: Real | int = 1) -> Stating:
    gained = over_pairs(lam(i) * A(v_bar, i))
    yield gained - F(lam) == factor * over_states(guess * (share - z(s)))
    p = yield proof
    own, ratio, flow = entries(i, cost(lam(i), q(i))), pi(i) / q(i), p.use(model.flow["actions"])
    spared = policy_mean(pi, lambda i: r(i) - r_bar(i) - own(i))
    rate, penalty = scaled(power(d) - power(guess)), over_pairs(lam(i) * own(i))
    with p.show(forall(s, is_state(s), spared == share - z(s))) as means:
        saved = r(i) - r_bar(i) - own(i) == rate * power(ratio) - z(s)
        with p.show(forall(i, is_pair(i), state(i) == s, saved)) as dearer:
            for each, mass in (true, d), (lam, guess):
                same = p.have(each(i) / q(i) == mass * ratio, flow, follows(lam, pi))
                product = p.use(power_of_product(x=mass, y=ratio, e=alpha - 1))
                p.know(p.have(power(each(i) / q(i)) == power(mass) * power(ratio), same, product))
            p.qed(r_bar(i))
        parts = rate * policy_mean(pi, lambda i: power(pi(i) / q(i))) - z(s) * marginal(pi, s)
        p.qed(p.termwise(spared == parts, dearer, over=i), m, is_policy(pi))
    case = gain_at_prices(rewards=r_bar, f=own, g=entries(s, share - z(s)))
    split = p.termwise(over_pairs(lam(i) * (A(v_bar, i) - own(i))) == gained - penalty)
    p.qed(p.use(case, means), split, p.use(model.tsallis_regulariser))


@priced.theorem("reps.eq42", title="The value of v̄ at the start, for Tsallis", foil=_SCALED)
def eq42(factor: Real | int = 1) -> Stating:
    yield (1 - gamma) * at_start(v_bar) == J_P(true) + factor * over_states(d * z(s))
    p = yield proof
    p.use(model.tsallis_regulariser(lam=true))
    p.use(value_at_start(rewards=r_bar, f=costs, g=z), r_bar(i))


@tables.theorem("reps.lemma21.step2", title="The moment of the policy", foil=TIGHTER)
def step2(factor: Real | int = 1) -> Stating:
    yield assume(is_policy(pi))
    yield forall(s, is_state(s), between(0, m, factor / power(beta)))
    p = yield proof
    shares = p.use(facts.marginals["pairs"](lam=pi)), p[is_policy(pi)](s=state(i))
    sizes = p.use(powers(lam=pi), shares)
    moments = policy_mean(pi, lambda i: power(pi(i) / q(i)))
    with p.show(""):
        ends = moments >= 0, moments <= marginal(pi, s) / power(beta)
        p.qed([p.termwise(end, sizes, over=i) for end in ends], m, is_policy(pi))


@steps.step(
    "reps.lemma21.step3",
    title="z in terms of the ratio θ",
    over={"alpha": ALPHA, "d": MASS, "theta": reals(gt=0, le=lambda d: 1 / d)},
    erratum=Erratum(
        {"alpha": Fraction(3, 2), "d": Fraction(1, 4), "theta": Fraction(4)},
        r"""Where $z_s$ is written in terms of $\theta$, the common factor of its numerator is
        $(\lambda^{\tilde\pi}_s)^{\alpha-1}$, not $\lambda^{\tilde\pi}_s$.""",
        "None: the next line uses only that the factor is at most 1.",
        severity="slip",
    ),
)
def step3(alpha: Real, d: Real, theta: Real) -> Conclusions:
    r"""Put $\tilde\lambda_s = \theta\lambda^{\tilde\pi}_s$ in the numerator of $z_s$, which is on
    the left."""
    yield abs(d ** (alpha - 1) - (theta * d) ** (alpha - 1)) <= d * abs(1 - theta ** (alpha - 1))


@step3.repairing()
def step3_repaired(alpha: Real, d: Real, theta: Real) -> Conclusions:
    power = alpha - 1
    yield equal(d**power - (theta * d) ** power, d**power * (1 - theta**power))
    yield d**power <= 1


@steps.step(
    "reps.lemma21.step4",
    title="The shape of f",
    over={"alpha": ALPHA, "theta": reals(gt=1)},
    erratum=Erratum(
        {"alpha": Fraction(2), "theta": Fraction(2)},
        r"""$f(\theta) = (\theta - \theta^\alpha)/(\theta - 1)$ does not increase, but decreases
        throughout; at $\alpha = 2$ it is $-\theta$. The printed $f(1/\rho)$ has the wrong sign to
        match.""",
        r"None: $|f(\theta)| \le \theta^{\alpha-1}$, which is half the bound that the proof takes.",
        severity="slip",
    ),
)
def step4(alpha: Real, theta: Real) -> Conclusions:
    r"""The proof says that $f(\theta) = (\theta - \theta^\alpha)/(\theta - 1)$ increases from
    $f(1) = 1 - \alpha$ on."""
    yield (theta - theta**alpha) / (theta - 1) >= 1 - alpha


@step4.repairing(over={"alpha": ALPHA, "theta": reals(gt=0)})
def step4_repaired(alpha: Real, theta: Real) -> Conclusions:
    r"""What the proof needs is $|f(\theta)| \le \theta^{\alpha-1}$, here times $|\theta - 1|$."""
    yield abs(theta - theta**alpha) <= theta ** (alpha - 1) * abs(theta - 1)


@steps.step(
    "reps.lemma21.step5",
    title="Collecting the terms of c",
    over={"b": reals(ge=1), "m": reals(ge=2)},
    erratum=Erratum(
        {"b": Fraction(4), "m": Fraction(4)},
        r"The equation that collects the terms of $c$ holds only if $\beta = 1$.",
        r"None: $\le$ is true, and is all that is needed.",
        severity="slip",
    ),
)
def step5(b: Real, m: Real) -> Conclusions:
    r"""Write $b = \beta^{1-\alpha}$ and $m = \max(\alpha - 1, 2\rho^{1-\alpha})$. The bound on
    $\|\bar v\|_\infty$ is simplified by this equation."""
    yield equal(b * m + (b + 1), b * (m + 2))


@step5.repairing()
def step5_repaired(b: Real, m: Real) -> Conclusions:
    r"""With $b = \beta^{1-\alpha}$ and $m = \max(\alpha - 1, 2\rho^{1-\alpha})$, as before."""
    yield b * m + (b + 1) <= b * (m + 2)


@TSALLIS.lemma
def small_quotient() -> Stating:
    """The printed factor of z is at most 1 in size."""
    yield from (RANGE, assume(between(0, x, 1), y > 0, y <= 1))
    yield abs(quotient(x, y)) <= 1
    p = yield proof
    ends, theta, change = p["1 < α ≤ 2"], x / y, power(y) - power(x)
    small = [p.calculus(between(0, power(each), 1), each >= 0, each <= 1, ends) for each in (x, y)]
    with p.show(implies(x > 0, x != y, abs(x * change / (x - y)) <= power(x))) as shape:
        f, signs = (theta - theta**alpha) / (theta - 1), (x > 0, y > 0, ends)
        factored = p.use(step3_repaired(d=y, theta=theta)), p.have(theta * y == x)
        whole = p.have(power(x) == power(y) * power(theta), factored)
        raised = p.calculus(theta**alpha == theta * power(theta), signs)
        size = p.have(abs(f) <= power(theta), p.use(step4_repaired(theta=theta)))
        p.qed(p.have(x * change / (x - y) == power(y) * f, whole, raised), size, whole, small)
    p.qed(shape, small)


@priced.theorem(
    "reps.lemma21.step6",
    title="v̄ turns the Tsallis Lagrangian into the policy's value, and is bounded",
    main="‖v̄‖",
    foil=TIGHTER,
)
def step6(factor: Real | int = 1) -> Stating:
    yield from STANDARD
    yield "J_L = J_P", J_L(lam, v_bar) == J_P(true)
    yield "‖v̄‖", sup(v_bar) <= factor * (1 + c) / (1 - gamma)
    p = yield proof
    b, cancels = 1 / power(beta), z(s) * (guess - d) == guess * share
    with p.show(forall(s, is_state(s), [cancels, abs(z(s)) <= scaled(b)])) as chosen:
        size = p.use(small_quotient(x=guess, y=d), p["Assumption 3"](any_policy=pi))
        less = product_rises(x=m, y=b, a=abs(quotient(guess, d)), b=1), size, step2
        p.qed(p.have(cancels, z(s)), p.have(abs(m * quotient(guess, d)) <= b, less), z(s))
    cancel = p.termwise(over_states(guess * (share - z(s))) + over_states(d * z(s)) == 0, chosen)
    p.have("J_L = J_P", cancel, p.use(eq41), p.use(eq42), J_L(lam, v_bar))

    small = p.have([beta <= 1, rho <= 1], facts.small_beta, facts.small_rho)
    sizes = p.calculus([b >= 1, 2 / power(rho) >= 2], beta > 0, rho > 0, small, p["1 < α ≤ 2"])
    collected = p.use(step5_repaired(b=b, m=(top := maximum(alpha - 1, 2 / power(rho)))), sizes)
    with p.show(forall(i, is_pair(i), abs(power(true(i) / q(i)) - 1) <= 1 + b)) as each:
        p.use(step1(t=true(i) / q(i)), p.use(facts.unit_mass), small)
    ends = p.have(largest_z <= scaled(b), largest_z, chosen), p.have(largest_r <= 1, largest_r, A1)
    p.calc(
        (1 - gamma) * sup(v_bar),
        (prev <= largest_z + largest_r + scaled(largest_power), p.use(eq40)),
        (prev <= scaled(b) + 1 + scaled(b + 1), ends, p.have(largest_power <= b + 1, each)),
        (prev <= 1 + c, p.have(b + (b + 1) <= b * (top + 2), collected, sizes), c),
    )

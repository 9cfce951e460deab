"""Lemma 21: a small Tsallis gradient gives a nearly optimal policy."""

from verify.papers.reps.theory import *

from .instances import binds, draws, edges
from .theory.tsallis import c, scaled

fallback = vector("fallback", r"\pi_0")


@tsallis_regular.theorem(
    "reps.lemma21",
    title="A small Tsallis gradient gives a nearly optimal policy",
    lead=r"Here $\pi$ is the policy of $v$, and follows any $\pi_0$ where $\lambda^v$ has no mass.",
    bind=binds.completing(fallback),
    given=About("M", regular_mdps(states=(2, 4)), draws.dual_points_and_policies),
    edges=(edges.LURE,),
    foil=Foil("0.99 times the loss allowed", factor=R("0.99")),
    reading=f"""{STANDING} ε is the least that will do. Where the candidate gives a state no mass,
    the policy there is arbitrary. The lemma names no range of α. That of Remark 1 is the one
    checked; the book's proof also covers α > 2. {RECONSTRUCTED}""",
    method="The optimum is enclosed by a certified gap.",
    lapses=(
        Lapse(
            "A Tsallis candidate can give a state no mass. There π̃ is undefined, and z_s divides by"
            " zero.",
            "Take any π̃ there, and z_s = 0, which is the limit of its formula.",
            cause=causes.POSITIVE_PART,
        ),
    ),
    cost=2,
)
def lemma21(factor: Real | int = 1) -> Stating:
    own = cases(marginal(candidate(v), state(i)) > 0, induced(v)(i), fallback(i))
    yield from (SEVERAL_STATES, assume(l1(gradient(v)) <= epsilon, is_policy(fallback)))
    yield assume({"π is the policy of v": forall(i, is_pair(i), pi(i) == own)})
    yield optimum - J_P(visitation(pi)) <= factor * epsilon * ((1 + c) / (1 - gamma) + sup(v))
    p = yield proof
    guess, completed, other = candidate(v), p["π is the policy of v"], is_policy(fallback)
    unit, policy = (
        p.use(tsallis_facts.candidates["distribution"]),
        p.use(duals.induces, tsallis_facts.attains),
    )
    mass, row = marginal(guess, s), marginal(pi, s)
    with p.show(forall(s, is_state(s), row == 1)) as rows:
        for condition, each in (mass > 0, induced(v)), (mass <= 0, fallback):
            with p.show(implies(condition, row == 1)) as case:
                p.qed(p.termwise(row == marginal(each, s), completed, over=i), policy, other)
            p.know(case)
        p.qed()
    sums = p.use(tsallis_facts.shares(lam=guess), unit)(s=state(i))
    split = p.have([is_policy(pi), follows(guess, pi)], rows, completed, policy, other, sums)
    chosen, at, slope = p.use(step6(lam=guess), unit, split), prices(guess, pi), l1(gradient(v))
    reach = (1 + c) / (1 - gamma) + sup(v)
    near = p.use(facts.sup_at_most(v=at - v, bound=reach), chosen, facts.sup_bounds(v=[at, v]))
    signs = facts.norms["signs"](v=gradient(v)), facts.sup_bounds["sign"](v=at - v)
    allowed = p.use(product_rises(x=slope, y=epsilon, a=sup(at - v), b=reach), near, signs)
    p.calc(
        optimum - J_P(visitation(pi)),
        (prev == optimum - J_L(guess, at), chosen),
        (prev <= slope * sup(at - v), eq39["(39)"](u=at)),
        (prev <= epsilon * reach, allowed),
    )


_MDPS = regular_mdps(states=(2, 4))
priced = tsallis_dual.narrowed(
    step_of="reps.lemma21", given=About("M", _MDPS, draws.any_table), bind=binds.with_policy, cost=4
)
_TIGHTER = Foil("0.99 times the bound", factor=R("0.99"))
_SCALED = Foil("1.001 times the sum on the right", factor=R("1.001"))


true = visitation(pi)

SPLIT = assume(is_distribution(lam), is_policy(pi), follows(lam, pi))


@define("m_{#2}", pi, s, opaque=True)
def _moment(pi: Any, s: Any) -> Any:
    """The mean of a power of π/q in a state."""
    return over_actions(s, lambda i: pi(i) * power(pi(i) / q(i)))


def moment(s: Any) -> Formula:
    return _moment(pi, s)


def quotient(guess: Any, d: Any) -> Formula:
    """The printed factor of z, continued to the case in which the two masses agree."""
    return cases(
        guess == d, -(alpha - 1) * power(d), guess * (power(d) - power(guess)) / (guess - d)
    )


@define("z_{#3}", lam, pi, s, opaque=True)
def _z(lam: Any, pi: Any, s: Any) -> Any:
    """The shift of a state's rewards that cancels the extra terms."""
    return scaled(_moment(pi, s) * quotient(marginal(lam, s), marginal(visitation(pi), s)))


def z(s: Any) -> Formula:
    return _z(lam, pi, s)


@define(r"\bar r_{#3}", lam, pi, i, opaque=True)
def _r_bar(lam: Any, pi: Any, i: Any) -> Any:
    """The rewards whose value function is v̄."""
    return cases(is_pair(i), _z(lam, pi, state(i)) + r(i) - cost(visitation(pi)(i), q(i)), 0)


def r_bar(i: Any) -> Formula:
    return _r_bar(lam, pi, i)


@define(r"\bar v", lam, pi)
def prices(lam: Any, pi: Any) -> Any:
    """The new prices."""
    return value(pi, entries(i, _r_bar(lam, pi, i)))


v_bar = prices(lam, pi)


def share(w: Any, s: Any) -> Formula:
    """What a table w that follows π gains at v̄, for each unit of its mass in s."""
    return scaled(moment(s) * (power(marginal(true, s)) - power(marginal(w, s))))


@tsallis_dual.lemma
def have_values() -> Stating:
    """The powers in z and r̄ are of numbers that are not negative."""
    yield SPLIT
    yield forall(s, is_state(s), [has_value(moment(s)), has_value(z(s))])
    yield forall(i, has_value(r_bar(i)))
    p = yield proof
    _signs(p)
    p.qed()


def _signs(p: Derivation) -> Any:
    unit = p.use(facts.unit_mass)
    for each in lam, true:
        sizes = p.use(tsallis_facts.shares(lam=each), unit)
        own = forall(i, is_pair(i), marginal(each, state(i)) >= 0)
        p.know(sizes, p.have(own, sizes(s=state(i))))
    return unit


def masses(p: Derivation) -> Any:
    """Both λ and λ^π are distributions. It gives the second of these."""
    p.defined(mdp["sizes"], p.use(have_values))
    return _signs(p)


@priced.theorem(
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
    moved, error = J_L(candidate(v), u), factor * l1(gradient(v)) * sup(u - v)
    yield "(39)", optimum - moved <= error
    yield "linear", moved == J_D(v) + inner(gradient(v), u - v)
    yield "Hölder", J_D(v) - moved <= error
    p = yield proof
    linear = p.have("linear", p.use(facts.linear_in_prices["tangent"]))
    near = p.have("Hölder", linear, facts.pairing(u=gradient(v), v=u - v))
    p.have("(39)", near, duals.below_the_dual, tsallis_facts.attains)


largest_z = max_over_states(abs(z(s)))


largest_r_bar, largest_r = max_over_pairs(abs(r_bar(i))), max_over_pairs(abs(r(i)))
largest_power = max_over_pairs(abs(power(true(i) / q(i)) - 1))


@priced.theorem(
    "reps.eq40",
    title="The size of v̄, for Tsallis",
    edges=(edges.APART,),
    foil=_TIGHTER,
)
def eq40(factor: Real | int = 1) -> Stating:
    yield SPLIT
    yield "values", (1 - gamma) * sup(v_bar) <= largest_r_bar
    yield "parts", largest_r_bar <= factor * (largest_z + largest_r + scaled(largest_power))
    p = yield proof
    masses(p)
    each = p.have(forall(i, is_pair(i), abs(r_bar(i)) <= largest_r_bar), largest_r_bar)
    mean = over_actions(s, lambda i: pi(i) * r_bar(i))
    with p.show(forall(s, is_state(s), abs(mean) <= largest_r_bar)) as means:
        p.use(facts.mean_bound(f=r_bar, bound=largest_r_bar), each)
    values = facts.value_bound(rewards=entries(i, r_bar(i)), bound=largest_r_bar)
    p.have("values", p.use(values, means))
    parts = largest_z + largest_r + scaled(largest_power)
    with p.show(forall(i, is_pair(i), abs(r_bar(i)) <= parts)) as small:
        costs = p.have(abs(cost(true(i), q(i))) <= scaled(largest_power), largest_power)
        p.qed(costs, r_bar(i), p.meaning(largest_z)(s=state(i)), largest_r)
    p.have("parts", small, largest_r_bar)


@step(
    "reps.lemma21.step1",
    step_of="reps.lemma21",
    title="The size of the power term",
    lead=r"By Assumption 2, $t = \lambda^{\tilde\pi}_{s,a}/q_{s,a}$ is at most $1/\beta$.",
    over={"alpha": ALPHA, "beta": reals(gt=0, le=1), "t": reals(ge=0, le=lambda beta: 1 / beta)},
)
def step1(alpha: Real, beta: Real, t: Real) -> Conclusions:
    yield abs(t ** (alpha - 1) - 1) <= 1 + 1 / beta ** (alpha - 1)


@tsallis_dual.lemma
def gain_at_prices() -> Stating:
    """It is used for λ, and for λ^π."""
    yield from (SPLIT, assume(is_distribution(w), follows(w, pi)))
    gain = over_pairs(w(i) * A(v_bar, i)) - F(w)
    yield gain == over_states(marginal(w, s) * (share(w, s) - z(s)))
    p = yield proof

    net = entries(i, A(v_bar, i) - cost(w(i), q(i)))

    masses(p)
    p.know(p.use(tsallis_facts.shares(lam=w)))
    flow = p.use(model.flow["actions"])
    bellman = p.use(model.bellman(rewards=entries(i, r_bar(i))))
    mass, mean = marginal(w, s), over_actions(s, lambda i: pi(i) * net(i))
    with p.show(forall(s, is_state(s), mean == share(w, s) - z(s))) as means:
        backup = over_actions(s, lambda i: pi(i) * (r_bar(i) + gamma * ahead(v_bar, i)))
        moments = over_actions(s, lambda i: pi(i) * power(pi(i) / q(i)))
        rate = scaled(power(marginal(true, s)) - power(mass))
        dearer = cost(true(i), q(i)) - cost(w(i), q(i)) == rate * power(pi(i) / q(i))
        with p.show(forall(i, is_pair(i), state(i) == s, dearer)) as costs:
            for each, splits in (true, flow), (w, p[follows(w, pi)]):
                own, ratio = marginal(each, s), pi(i) / q(i)
                same = p.have(each(i) / q(i) == own * ratio, splits)
                product = p.use(power_of_product(x=own, y=ratio, e=alpha - 1))
                p.know(p.have(power(each(i) / q(i)) == power(own) * power(ratio), same, product))
            p.qed()
        parts = backup + rate * moments - (v_bar(s) + z(s)) * marginal(pi, s)
        with p.each_term(mean == parts, i) as split:
            backed = r_bar(i) + gamma * ahead(v_bar, i)
            whole = backed + rate * power(pi(i) / q(i)) - v_bar(s) - z(s)
            p.qed(p.have(implies(state(i) == s, net(i) == whole), costs, A(v_bar, i), r_bar(i)))
        p.qed(split, bellman, moment(s), is_policy(pi))
    each = p.termwise(over_states(mass * mean) == over_states(mass * (share(w, s) - z(s))), means)
    penalty = over_pairs(w(i) * cost(w(i), q(i)))
    linear = p.termwise(over_pairs(w(i) * net(i)) == over_pairs(w(i) * A(v_bar, i)) - penalty)
    p.qed(
        each, linear, p.use(facts.averaged(lam=w, f=net)), p.use(model.tsallis_regulariser(lam=w))
    )


@priced.theorem(
    "reps.eq41",
    title="The advantage of v̄ under the Tsallis candidate",
    reading="Our copy has lost this display. It is restored from the line that uses it.",
    edges=(edges.APART,),
    foil=_SCALED,
)
def eq41(factor: Real | int = 1) -> Stating:
    yield SPLIT
    net = over_pairs(lam(i) * A(v_bar, i)) - F(lam)
    yield net == factor * over_states(marginal(lam, s) * (share(lam, s) - z(s)))
    p = yield proof
    masses(p)
    p.use(gain_at_prices(w=lam))


@priced.theorem(
    "reps.eq42",
    title="The value of v̄ at the start, for Tsallis",
    edges=(edges.APART,),
    foil=_SCALED,
)
def eq42(factor: Real | int = 1) -> Stating:
    yield SPLIT
    mass = marginal(true, s)
    yield (1 - gamma) * at_start(v_bar) == J_P(true) + factor * over_states(mass * z(s))
    p = yield proof
    unit, flow = masses(p), p.use(model.flow)
    gain = p.use(gain_at_prices(w=true), unit, flow)
    cancel = p.termwise(over_states(mass * (share(true, s) - z(s))) == -over_states(mass * z(s)))
    p.qed(gain, cancel, flow, facts.lagrangian["balanced"](lam=true, v=v_bar), J_L(true, v_bar))


@priced.theorem(
    "reps.lemma21.step2",
    title="The moment of the policy",
    edges=(edges.APART,),
    foil=_TIGHTER,
)
def step2(factor: Real | int = 1) -> Stating:
    yield assume(is_policy(pi))
    yield forall(s, is_state(s), between(0, moment(s), factor / power(beta)))
    p = yield proof
    with p.show(forall(i, is_pair(i), between(0, pi(i), 1))) as small:
        p.qed(p.use(facts.marginals["pairs"](lam=pi)), p[is_policy(pi)](s=state(i)))
    sizes = p.use(tsallis_facts.powers(lam=pi), small)
    moments = over_actions(s, lambda i: pi(i) * power(pi(i) / q(i)))
    with p.show(""):
        ends = moments >= 0, moments <= marginal(pi, s) / power(beta)
        p.qed([p.termwise(end, sizes, over=i) for end in ends], moment(s), is_policy(pi))


@step(
    "reps.lemma21.step3",
    step_of="reps.lemma21",
    title="z in terms of the ratio θ",
    lead=r"""Put $\tilde\lambda_s = \theta\lambda^{\tilde\pi}_s$ in the numerator of $z_s$, which is
    on the left.""",
    over={
        "alpha": ALPHA,
        "d": reals(gt=0, le=1, tex=r"\lambda^{\tilde\pi}_s"),
        "theta": reals(gt=0, le=lambda d: 1 / d),
    },
    erratum=Erratum(
        {"alpha": Fraction(3, 2), "d": Fraction(1, 4), "theta": Fraction(4)},
        r"The common factor is $(\lambda^{\tilde\pi}_s)^{\alpha-1}$, not $\lambda^{\tilde\pi}_s$.",
        "None: the next line uses only that the factor is at most 1.",
        severity="slip",
    ),
)
def step3(alpha: Real, d: Real, theta: Real) -> Conclusions:
    yield abs(d ** (alpha - 1) - (theta * d) ** (alpha - 1)) <= d * abs(1 - theta ** (alpha - 1))


def _factored(alpha: Real, d: Real, theta: Real) -> Conclusions:
    power = alpha - 1
    yield equal(d**power - (theta * d) ** power, d**power * (1 - theta**power))
    yield d**power <= 1


step3_repaired = step3.repaired(_factored)


@step(
    "reps.lemma21.step4",
    step_of="reps.lemma21",
    title="The shape of f",
    lead=r"""The proof says that $f(\theta) = (\theta - \theta^\alpha)/(\theta - 1)$ increases from
    $f(1) = 1 - \alpha$ on.""",
    over={"alpha": ALPHA, "theta": reals(gt=1)},
    erratum=Erratum(
        {"alpha": Fraction(2), "theta": Fraction(2)},
        r"""$f$ decreases throughout; at $\alpha = 2$ it is $-\theta$. The printed $f(1/\rho)$ has
        the wrong sign to match.""",
        r"None: $|f(\theta)| \le \theta^{\alpha-1}$, which is half the bound that the proof takes.",
        severity="slip",
    ),
)
def step4(alpha: Real, theta: Real) -> Conclusions:
    yield (theta - theta**alpha) / (theta - 1) >= 1 - alpha


def _size_of_f(alpha: Real, theta: Real) -> Conclusions:
    yield abs(theta - theta**alpha) <= theta ** (alpha - 1) * abs(theta - 1)


step4_repaired = step4.repaired(
    _size_of_f,
    over={"alpha": ALPHA, "theta": reals(gt=0)},
    lead=r"What the proof needs is $|f(\theta)| \le \theta^{\alpha-1}$, here times $|\theta - 1|$.",
)


@step(
    "reps.lemma21.step5",
    step_of="reps.lemma21",
    title="Collecting the terms of c",
    lead=r"""Write $b = \beta^{1-\alpha}$ and $m = \max(\alpha - 1, 2\rho^{1-\alpha})$. The bound on
    $\|\bar v\|_\infty$ is simplified by this equation.""",
    over={"b": reals(ge=1), "m": reals(ge=2)},
    erratum=Erratum(
        {"b": Fraction(4), "m": Fraction(4)},
        r"The two sides are equal only if $\beta = 1$.",
        r"None: $\le$ is true, and is all that is needed.",
        severity="slip",
    ),
)
def step5(b: Real, m: Real) -> Conclusions:
    yield equal(b * m + (b + 1), b * (m + 2))


def _collected(b: Real, m: Real) -> Conclusions:
    yield b * m + (b + 1) <= b * (m + 2)


step5_repaired = step5.repaired(
    _collected,
    lead=r"With $b = \beta^{1-\alpha}$ and $m = \max(\alpha - 1, 2\rho^{1-\alpha})$, as before.",
)


x, y = map(real, "xy")


@TSALLIS.lemma
def _quotients() -> Stating:
    yield from (RANGE, assume(between(0, x, 1), y > 0, y <= 1))
    yield "cancels", quotient(x, y) * (x - y) == x * (power(y) - power(x))
    yield "size", abs(quotient(x, y)) <= 1
    p = yield proof
    p.have("cancels")
    ends = p["1 < α ≤ 2"]
    small = [p.calculus(between(0, power(each), 1), each >= 0, each <= 1, ends) for each in (x, y)]
    with p.show(implies(x > 0, x * abs(power(y) - power(x)) <= abs(x - y))) as shape:
        theta, k, change, signs = x / y, y * power(y), power(y) - power(x), (x > 0, y > 0, ends)
        f = p.use(step4_repaired(theta=theta))
        left = p.calculus(x * change == k * (theta - theta**alpha), signs)
        right = p.calculus(power(x) * (x - y) == k * (power(theta) * (theta - 1)), signs)
        scale = multiplied(k=k, a=power(theta) * abs(theta - 1), b=abs(theta - theta**alpha))
        p.qed(p.use(scale(x=power(x) * abs(x - y), y=x * abs(change)), f, left, right), small)
    p.have("size", shape, small)


@TSALLIS.lemma
def _weighted() -> Stating:
    m, b, d, e = map(real, "mbde")
    yield from (ETA, RANGE, assume(y == scaled(m * x), x * d == e, abs(x) <= 1, between(0, m, b)))
    yield [y * d == scaled(m * e), abs(y) <= scaled(b)]


@priced.theorem(
    "reps.lemma21.step6",
    title="v̄ turns the Tsallis Lagrangian into the policy's value, and is bounded",
    main="‖v̄‖",
    edges=(edges.APART,),
    foil=_TIGHTER,
)
def step6(factor: Real | int = 1) -> Stating:
    yield from (*STANDARD, SPLIT)
    yield "J_L = J_P", J_L(lam, v_bar) == J_P(true)
    yield "‖v̄‖", sup(v_bar) <= factor * (1 + c) / (1 - gamma)
    p = yield proof
    unit, b = masses(p), 1 / power(beta)
    guess, d, often = marginal(lam, s), marginal(true, s), p["Assumption 3"](any_policy=pi)
    sizes = p.use(tsallis_facts.powers(lam=true), p.use(tsallis_facts.shares(lam=true), unit))
    cancels = z(s) * (guess - d) == guess * share(lam, s)
    with p.show(forall(s, is_state(s), [cancels, abs(z(s)) <= scaled(b)])) as chosen:
        shape = p.use(_quotients(x=guess, y=d), often)
        weighted = _weighted(x=quotient(guess, d), y=z(s), m=moment(s), b=b, d=guess - d)
        p.use(weighted(e=guess * (power(d) - power(guess))), shape, step2, z(s))
    gain = over_states(guess * (share(lam, s) - z(s)))
    cancel = p.termwise(gain + over_states(d * z(s)) == 0, chosen)
    p.have("J_L = J_P", cancel, p.use(eq41), p.use(eq42), J_L(lam, v_bar))

    m = maximum(alpha - 1, 2 / power(rho))
    rare = p.calculus(
        2 / power(rho) >= 2, rho > 0, p.have(rho <= 1, facts.small_rho), p["1 < α ≤ 2"]
    )
    collected = p.use(step5_repaired(b=b, m=m), rare, sizes)
    powers = p.have(largest_power <= b + 1, largest_power, sizes)
    ends = p.have(largest_z <= scaled(b), largest_z, chosen), p.have(largest_r <= 1, largest_r, A1)
    bounded = p.calc(
        (1 - gamma) * sup(v_bar),
        (prev <= largest_z + largest_r + scaled(largest_power), p.use(eq40)),
        (prev <= scaled(b) + 1 + scaled(largest_power), ends),
        (prev <= scaled(b) + 1 + scaled(b + 1), powers),
        (prev <= 1 + c, p.have(b + (b + 1) <= b * (m + 2), collected, rare, sizes), c),
    )
    p.have("‖v̄‖", bounded)

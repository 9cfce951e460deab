"""Lemma 5: the dual optimum lies in a box whose size is known in advance."""

from verify.logic.library.elementary import log_of_exp
from verify.papers.reps.theory.kl_facts import *

from .dual_optimum import balances, optimal
from .duality import closed_forms
from .instances import binds, draws, edges
from .kl_candidate import attains, candidates, every_action


@kl_regular.theorem(
    "reps.lemma5",
    title="The dual optimum is bounded",
    given=draws.beside(regular_mdps(), eta=etas()),
    bind=binds.at_the_minimiser,
    # The reward term is tight for large η, and the logarithm where a state is rarely visited.
    edges=(edges.WELL_PAID, {"M": edges.RARE_STATE, "eta": Fraction(1, 10**6)}),
    foil=Foil("0.999 D for D", factor=R("0.999")),
    reading=f"""Adding a constant to v leaves J_D unchanged, so v* is the minimiser that satisfies
    (15). {RECONSTRUCTED}""",
    method="v* is enclosed by way of the certified duality gap.",
    equations=("7", "21"),
    lapses=Lapse(
        "The optimality conditions (14) and (15) leave out the multiplier of Σλ = 1, so they"
        " fail at every minimiser of J_D but one.",
        "Shift v* by the multiplier over 1 − γ, and state the lemma for that minimiser.",
        cause=causes.WHICH_MINIMISER,
    ),
)
def lemma5(factor: Real | int = 1) -> Stating:
    """Let $v^*$ be the minimiser of $J_D$ that has $Z(v^*) = 1$."""
    yield "(7)", sup(v_star) <= factor * D
    yield "any such v*", forall(u, J_D(u) <= J_D(v_star), Z(u) == 1, sup(u) <= factor * D)
    p = yield proof
    own, low, high = induced(u), 1 / (beta * rho), S * actions / (beta * rho)
    p.defined(small := p.have([beta <= 1, rho <= 1, low > 0, low <= high], p.use(sizes)))
    logs = p.calculus([-log(beta) <= log(low), -log(rho) <= log(low)], beta > 0, rho > 0, small)
    with p.show("any such v*") as boxed:
        p.use(balances(v=u), optimal["least"](a=minimiser), p.use(attains))
        same, policy = p.use(duals.stationary["visitation"](v=u)), p.use(every_action(v=u))
        level, most = log(Z(u)) / (eta * (1 - gamma)), 1 + gamma * sup(u)
        unshifted = p.have(level == 0, log_of_product["quotient"](x=1, y=1))
        backup = entries(i, r(i) + gamma * over_states(P(i, s2) * (u(s2) + level), s2))
        with p.show(forall(i, is_pair(i), abs(backup(i)) <= most)) as each:
            p.termwise(backup(i) == r(i) + gamma * ahead(u, i), unshifted)
            p.qed(facts.mean_ahead(v=u), A1)
        means = p.use(facts.mean_bound(policy=own, f=backup, bound=most), each, policy)
        with p.show(forall(s, is_state(s), abs(u(s)) <= most + log(low) / eta)) as within:
            masses = p.termwise(marginal(visitation(own), s) == marginal(candidate(u), s), same)
            spread = p.use(step1["their difference"](policy=own), policy), masses, logs
            p.qed(eq20(v=u), unshifted, means, spread)
        size = p.use(facts.sup_at_most(v=u, bound=most + log(low) / eta), within)
        p.qed(size, D, small, log_increases(x=low, y=high))
    p.have("(7)", boxed(u=v_star), p.use(closed_forms["Z"](v=v_star)))


ANY_V = """v* is the shifted minimiser. The identity is checked for that shift of every v, with the
candidate λ^v for λ*."""

steps = kl_dual.narrowed(step_of="reps.lemma5", given=About("M", mdps(), dual_points), cost=4)


@steps.theorem(
    "reps.eq13",
    title="The Lagrangian's derivative in λ",
    given=About("M", mdps(), draws.two_tables),
    foil=Foil("1.001 times the logarithm", factor=R("1.001")),
)
def eq13(factor: Real | int = 1) -> Stating:
    r"""The derivative of $J_L$ in $\lambda_i$ is $A^v_i - \frac1\eta\log(\lambda_i/q_i)$: with
    these slopes the remainder is of the second order."""
    yield assume({"λ > 0 and w > 0": (positive := forall(i, is_pair(i), [lam(i) > 0, w(i) > 0]))})
    linear = over_pairs((A(v, i) - factor * log(lam(i) / q(i)) / eta) * (w(i) - lam(i)))
    square = over_pairs((w(i) - lam(i)) ** 2 / lam(i)) / eta
    yield between(0, J_L(lam, v) + linear - J_L(w, v), square)
    p = yield proof
    gap = over_pairs(w(i) * (log(w(i)) - log(lam(i))) - w(i) + lam(i)) / eta
    old, new = (over_pairs(x(i) * A(v, i)) - over_pairs(x(i) * kl_cost(x)(i)) for x in (lam, w))
    logs = log_of_product["quotient"](x=[lam(i), w(i)], y=q(i)), positive
    below = p.termwise(old + linear - new == gap, logs), J_L(w, v), J_L(lam, v)
    each = entropy_tangent(x=w(i), y=lam(i)), positive
    ends = p.termwise(gap >= 0, each), p.termwise(gap <= square, each)
    p.qed(below, ends, [p.use(penalty(lam=x), positive) for x in (lam, w)])


@named(r"\nu", opaque=True)
def shift() -> Any:
    """The shift of v that makes Z equal to 1."""
    return log(Z(v)) / (eta * (1 - gamma))


@steps.theorem(
    "reps.eq15",
    title="The optimality condition at each pair",
    foil=Foil("1.001 times the logarithm", factor=R("1.001")),
    reading=ANY_V,
    equations=("17",),
)
def eq15(factor: Real | int = 1) -> Stating:
    r"""At a minimiser, $v + \nu$ is the paper's $v^*$, and $\lambda^v$ is its $\lambda^*$."""
    later = over_states(P(i, s) * (v(s) + shift))
    right = r(i) - factor * log(candidate(v)(i) / q(i)) / eta + gamma * later
    yield "(15)", forall(i, is_pair(i), v(state(i)) + shift == right)
    p = yield proof
    p.defined(p.use(candidates))
    with p.show("(15)"):
        weight = exp(eta * A(v, i))
        ratio = p.have(candidate(v)(i) / q(i) == weight / Z(v), model.tilted)
        logs = ratio, log_of_product["quotient"](x=weight, y=Z(v)), log_of_exp(x=eta * A(v, i))
        moved = p.termwise(later == ahead(v, i) + shift * over_states(P(i, s)))
        p.qed(logs, moved, mdp["P"], shift, A(v, i))


@define("x_{#2}[#1]", pi, s)
def entropy(pi: Any, s: Any) -> Any:
    """The entropy of a policy in a state, relative to q."""
    return over_actions(s, lambda i: -pi(i) * log(pi(i) * marginal(q, s) / q(i)))


@define("y_{#2}[#1]", lam, s)
def excess(lam: Any, s: Any) -> Any:
    """The logarithm of a state's mass over that of q."""
    return log(marginal(lam, s) / marginal(q, s))


@finite_mdp.lemma
def split_log() -> Stating:
    """The mean of log(λ/q) in a state has two parts."""
    yield from (A2, assume(is_policy(pi), follows(lam, pi)))
    yield assume("positive", forall(i, is_pair(i), [pi(i) > 0, lam(i) > 0]))
    yield "signs", forall(s, is_state(s), [marginal(lam, s) > 0, marginal(q, s) > 0])
    mean = policy_mean(pi, log_ratio(lam))
    yield "split", forall(s, is_state(s), mean == excess(lam, s) - entropy(pi, s))
    p = yield proof
    splits, positive = p[follows(lam, pi)], p["positive"]
    one = [x(i=first_pair(s)) for x in (splits, positive)]
    signs = p.have("signs", one, mdp["actions"], p.use(facts.small_beta["states"]))
    p.defined(signs, positive, A2)
    with p.show("split"):
        x, y = marginal(lam, s) / marginal(q, s), pi(i) * marginal(q, s) / q(i)
        ratio = lam(i) / q(i)
        with p.show(forall(i, is_pair(i), state(i) == s, log(ratio) == log(x) + log(y))) as logs:
            both = p.have([x > 0, y > 0, ratio == x * y], signs, splits, positive, A2)
            p.qed(both, log_of_product["product"](x=x, y=y))
        split = mean == excess(lam, s) * marginal(pi, s) - entropy(pi, s)
        p.qed(p.termwise(split, logs, over=i), is_policy(pi))


@steps.theorem(
    "reps.eq20",
    title="The optimality conditions as a Bellman equation",
    edges=({"M": edges.BANDIT, "eta": Fraction(1), "v": (Fraction(0),)},),
    foil=Foil("1.001 times the first term", factor=R("1.001")),
    reading=ANY_V,
    equations=("18", "19"),
)
def eq20(factor: Real | int = 1) -> Stating:
    own, guess = induced(v), candidate(v)
    spared = (factor * entropy(own, s) - excess(guess, s)) / eta
    backup = policy_mean(own, lambda i: r(i) + gamma * over_states(P(i, s2) * (v(s2) + shift), s2))
    yield "(20)", forall(s, is_state(s), v(s) + shift == spared + backup)
    p = yield proof
    shape, policy = p.use(candidates), p.use(every_action)
    p.defined(split := p.use(split_log(lam=guess, policy=own), shape, policy), shape, policy, Z(v))
    with p.show("(20)"):
        net = backup - policy_mean(own, log_ratio(guess)) / eta
        p.qed(p.termwise((v(s) + shift) * marginal(own, s) == net, eq15, over=i), split, policy)


@finite_mdp.theorem(
    "reps.lemma5.step1",
    step_of="reps.lemma5",
    title="The ranges of the terms of the Bellman equation",
    given=draws.beside(regular_mdps(), pi=lambda M: policies(M, positive=True)),
    edges=({"M": edges.BANDIT, "pi": ((edges.SURE, 1 - edges.SURE),)},),
    foil=Foil("0.999 log β for log β", factor=R("0.999")),
    reading="The range of y − x is an addition, which the mended proof uses.",
    cost=3,
)
def step1(factor: Real | int = 1) -> Stating:
    yield from (A2, A3, assume(is_policy(pi)), assume({"π > 0": forall(i, is_pair(i), pi(i) > 0)}))
    x, y, low = entropy(pi, s), excess(visitation(pi), s), factor * log(beta)
    yield "the first", forall(s, is_state(s), between(low, x, log(actions)))
    yield "the second", forall(s, is_state(s), between(log(rho), y, -low))
    yield "their difference", forall(s, is_state(s), between(log(rho), y - x, -low))
    p = yield proof
    d, positive, policy = visitation(pi), p["π > 0"], p[is_policy(pi)]
    mass, weighed = p.use(facts.unit_mass), p.use(facts.small_beta["states"])
    split = p.use(split_log(lam=d), p.use(model.flow), positive, p.use(facts.visited))
    p.defined(split, positive, A2, mdp["sizes"])
    weight, unit = marginal(q, s), log_of_product["quotient"](x=1, y=[1, beta])
    with p.show("the first"):
        ratio, shares = pi(i) * weight / q(i), p.use(facts.marginals["pairs"](lam=pi), policy)
        small = p.have(forall(i, is_pair(i), state(i) == s, pi(i) <= 1), shares, policy)
        ends = p.use(mean_of_logs(f=entries(i, ratio), low=1), small, positive, weighed, A2)
        same = p.termwise(x == -policy_mean(pi, entries(i, log(ratio))))
        p.qed(ends, same, unit, log_increases(x=1, y=actions), mdp["sizes"])
    with p.show("the second"):
        ratio, often = marginal(d, s) / weight, p["Assumption 3"](any_policy=pi)
        within = p.have(between(rho, ratio, 1 / beta), weighed, mass, often)
        p.qed(within, unit, log_increases(x=rho, y=ratio), log_increases(x=ratio, y=1 / beta))
    p.have("their difference", split, p.use(mean_log), unit)


_RANGES = {
    "eta": reals(gt=0),
    "S": reals(ge=1, tex="|S|"),
    "A": reals(ge=1, tex="|A|"),
    "beta": reals(gt=0, le=lambda S, A: 1 / (S * A)),
    "rho": reals(gt=0, le=lambda S: 1 / S),
    "r": reals(ge=0, le=1),
    "x": reals(ge=lambda beta: log(beta), le=lambda A: log(A)),
    "y": reals(ge=lambda rho: log(rho), le=lambda beta: -log(beta)),
}


@steps.step(
    "reps.lemma5.step2",
    title="From the ranges to the bound",
    over=_RANGES,
    erratum=Erratum(
        edges.exact(eta=1, S=2, A=2, beta="1/1000", rho="1/2", r=0, x=-6, y=6),
        r"""Taken separately, the ranges let $x - y$ fall to $2\log\beta$. That is more than (21)
        allows once $\beta$ is much smaller than $\rho$.""",
        r"""Lemma 5 survives. The two extremes cannot occur together, since $y - x$ is an average of
        $\log(\lambda/q)$, and so at most $\log(1/\beta)$.""",
        cause=causes.SEPARATE_RANGES,
    ),
)
def step2(
    eta: Real, S: Real, A: Real, beta: Real, rho: Real, r: Real, x: Real, y: Real
) -> Conclusions:
    r"""The printed ranges bound the reward of the Bellman equation by $(1 - \gamma) D$."""
    yield abs(r + (x - y) / eta) <= 1 + log(S * A / (beta * rho)) / eta


@step2.repairing(over=_RANGES | {"w": _RANGES["y"]})
def step2_repaired(
    eta: Real, S: Real, A: Real, beta: Real, rho: Real, r: Real, w: Real
) -> Conclusions:
    r"""The range of $w = y - x$ bounds the reward of the Bellman equation by $(1 - \gamma) D$."""
    bound = 1 + log(S * A / (beta * rho)) / eta
    yield from chain(-bound, r - w / eta, bound)


_EMPTY_CASE = "the case λ* = 0, which never arises: λ* is a positive multiple of q exp(ηA)"
UNCHECKED = (omits("14", _EMPTY_CASE), omits("16", _EMPTY_CASE))

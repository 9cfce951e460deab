"""The proof of Lemma 22."""

from verify.arithmetic import maximum
from verify.logic import Derivation, Stating, assume, forall, implies, lemma, proof, real
from verify.logic.library.powers import multiplied, power_of_product, power_sign, root_undone
from verify.papers.reps.lemma22_tsallis_dual_bound.statement import lemma22
from verify.papers.reps.lemma22_tsallis_dual_bound.steps import (
    eq44,
    eq46,
    net_reward,
    reward_repaired,
)
from verify.papers.reps.model import axioms, facts
from verify.papers.reps.model.hypotheses import ETA
from verify.papers.reps.model.symbols import (
    J_L,
    A,
    ahead,
    beta,
    eta,
    gamma,
    i,
    is_mass,
    is_pair,
    is_state,
    lam,
    marginal,
    over_actions,
    over_pairs,
    pi_eta,
    q,
    r,
    s,
    state,
    v,
    v_star,
    visitation,
    w,
)
from verify.papers.reps.model.tsallis import (
    RANGE,
    TSALLIS,
    D,
    alpha,
    c_prime,
    multipliers,
    power,
    scaled,
    slope,
)
from verify.papers.reps.model.tsallis_facts import (
    excess,
    excesses,
    pair_excess,
    powers,
    shares,
    signs,
    strong,
)

x, y, z = map(real, "xyz")


@lemma(TSALLIS)
def _second_order() -> Stating:
    yield from (ETA, RANGE, assume(x > 0, y >= 0, z > 0))
    yield pair_excess(x, y, z) <= power(x / z) * (y - x) ** 2 / x / eta


@proof(_second_order)
def _(p: Derivation) -> None:
    ratio, rate = y / x, scaled(x * power(x / z))
    tangent = p.calculus(power(ratio) <= 1 + (alpha - 1) * (ratio - 1), p.hypotheses)
    low, high = ratio * power(ratio) - 1 - alpha * (ratio - 1), (alpha - 1) * (ratio - 1) ** 2
    bound = power(x / z) * (y - x) ** 2 / x / eta
    split = p.have(
        power(y / z) == power(ratio) * power(x / z),
        power_of_product(x=ratio, y=x / z, e=alpha - 1),
        p.have(ratio * (x / z) == y / z),
    )
    sides = p.have(pair_excess(x, y, z) == rate * low, split), p.have(bound == rate * high)
    p.use(
        multiplied(k=rate, a=high, b=low, x=bound, y=pair_excess(x, y, z)),
        p.have(low <= high, tangent),
        sides,
    )


@proof(eq44)
def _(p: Derivation) -> None:
    signs(p)
    pairs, whole = p.use(excesses), over_pairs(excess(lam, w, i))
    linear = over_pairs((A(v, i) - slope(lam, i)) * (w(i) - lam(i)))
    gained = over_pairs(w(i) * A(v, i)) - over_pairs(lam(i) * A(v, i))
    split = p.termwise(linear == gained - over_pairs(slope(lam, i) * (w(i) - lam(i))))
    rest = p.have(J_L(lam, v) + linear - J_L(w, v) == whole, split, pairs, J_L(lam, v), J_L(w, v))
    with p.each_term(whole >= 0, i) as above:
        p.qed(pairs, p.have(alpha / (2 * eta) * (w(i) - lam(i)) ** 2 >= 0))
    square = over_pairs(power(lam(i) / q(i)) * (w(i) - lam(i)) ** 2 / lam(i)) / eta
    with p.each_term(whole <= square, i) as below:
        p.qed(p.use(_second_order(x=lam(i), y=w(i), z=q(i))), excess(lam, w, i))
    p.qed(rest, above, below)


@proof(eq46)
def _(p: Derivation) -> None:
    signs(p)
    best, conditions = visitation(pi_eta), p.use(multipliers)
    policy = p.use(axioms.attained["policy"])
    flow = p.use(axioms.flow(policy=pi_eta))
    p.know(p.have(is_mass(best), flow))
    with p.show("(45), (46)"):
        ratio, height = best(i) / q(i), A(v_star, i) + scaled(1)
        dry = p.have(implies(best(i) == 0, power(ratio) == 0), power_sign(x=ratio, e=alpha - 1))
        level = eta * (alpha - 1) / alpha * maximum(height, 0)
        solved = p.have(power(ratio) == level, conditions, dry, slope(best, i))
        undone = p.use(root_undone(x=ratio, e=alpha - 1))
        p.qed(p.have(level ** (1 / (alpha - 1)) == ratio, solved, undone))
    backup = over_actions(s, lambda i: pi_eta(i) * (net_reward(i) + gamma * ahead(v_star, i)))
    with p.show("(49)"):
        visited = p.have(marginal(best, s) > 0, p["Assumption 3"](any_policy=pi_eta))
        with p.each_term(backup == v_star(s) * marginal(pi_eta, s), i) as averaged:
            taken = p.have(implies(state(i) == s, pi_eta(i) > 0, best(i) > 0), flow, visited)
            p.qed(
                p.have(
                    implies(
                        state(i) == s,
                        pi_eta(i) > 0,
                        v_star(s) == net_reward(i) + gamma * ahead(v_star, i),
                    ),
                    taken,
                    conditions,
                    A(v_star, i),
                    name="(48)",
                ),
                policy,
            )
        p.qed(averaged, policy)
    p.use(strong)


@proof(lemma22)
def _(p: Derivation) -> None:
    signs(p)
    best, policy = visitation(pi_eta), p.use(axioms.attained["policy"])
    sizes = p.use(
        powers(lam=best), p.use(shares["pairs"](lam=best), p.use(facts.unit_mass(policy=pi_eta)))
    )
    with p.show(forall(i, is_pair(i), abs(net_reward(i)) <= 1 + c_prime)) as small:
        at = {"r": r(i), "k": scaled(1), "b": 1 / power(beta), "y": power(best(i) / q(i))}
        p.qed(p.use(reward_repaired(**at), sizes), slope(best, i), c_prime)
    mean = over_actions(s, lambda i: pi_eta(i) * net_reward(i))
    with p.show(forall(s, is_state(s), abs(mean) <= 1 + c_prime)) as means:
        p.use(facts.mean_bound(policy=pi_eta, f=net_reward, bound=1 + c_prime), small, policy)
    bounded = facts.bellman_bound(policy=pi_eta, v=v_star, f=net_reward, bound=1 + c_prime)
    p.qed(p.use(bounded, p.use(eq46["(49)"]), means, name="(51)"), D)

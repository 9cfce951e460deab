"""The proof of Lemma 8 (A.4)."""

from verify.arithmetic import R
from verify.logic import Derivation, between, forall, implies, proof
from verify.papers.pg.lemma08_q_functions import steps
from verify.papers.pg.lemma08_q_functions.statement import (
    lemma8_i,
    lemma8_ii,
    lemma8_iii,
    lemma8_v,
    lemma8_vi,
)
from verify.papers.pg.model.axioms import bellman, policy, value
from verify.papers.pg.model.facts import ceilings, ladder, shallow
from verify.papers.pg.model.symbols import ACTIONS, ANY, H, Q, V, a1, bar, gamma, p_, pi, r, s, tau

Q0, Q1, Q2 = (Q(ANY, s, action) for action in ACTIONS)
high, unit = gamma ** R(1, 2) * tau(s), [0 < gamma, gamma < 1]


@proof(ceilings)
def _(p: Derivation) -> None:
    p.know(policy["signs"])
    ranks = [Q0 < high, Q1 <= gamma ** (2 * s), Q2 < high]
    below = [V(ANY, bar(s - 1)) <= gamma ** (2 * s - 1), V(ANY, bar(s - 2)) <= gamma ** (2 * s - 3)]
    with p.show(forall(s, between(3, s, H), below, ranks)) as actions:
        powers = p.calculus(
            [
                gamma * gamma ** (2 * s - 1) == gamma ** (2 * s),
                gamma * gamma ** (2 * s - 3) == gamma ** (2 * s - 2),
            ],
            unit,
        )
        leak = p.have(Q2 <= r(s) + p_ * gamma ** (2 * s - 2), bellman["primary"], powers)
        p.qed(leak, p.use(steps.strict_bounds), bellman["primary"], powers)
    with p.strong_induction("values") as values:
        ranked = p.have(implies(s >= 3, ranks), actions, values.hypothesis(s=[s - 1, s - 2]))
        own = p.have(
            V(ANY, s) <= gamma ** (2 * s), ranked, ladder, bellman["buffer"], value, policy["sums"]
        )
        power = p.calculus(gamma * gamma ** (2 * s) == gamma ** (2 * s + 1), unit)
        p.qed(own, power, ladder, bellman["adjoint"], value(s=bar(s)), policy["sums"](s=bar(s)))
    p.have("actions", actions, values(s=[s - 1, s - 2]))


@proof(lemma8_i)
def _(p: Derivation) -> None:
    p.have("(47a)", bellman["primary"], steps.bounds_on_a0)
    p.have("(47b)", bellman["primary"])
    p.have("(47c)", bellman["primary"], ceilings["actions"])
    p.have("(63)", bellman["primary"], steps.bounds_on_a0)


@proof(lemma8_ii)
def _(p: Derivation) -> None:
    p.know(policy["signs"])
    with p.show("(48)"):
        x = pi(ANY, s, a1)
        average = V(ANY, s) <= gamma ** (2 * s) * x + high * (1 - x)
        eq64 = p.have(average, ceilings["actions"], value, policy["sums"], name="(64)")
        least = p.have(x * (gamma ** (2 * s) - high) >= tau(s) - high, eq64)
        share = (tau(s) - high) / (gamma ** (2 * s) - high)
        enough = p.have(share >= (1 - gamma) / 2, p.use(steps.eq65, ladder, shallow), name="(65)")
        p.qed(p.have(x >= share, least, ladder), enough)


@proof(lemma8_iii)
def _(p: Derivation) -> None:
    p.have("(49)", bellman["adjoint"])
    with p.show("(50)"):
        excess = V(ANY, bar(s)) - gamma * tau(s) == gamma * pi(ANY, bar(s), a1) * (
            V(ANY, s) - tau(s)
        )
        p.have(excess, bellman["adjoint"], value(s=bar(s)), policy["sums"](s=bar(s)))


@proof(lemma8_v)
def _(p: Derivation) -> None:
    with p.show(forall(s, between(3, s, H), V(ANY, s - 1) < tau(s - 1), V(ANY, s) < high)):
        gate = p.have(
            V(ANY, bar(s - 1)) < gamma * tau(s - 1), lemma8_iii["(50)"](s=s - 1), name="(66)"
        )
        rung = p.calculus(gamma**2 * tau(s - 1) < high, unit)
        walk = p.have(Q1 < high, gate, rung, bellman["primary"], name="(67)")
        p.qed(walk, ceilings["actions"], value, policy["sums"])


@proof(lemma8_vi)
def _(p: Derivation) -> None:
    p.know(policy["signs"])
    p.have("a₀ leads a₂", bellman["primary"], lemma8_iii["(50)"](s=s - 2))
    with p.show("a₁ trails"):
        gate = bar(s - 1)
        low = V(ANY, gate) <= gamma * tau(s - 1)
        waits = p.have(low, bellman["adjoint"](s=s - 1), value(s=gate), policy["sums"](s=gate))
        walk = p.have(Q1 <= gamma**2 * tau(s - 1), waits, bellman["primary"])
        p.qed(walk, lemma8_i["(47a)"], lemma8_i["(63)"], p.use(steps.gap, ladder, shallow))

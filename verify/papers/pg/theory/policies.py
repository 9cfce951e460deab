"""Small facts about any policy on the hard MDP."""

from .equations import *

x0, x1, x2 = (pi(ANY, s, action) for action in ACTIONS)
Q0, Q1, Q2 = (Q(ANY, s, action) for action in ACTIONS)


def rank(row: Formula) -> Formula:
    """Orders the key states 1, 1̄, 2, 2̄, …, so that every action leads to an earlier one.

    A state's optimal value is γ to this power.
    """
    return cases(row > 0, 2 * row, 1 - 2 * row)


RANK = rank(s)
SUCCESSORS = [-s, bar(s - 1), bar(s - 2)]
"""The rows to which an adjoint or primary row s may lead."""
top = real("top")


def every_action(holds: Callable[[Formula], Any]) -> Proposition:
    """It holds of each action of the key state s."""
    return all_of(holds(a0), holds(a1), implies(s >= 3, holds(a2)))


@NAMED.lemma
def averaged() -> Stating:
    """A value lies between the least and the largest Q-value, and is at most the optimal one."""
    for label, holds in ("below", lambda x: x <= top), ("above", lambda x: x >= top):
        each = [holds(Q0), holds(Q1), implies(s >= 3, holds(Q2))]
        yield label, forall([s, top], is_key(s), each, holds(V(ANY, s)))
    yield "optimal", forall(s, is_key(s), V(ANY, s) <= V_star(s))
    p = yield proof
    p.have("optimal", hard(mdp.optimal)(pi=Pi(ANY), s=head(s)), named)
    p.qed(value, policy["sums"], policy["signs"](a=ACTIONS))


@POLICY.lemma
def bounded() -> Stating:
    """Values lie between −γ² and 1, or 1/(1 − γ) if a₂ leaks more often than not."""
    low, high = -(gamma**2), cases(p_ <= R(1, 2), 1, 1 / (1 - gamma))
    yield "V", forall(s, is_key(s), between(low, V(ANY, s), high))
    yield "Q", forall([s, a], is_key(s), is_action(s, a), between(low, Q(ANY, s, a), high))
    p = yield proof
    p.know(thresholds["range"], p.have([high >= 1, R(1, 2) + gamma * p_ * high <= high]))
    own = between(low, V(ANY, s), high)
    actions = every_action(lambda a: between(low, Q(ANY, s, a), high))
    with p.strong_induction(forall(s, is_key(s), [own, actions]), RANK) as each:
        with p.show(implies(between(1, s, 2), actions)) as buffer:
            p.qed(p.calculus(gamma ** (2 * s) <= gamma**2, UNIT, s >= 1), bellman["buffer"])
        adjoint = p.have(implies(s < 0, actions), bellman["adjoint"](s=-s), each.hypothesis(s=-s))
        with p.show(implies(s >= 3, actions)) as primary:
            gates = each.hypothesis(s=[bar(s - 1), bar(s - 2)])
            gates = p.have([between(low, V(ANY, bar(s - j)), high) for j in (1, 2)], gates)
            leak = p.have(between(low, gamma * p_ * V(ANY, bar(s - 2)), high - R(1, 2)), gates)
            bonus = p.have(gamma**2 * p_ * tau(s - 2) <= R(1, 2))
            p.qed(gates, leak, bonus, p.calculus(r(s) <= R(1, 2), UNIT, s >= 3), bellman["primary"])
        ends = averaged["above"](top=low), averaged["below"](top=high)
        p.qed(p.have(actions, buffer, adjoint, primary), ends)


@POLICY.lemma
def at_most_one() -> Stating:
    """With a small leak no value exceeds 1, and so a likely action has a small advantage."""
    pair = [is_key(s), is_action(s, a)]
    yield SMALL_LEAK
    yield "V", forall(s, is_key(s), V(ANY, s) <= 1)
    yield "Q", forall([s, a], *pair, Q(ANY, s, a) <= 1)
    yield "A", forall([s, a], *pair, abs(A(ANY, s, a)) <= 2 - 2 * pi(ANY, s, a))
    p = yield proof
    p.know(p.have([p_ <= R(1, 2), gamma**2 <= 1]))
    x, q = pi(ANY, s, a), Q(ANY, s, a)
    small = p.have(forall([s, a], pair, between(-1, q, 1)), bounded["Q"])
    each = p.have(forall([s, a], pair, between(-x, x * q, x)), small, policy["signs"])
    with p.show("A"):
        own = p.have([implies(a == b, x * q == pi(ANY, s, b) * Q(ANY, s, b)) for b in ACTIONS])
        rest = between(x - 1, V(ANY, s) - x * q, 1 - x)
        p.qed(p.have(rest, own, each(a=ACTIONS), value, policy["sums"]), small)
    p.qed(bounded)


@POLICY.narrowed(facts=[signs, policy["signs"]]).lemma
def visited() -> Stating:
    """No trajectory comes to a key state twice."""
    yield "positive", forall(s, is_key(s), d(ANY, s) > 0)
    yield "start", forall(s, is_key(s), d(ANY, s) >= (1 - gamma) / N)
    yield "once", forall(s, is_key(s), d(ANY, s) <= 1 - gamma)
    p = yield proof
    p.know(share := p.have(START > 0))
    least = hard(mdp.visitation_at_least)(pi=Pi(ANY), s=head(s)), heads["head"](c=s)
    p.know(p.have("positive", p.have("start", least, named["policy"], named["states"]), share))

    unit = (1 + m) * START
    passing = cases(between(3, s + 1, H), p_ * d(ANY, s + 1) * pi(ANY, s + 1, a2), 0)
    with p.show(forall(s, between(1, s, H), d(ANY, s) <= unit + d(ANY, bar(s)))) as own:
        inflow = gamma * (m * START + d(ANY, bar(s)) * pi(ANY, bar(s), a1))
        sent = p.have(pi(ANY, bar(s), a1) <= 1, policy["sums"](s=bar(s)))
        most = p.have(between(0, inflow, m * START + d(ANY, bar(s))), sent, share)
        p.qed(most, flow["primary"], flow["buffer"])
    cut = forall(s, s <= H, s >= 1, d(ANY, bar(s)) + passing <= (2 * (H - s) + 1) * unit)
    with p.induction(cut, flow["adjoint"], share, downward=True) as across:
        leak = cases(between(3, s, H), p_ * d(ANY, s) * pi(ANY, s, a2), 0)
        walk = cases(between(3, s, H), d(ANY, s) * pi(ANY, s, a1), 0)
        sent = p.have([walk >= 0, walk + leak <= d(ANY, s)], policy["sums"], policy["signs"](a=a0))
        enters = p.have(d(ANY, bar(s - 1)) <= unit + walk + passing, flow["adjoint"](s=s - 1))
        p.qed(across.hypothesis, enters, sent, own)
    room = p.have(2 * H * unit <= 1 - gamma, p["the partition (10) fits"])
    with p.show(forall(s, between(1, s, H), [d(ANY, x) <= 1 - gamma for x in (s, bar(s))])) as once:
        most = p.have(d(ANY, bar(s)) <= (2 * H - 1) * unit, across, share)
        p.qed(most, own, room, p.have(unit > 0, share))
    p.have("once", once(s=[s, -s]))


@POLICY.lemma
def advantages() -> Stating:
    """An advantage is the average lead over the other actions."""
    yield "two", forall(s, has_two_actions(s), A(ANY, s, a0) == x1 * (Q0 - Q1))
    yield "two", forall(s, has_two_actions(s), A(ANY, s, a1) == x0 * (Q1 - Q0))
    yield "a0", forall(s, is_primary(s), A(ANY, s, a0) == x1 * (Q0 - Q1) + x2 * (Q0 - Q2))
    yield "a1", forall(s, is_primary(s), A(ANY, s, a1) == x0 * (Q1 - Q0) + x2 * (Q1 - Q2))
    yield "a2", forall(s, is_primary(s), A(ANY, s, a2) == x0 * (Q2 - Q0) + x1 * (Q2 - Q1))
    p = yield proof
    p.qed(value, policy["sums"])


@POLICY.lemma
def gradients() -> Stating:
    """(9b) at a state with two actions, and that the gradients of a state add up to 0."""
    g0, g1, g2 = (gradient(ANY, s, action) for action in ACTIONS)
    w = d(ANY, s) / (1 - gamma)
    yield "two", forall(s, has_two_actions(s), [g1 == w * x0 * x1 * (Q1 - Q0), g0 == -g1])
    yield "sum", forall(s, is_primary(s), g0 + g1 + g2 == 0)
    p = yield proof
    p.have("two", advantages["two"], g0, g1)
    p.have("sum", value, policy["sums"], g0, g1, g2)


@POLICY.lemma
def gradient_sign() -> Stating:
    """A parameter moves the way of its advantage."""
    g, lead = gradient(ANY, s, a), A(ANY, s, a)
    alike = [implies(lead >= 0, g >= 0), implies(lead <= 0, g <= 0)]
    yield forall([s, a], is_key(s), is_action(s, a), alike)
    p = yield proof
    p.qed(gradient(ANY, s, a), policy["signs"], visited["positive"])

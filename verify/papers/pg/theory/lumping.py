"""Why one row can stand for all copies of a state: the general theory, read on the hard MDP.

Vectors and tables here have an entry for each of the |S| states, or for each of their actions.
"""

from verify.theories import mdp

from .partition import *

v, acts, logits = vector("v"), vector("pi"), vector("theta")
twin = head(part(y))
"""The first state of the row of y."""
IS_COPY = all_of(is_state(y), between(1, part(y), 2))
IS_BOOSTER = all_of(is_state(x), between(H + 1, part(x), 3 * H))

is_policy, values, visits = hard(mdp.is_policy), hard(mdp.V), hard(mdp.d)
softmax_of, ascent, optimum = hard(mdp.softmax), hard(mdp.softmax_pg), hard(mdp.V_star)


def worth(v: Vector, x: Term, a: Term) -> Formula:
    """What an action is worth, if the next state is worth v."""
    return hard(mdp.backup)(v)(pair(x, a))


def distance(logits: Vector) -> Formula:
    """‖V* − V‖∞ over all |S| states, for the softmax policy of these parameters."""
    return hard(mdp.norm(mdp.V_star - mdp.V(mdp.softmax(logits)), "inf"))


@define(r"#1 \text{ is the same on copies}", v, opaque=True)
def even(v: Vector) -> Proposition:
    """A vector has one value on each buffer."""
    return forall(y, IS_COPY, v(y) == v(twin))


@define(r"#1 \text{ treats copies alike}", acts, opaque=True)
def alike(table: Vector) -> Proposition:
    """A policy, or its parameters, are the same in all states of each buffer."""
    return forall(y, IS_COPY, [table(pair(y, a)) == table(pair(twin, a)) for a in (0, 1)])


def by_actions(x: Term, term: Callable[[Any], Formula]) -> Formula:
    """The sum of a term over the actions of a state, written out."""
    return term(a0) + cases(is_key(part(x)), term(a1), 0) + cases(is_primary(part(x)), term(a2), 0)


@PARTED.lemma
def few_actions() -> Stating:
    """A sum over the actions of a state has at most three terms."""
    yield total(a, 0, actions(x) - 1, f(a)) == by_actions(x, f)
    p = yield proof
    p.qed([total(a, 0, last, f(a)) for last in (-1, 0, 1, 2)])


numbered = hard.lemma["pairs"]
"""A pair's number tells its state and its action."""


_EXIST = mdp.value_exists, mdp.visitation_exists["exists"], mdp.optimum_exists
SOLVED = PARTED.narrowed(facts=[hard(fact) for fact in _EXIST])
A_POLICY = assume({"π is a policy": is_policy(acts)})


@SOLVED.lemma
def one_step_ahead() -> Stating:
    """An action's worth, from that of the rows."""
    row, likely = target(part(x), a), chance(part(x), a)
    yield assume(is_state(x), offers(x, a), part(x) <= H, implies(part(x) < 0, even(v)))
    ahead = likely * v(head(row)) + (1 - likely) * v(0)
    yield worth(v, x, a) == pay(part(x), a) + gamma * ahead
    p = yield proof
    with p.show(forall(y, is_state(y), part(y) == row, v(y) == v(head(row)))) as copies:
        p.qed(heads["alone"](x=y), row, even(v), implies(part(x) < 0, even(v)))
    own = pair(x, a)
    named = over_states(y, transition(state(own), action(own))(y) * v(y))
    same = p.termwise(named == over_states(y, transition(x, a)(y) * v(y)), numbered(s=x))
    p.qed(p.use(next_mean(f=v), copies), same, numbered(s=x), rewards()(own))


@SOLVED.lemma
def exits() -> Stating:
    """From a buffer, and from the absorbing state, every action ends in the absorbing state."""
    paid = worth(v, x, a) == pay(part(x), a) + gamma * v(0)
    yield forall([x, a], is_state(x), between(0, part(x), 2), offers(x, a), paid)
    p = yield proof
    with p.show(""):
        p.qed(p.use(one_step_ahead), target(part(x), a), heads["absorbing"])


_ABSORBING = heads["absorbing"], pay(part(0), a0)


def _same_worth(p: Derivation, v: Vector) -> Any:
    """Each action is worth the same at the copy y as at its twin."""
    p.know(p.have([is_state(twin), part(twin) == part(y)]))
    same = [worth(v, y, a) == worth(v, twin, a) for a in (a0, a1)]
    return p.have(same, exits(v=v, x=[y, twin], a=[a0, a1]))


def look_ahead(V: Callable[..., Formula], Q: Callable[..., Formula]) -> Stating:
    """One step through (15)–(19)."""
    primary = [
        Q(s, a0) == r(s) + gamma**2 * p_ * tau(s - 2),
        Q(s, a1) == gamma * V(bar(s - 1)),
        Q(s, a2) == r(s) + gamma * p_ * V(bar(s - 2)),
    ]
    adjoint = [Q(bar(s), a0) == gamma * tau(s), Q(bar(s), a1) == gamma * V(s)]
    buffer = [Q(s, a0) == -(gamma ** (2 * s)), Q(s, a1) == gamma ** (2 * s)]
    yield "primary", forall(s, between(3, s, H), primary)
    yield "adjoint", forall(s, between(1, s, H), adjoint)
    yield "buffer", forall(s, between(1, s, 2), buffer)
    yield "absorbing", V(0) == 0


@SOLVED.lemma
def rows_ahead() -> Stating:
    """The worth of each action of each row."""
    yield assume("lumped", even(v), v(0) == 0)
    yield from look_ahead(lambda s: v(head(s)), lambda s, a: worth(v, head(s), a))
    p = yield proof
    row, likely = target(s, a), chance(s, a)
    ahead = worth(v, head(s), a) == pay(s, a) + gamma * likely * v(head(row))
    with p.show(forall([s, a], is_key(s), is_action(s, a), ahead)) as each:
        p.know(p.have([is_state(head(s)), part(head(s)) == s]))
        p.qed(p.use(one_step_ahead(x=head(s)), p["lumped"]), p["lumped"])
    ended = p.have("absorbing", p["lumped"], heads["absorbing"])
    for label, key in ("primary", s), ("adjoint", bar(s)), ("buffer", s):
        with p.show(label) as block:
            for b, equation in zip(ACTIONS, block.goal.args):
                meanings = pay(key, b), target(key, b), chance(key, b)
                p.have(equation, each(s=key, a=b), ended, meanings)


taken = entries(a, acts(pair(x, a)))
"""The policy at the state x."""


@SOLVED.lemma
def averages() -> Stating:
    """A policy is a distribution over each state's actions, and V is its mean of Q."""
    earned = entries(a, taken(a) * worth(values(acts), x, a))
    yield A_POLICY
    yield "signs", forall([x, a], is_state(x), offers(x, a), taken(a) >= 0)
    yield "sums", forall(x, is_state(x), by_actions(x, taken) == 1)
    yield "value", forall(x, is_state(x), values(acts)(x) == by_actions(x, earned))
    p = yield proof
    p.have("signs", hard(mdp.policies_are_distributions)(i=pair(x, a), s=x), numbered(s=x))
    p.have("sums", hard(mdp.policies_are_distributions)(s=x), few_actions(f=taken))
    p.have("value", hard(mdp.own_means)["Q"](s=x), few_actions(f=earned))


@SOLVED.lemma
def values_lump() -> Stating:
    """If a policy treats copies alike they are worth the same. The absorbing state is worth 0."""
    own = values(acts)
    yield from (A_POLICY, assume({"π treats copies alike": alike(acts)}))
    yield [even(own), own(0) == 0]
    p = yield proof
    with p.show(even(own)):
        p.qed(_same_worth(p, own), averages["value"](x=[y, twin]), alike(acts))
    p.have(own(0) == 0, exits(v=own, x=0, a=a0), averages(x=0, a=[]), _ABSORBING)


@SOLVED.lemma
def optimum_lumps() -> Stating:
    """An optimal value is the largest of its Q-values, and so copies have the same."""
    x0, x1, x2 = (worth(optimum, x, a) for a in ACTIONS)
    most = maximum(x0, cases(is_key(part(x)), x1, x0), cases(is_primary(part(x)), x2, x0))
    yield "best", forall(x, is_state(x), optimum(x) == most)
    yield "lumped", [even(optimum), optimum(0) == 0]
    p = yield proof
    greedy = hard(mdp.best_action_is_best)(v=optimum, s=x, a=ACTIONS)
    best = p.have("best", greedy["bound"], greedy["attained"], hard(mdp.bellman_optimality)(s=x))
    with p.show(even(optimum)):
        p.qed(_same_worth(p, optimum), best(x=[y, twin]))
    p.have(optimum(0) == 0, exits(v=optimum, x=0, a=a0), best(x=0), _ABSORBING)


START = (1 - gamma) / N
"""A state's share of the visitation from the start."""


def moves(x: Term, y: Term, acts: Vector = acts) -> Formula:
    """The chance that a step of the policy leads from x to y."""
    return hard(mdp.moves)(acts, x, y)


@SOLVED.lemma
def entrances() -> Stating:
    """A step of a policy reaches a state other than 0 and the padding only through a target."""
    enters = entries(a, cases(part(y) == target(part(x), a), taken(a) * chance(part(x), a), 0))
    yield assume(is_state(x), is_state(y), part(y) != 0, part(y) != PADDING)
    yield moves(x, y) == by_actions(x, enters) / size(part(y))
    p = yield proof
    summed, each = moves(x, y).args[0].at(moves(x, y).args[1:]), total(a, 0, actions(x) - 1, enters)
    same = numbered(s=x), transition(state(pair(x, a)), action(pair(x, a)))(y), heads["absorbing"]
    terms = p.termwise(summed == each / size(part(y)), same, over=a)
    p.qed(terms, moves(x, y), few_actions(f=enters))


def inflow(v: Vector, y: Term, acts: Vector = acts) -> Formula:
    """How much of the mass v lies on the state y after one step."""
    return over_states(x, moves(x, y, acts) * v(x))


@SOLVED.lemma
def nothing_leads_to_boosters() -> Stating:
    """No mass comes to a booster."""
    yield forall(y, is_state(y), between(H + 1, part(y), 3 * H), inflow(v, y) == 0)
    p = yield proof
    with p.show(""), p.each_term(inflow(v, y) == 0):
        p.qed(p.have(moves(x, y) == 0, p.use(entrances), [target(part(x), a) for a in ACTIONS]))


def arrivals(s: Formula, sent: Callable[[Formula, Formula], Formula]) -> list[Formula]:
    """What the key row s gets by a₁ and by a₂, if each row has ``sent`` so much by each action."""
    walking = cases(s > 0, sent(bar(s), a1), cases(is_primary(1 - s), sent(1 - s, a1), 0))
    return [walking, cases(is_primary(2 - s), p_ * sent(2 - s, a2), 0)]


@SOLVED.lemma
def inflow_of_a_key_state() -> Stating:
    """A key state's copies share what comes from its boosters, by a₁ and by a₂."""
    walking, leaking = arrivals(s, lambda row, a: v(head(row)) * acts(pair(head(row), a)))
    yield from (A_POLICY, assume(is_state(y), is_key(s), part(y) == s))
    yield assume("boosters", forall(x, IS_BOOSTER, v(x) == z))
    yield inflow(v, y) * size(s) == m * z + walking + leaking
    p = yield proof
    own, walker = part(x), cases(s > 0, bar(s), 1 - s)
    shares = [(boosters(s), z), (walker, walking), (2 - s, leaking)]
    parts = [cases(own == c, share, 0) for c, share in shares]
    sums = [over_states(x, each) for each in parts]
    with p.each_term(inflow(v, y) * size(s) == sums[0] + sums[1] + sums[2]) as split:
        by_a1 = cases(all_of(own == walker, any_of(s > 0, is_primary(own))), taken(a1), 0)
        by_a2 = cases(all_of(own == 2 - s, is_primary(own)), p_ * taken(a2), 0)
        ways, reach = [cases(own == boosters(s), 1, 0), by_a1, by_a2], moves(x, y) * size(s)
        routes = [f(own, a) for f in (target, chance) for a in ACTIONS]
        moved = p.have(reach == sum(ways), p.use(entrances), routes, averages["sums"])
        known = heads["alone"], p["boosters"]
        sent = [p.have(way * v(x) == each, known) for way, each in zip(ways, parts)]
        p.qed(sent, p.have(reach * v(x) == sum(way * v(x) for way in ways), moved))
    for summed, amount, (c, share) in zip(sums, [m * z, walking, leaking], shares):
        p.know(p.have(summed == amount, p.use(sum_over_a_part(c=c, z=share)), size(c)))
    p.qed(split)


@SOLVED.lemma
def visitation_balances() -> Stating:
    """The flow equation, at any state and at a key state. A booster has its share of the start."""
    own = visits(acts)
    walking, leaking = arrivals(s, lambda row, a: own(head(row)) * acts(pair(head(row), a)))
    come = START + gamma * (m * START + walking + leaking) / size(s)
    yield A_POLICY
    yield "any", forall(y, is_state(y), own(y) == START + gamma * inflow(own, y))
    yield "key", forall([y, s], is_state(y), is_key(s), part(y) == s, own(y) == come)
    p = yield proof
    balance, unfed = p.have("any", hard(mdp.flow)(s=y)), nothing_leads_to_boosters(v=own, y=x)
    boosting = p.have(forall(x, IS_BOOSTER, own(x) == START), balance(y=x), unfed)
    with p.show("key"):
        p.qed(p.use(inflow_of_a_key_state(v=own, z=START), boosting), balance)


_SOFTMAX = mdp.softmax_is["exists"], mdp.softmax_is_policy, mdp.gradient_exists
STEPPING = SOLVED.narrowed(facts=[hard(fact) for fact in _SOFTMAX])


@STEPPING.lemma
def softmax_written_out() -> Stating:
    """The softmax policy (7). If parameters treat copies alike, it does."""
    weight, acting = entries(a, exp(logits(pair(x, a)))), softmax_of(logits)
    share = acting(pair(x, a)) == weight(a) / by_actions(x, weight)
    yield "share", forall([x, a], is_state(x), offers(x, a), share)
    yield "alike", implies(alike(logits), alike(acting))
    p = yield proof
    written = hard(mdp.partition)(logits, x), few_actions(f=weight)
    shares = p.have("share", written, hard(mdp.softmax_is)["share"](s=x))
    with p.show("alike"):
        p.qed(alike(logits), shares(x=[y, twin], a=[a0, a1]))


@STEPPING.lemma
def ascent_step() -> Stating:
    """The update (9a), with the gradient (9b)."""
    now, own = ascent(logits, eta, t), pair(x, a)
    acting = softmax_of(now)
    lead = worth(values(acting), x, a) - values(acting)(x)
    slope = visits(acting)(x) * acting(own) * lead / (1 - gamma)
    later, steepest = ascent(logits, eta, t + 1)(own), hard(mdp.gradient)(now)(own)
    yield forall([t, x, a], t >= 0, is_state(x), offers(x, a), later == now(own) + eta * slope)
    p = yield proof
    with p.show(""):
        formula = p.have(
            steepest == slope, hard(mdp.policy_gradient)(theta=now, s=x), numbered(s=x)
        )
        p.qed(formula, p.have(later == now(own) + eta * steepest, later, now))


@STEPPING.lemma
def copies_stay_alike() -> Stating:
    """(21): softmax PG never tells two copies of a state apart."""
    now = ascent(logits, eta, t)
    yield assume(alike(logits))
    yield forall(t, alike(now))
    p = yield proof
    begun = p.have(forall(t, t <= 0, alike(now)), now, alike(logits))
    with p.induction(forall(t, t >= 0, alike(now)), begun) as each:
        acting = softmax_of(now)
        fair = p.have(alike(acting), softmax_written_out["alike"](theta=now), each.hypothesis)
        lumped = p.use(values_lump(pi=acting), fair), even(values(acting))
        same = _same_worth(p, values(acting))
        flows = visitation_balances["key"](pi=acting, y=[y, twin], s=part(y))
        both = p.have([f(acting)(y) == f(acting)(twin) for f in (values, visits)], lumped, flows)
        tables = [f(pair(y, b)) == f(pair(twin, b)) for f in (now, acting) for b in (a0, a1)]
        kept = p.have(tables, alike(now), alike(acting), each.hypothesis, fair)
        p.qed(ascent_step(x=[y, twin], a=[a0, a1]), same, both, kept)
    p.qed(each, begun)

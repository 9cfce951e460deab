"""All that the results use of the model: the equations of the hard MDP, softmax, and the update.

Each is proved from the definitions, and tested on the solvers. They speak of the discrete iterates,
and never of the flow.
"""

from fractions import Fraction
from functools import partial

from ..instances import written
from ..instances.generators import hard_mdps, leaning, with_policy
from ..instances.steps import STARTS, UNEVEN
from .constants import *
from .readings import ALIKE


@POLICY.narrowed(facts=STEPPING.inherited("facts")).lemma
def named() -> Stating:
    """What the letters stand for. The policy treats copies alike, if it is an iterate too."""
    yield "policy", FAIR
    yield from LETTERS.items()
    p = yield proof
    with p.show(implies(ASCENDING, FAIR)) as iterate:
        kept = p.use(copies_stay_alike(theta=theta_0), ASCENDING)
        fair = softmax_written_out["alike"], hard(mdp.softmax_is_policy)
        p.qed(kept, [each(theta=Theta(t)) for each in fair], ASCENDING)
    p.know(p.have("policy", iterate, ANY_POLICY, EVALUATING))
    p.qed(EVALUATING)


@ASCENT.narrowed(facts=STEPPING.inherited("facts")).lemma
def ascending() -> Stating:
    """What π and θ stand for in softmax PG."""
    yield from ITERATES.items()
    p = yield proof
    p.qed(ASCENDING)


NAMED = POLICY.narrowed(facts=[SOLVED.inherited("facts"), named["policy"]])
"""Any policy, for a proof that reads the letters as vectors over all states."""
EVALUATED = NAMED.narrowed(
    given=with_policy(hard_mdps(depths=(2, 4), c_p=None, sizes=(1, 2, 3)) | hard_mdps()),
    edges=[{"M": UNEVEN, "pi": leaning(UNEVEN, "1/5")}],
    bind=written.one_policy,
    method=written.METHOD,
    cost=8,
)


@EVALUATED.theorem("pg.model.policy", title="A policy is a distribution over actions")
def policy() -> Stating:
    x0, x1, x2 = (pi(ANY, s, action) for action in (a0, a1, a2))
    yield "signs", forall([s, a], is_key(s), is_action(s, a), pi(ANY, s, a) >= 0)
    yield "sums", forall(s, is_primary(s), x0 + x1 + x2 == 1)
    yield "sums", forall(s, has_two_actions(s), x0 + x1 == 1)
    p = yield proof
    here = averages(pi=Pi(ANY), x=head(s))
    p.have("signs", here["signs"], named["actions"])
    p.have("sums", here["sums"], named["actions"](a=ACTIONS))


@EVALUATED.theorem("pg.model.value", title="A value is the average of the Q-values")
def value() -> Stating:
    x0, x1, x2 = (pi(ANY, s, action) * Q(ANY, s, action) for action in (a0, a1, a2))
    yield forall(s, is_primary(s), V(ANY, s) == x0 + x1 + x2)
    yield forall(s, has_two_actions(s), V(ANY, s) == x0 + x1)
    p = yield proof
    p.qed(averages["value"](pi=Pi(ANY), x=head(s)), named["states"], named["actions"](a=ACTIONS))


def _by_rows(p: Derivation, v: Vector, lumped: Any, states: Any, actions: Any) -> None:
    """The equations of ``look_ahead``, in the paper's names for the entries of v."""
    solved = p.use(rows_ahead(v=v), lumped)
    ahead = states(s=[s, bar(s - 1), bar(s - 2)])
    for label, row in ("primary", s), ("adjoint", bar(s)), ("buffer", s):
        p.have(label, solved, ahead, actions(s=row, a=ACTIONS))
    p.have("absorbing", lumped, states(s=0), heads["absorbing"])


@EVALUATED.theorem("pg.model.bellman", title="The Bellman equations", reading=ALIKE)
def bellman() -> Stating:
    """A Q-value is the reward, and γ times the next value. The absorbing state is worth 0."""
    yield from look_ahead(partial(V, ANY), partial(Q, ANY))
    p = yield proof
    _by_rows(p, values(Pi(ANY)), p.use(values_lump(pi=Pi(ANY))), named["states"], named["actions"])


@EVALUATED.theorem(
    "pg.model.optimality", title="The Bellman optimality equations", bind=written.optimum
)
def optimality() -> Stating:
    """The optimal values meet the Bellman equations, and each is its largest Q-value."""
    yield from look_ahead(V_star, Q_star)
    x0, x1, x2 = (Q_star(s, action) for action in (a0, a1, a2))
    yield "best", forall(s, is_primary(s), V_star(s) == maximum(x0, x1, x2))
    yield "best", forall(s, has_two_actions(s), V_star(s) == maximum(x0, x1))
    p = yield proof
    names = named["optimal values"], named["optimal Q-values"]
    _by_rows(p, optimum, p.use(optimum_lumps["lumped"]), *names)
    p.have("best", optimum_lumps["best"](x=head(s)), names[0], names[1](a=ACTIONS))


@EVALUATED.theorem("pg.model.flow", title="The flow equations", reading=ALIKE)
def flow() -> Stating:
    """A state's visitation is its share of the start, and γ times what flows into it. A booster
    has no more than its share of the start."""
    inflow = gamma * (m * START + d(ANY, bar(s)) * pi(ANY, bar(s), a1))
    walking = cases(between(3, s + 1, H), d(ANY, s + 1) * pi(ANY, s + 1, a1), 0)
    leaking = cases(s + 2 <= H, p_ * d(ANY, s + 2) * pi(ANY, s + 2, a2), 0)
    copies, fed = cases(s == 1, n1, n2), gamma * (m * START + walking + leaking)
    yield "primary", forall(s, between(3, s, H), d(ANY, s) == START + inflow)
    yield "buffer", forall(s, between(1, s, 2), d(ANY, s) == START + inflow / copies)
    yield "adjoint", forall(s, between(1, s, H), d(ANY, bar(s)) == START + fed)
    p = yield proof
    for label, row in ("primary", s), ("buffer", s), ("adjoint", bar(s)):
        p.have(label, row_balances(s=row), size(row))


@NAMED.lemma
def row_balances() -> Stating:
    """The flow equation of any key row."""
    walking, leaking = arrivals(s, lambda row, a: d(ANY, row) * pi(ANY, row, a))
    come = START + gamma * (m * START + walking + leaking) / size(s)
    yield forall(s, is_key(s), d(ANY, s) == come)
    p = yield proof
    rows = [s, bar(s), 1 - s, 2 - s]
    names = named["states"](s=rows), named["actions"](s=rows[1:], a=[a1, a2])
    p.qed(visitation_balances["key"](pi=Pi(ANY), y=head(s)), names)


STEPPED = ASCENT.narrowed(
    facts=PARTED.facts,
    given=STARTS,
    edges=[{"M": UNEVEN, "theta": leaning(UNEVEN, "1/5"), "eta": Fraction(3)}],
    bind=written.iterates,
    method=written.METHOD,
    cost=20,
)


@ASCENT.lemma
def normaliser() -> Stating:
    """The denominator of the softmax is positive."""
    yield forall([t, s], Z(t, s) > 0)
    p = yield proof
    p.qed(Z(t, s))


@STEPPED.theorem("pg.model.softmax", title="The softmax policy (7)")
def softmax() -> Stating:
    weight = exp(theta(t, s, a)) / Z(t, s)
    yield forall([t, s, a], is_key(s), is_action(s, a), pi(t, s, a) == weight)
    p = yield proof
    p.defined(normaliser)
    share = softmax_written_out["share"](theta=Theta(t), x=head(s))
    p.qed(share, Z(t, s), named["actions"], ascending(a=[a, *ACTIONS]))


@STEPPED.theorem("pg.model.update", title="The update (9a), (9b)")
def update() -> Stating:
    moved = theta(t + 1, s, a) == theta(t, s, a) + eta * gradient(t, s, a)
    yield forall([t, s, a], t >= 0, is_key(s), is_action(s, a), moved)
    p = yield proof
    meant = meanings(lambda t: softmax_of(Theta(t)))
    read = [f(t, s) == meant[f](t, s) for f in (V, d)]
    read += [f(t, s, a) == meant[f](t, s, a) for f in (Q, pi)]
    with p.show(""):
        climbed = ascent_step(theta=theta_0, x=head(s)), ascending["parameters"](t=[t, t + 1])
        names = named["states"], named["actions"], ascending["policies"]
        p.qed(p.have(read, names), climbed, gradient(t, s, a))


@RUN.theorem(
    "pg.model.start",
    title="The run starts from the uniform policy",
    given=STARTS.map(lambda x: {"M": x["M"], "eta": x["eta"]}),
    bind=written.iterates,
    cost=20,
)
def start() -> Stating:
    yield forall([s, a], is_key(s), is_action(s, a), theta(0, s, a) == 0)
    p = yield proof
    own = pair(head(s), a)
    p.qed(ascending["parameters"](t=0), Theta(0)(own), p.meaning(FROM_ZERO)(i=own))

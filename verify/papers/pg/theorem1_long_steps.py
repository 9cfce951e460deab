"""Theorem 1 for every step size, on an MDP that depends on it.

Padding divides every visitation by one factor, and changes nothing else. So a long step on a padded
MDP does what a short one does without the padding, where Theorem 1 is proved.
"""

from verify.papers.pg.theory import *

from . import theorem1_lower_bound as short
from .instances.construction import PADDED, on_the_flow
from .lemma01_optimal_values import lemma1
from .theorem1_lower_bound import LAGGING, LEAST, admissible, last_state_lags, stays_far, steps
from .theory.names import STEPPING, gap


def _padding(gamma: Any, eta: Any) -> Any:
    return floor(5 * eta / (1 - gamma) ** 2) + 1


factor = define("k", opaque=True)(lambda: _padding(gamma, eta))()
n: Any = define("n", opaque=True)(lambda: floor(N / factor))()
LARGER = assume(short.GAMMA | {"η > 0": 0 < eta, "|S| ≥ c_3 k²/(1−γ)⁶": N >= factor**2 * LEAST})
IN_RANGE = Setting("γ, η and |S| in range", hypotheses=[LARGER])
SMALLER = short.sizes_for(n)
WITH_PADDING = Setting("the padded MDP", None, CONSTANTS, NOTATION, IN_RANGE).narrowed(
    assume("the sizes", [x == size for x, size in SMALLER.items()])
)


@WITH_PADDING.interpretation(IN_RANGE, SMALLER)
def padded(p: Derivation) -> None:
    p.know(enough_states["k"])


@short.run_on(padded).theorem(
    "pg.theorem1.long_steps",
    title="The lower bound for every step size, on an MDP that is padded to suit it",
    reading="This form is ours. The bound (1) and its constants are those of Theorem 1. For"
    " η < (1−γ)²/5 the factor k is 1, and it is that theorem.",
    given=PADDED,
    bind=on_the_flow(padded(gap), _padding),
)
def long_steps(ratio: Real | int = 1) -> Stating:
    r"""The MDP $\mathcal M$ is that of Theorem 1 for $n$ states, padded to $|\mathcal S|$."""
    yield LARGER
    yield from short.is_slow(padded, ratio)
    p = yield proof
    fits = p.use(padded(shrunk(admissible["the MDP"])), enough_states["n"])
    p.know(enough_states["k"], p.have(padded(WELL_FORMED), fits, enough_states["n"]))
    p.know(p.use(padded(stays_far)(x=steps()), padded(still_lags)))
    p.qed()


@IN_RANGE.lemma
def enough_states() -> Stating:
    """With n states and the step ηn/|S|, the hypotheses of Theorem 1 are met."""
    yield "n", [n >= LEAST, between(1, n, N), 0 < eta * n / N, eta * n / N < longest_step(gamma)]
    yield "k", factor >= 1
    yield "root", 10**34 * N ** R(1, 3) <= 2 * (1 - gamma) ** 4 * n
    p = yield proof
    p.know(p.have([LEAST >= 1, factor >= 1, eta < factor * longest_step(gamma)], factor))
    large = N >= factor**2 * LEAST
    near = p.have([n >= LEAST, n * factor <= N, N <= 2 * n * factor], large, n)
    root = (1 - gamma) ** 4 * N >= 10**34 * factor * N ** R(1, 3)
    p.have("n", near)
    p.have("root", p.calculus(root, UNIT, factor >= 1, large), near)


@short.SIZED.interpretation(WITH_PADDING, {N: n, eta: eta * n / N})
def shrunk(p: Derivation) -> None:
    p.know(enough_states["k"])
    p.qed(enough_states["n"])


def _both(fact: Any) -> list[Any]:
    """A fact about the run, with the padding and without."""
    return [the_run(fact), shrunk(the_run(fact))]


def _same(term: Formula) -> Proposition:
    return the_run(term) == shrunk(the_run(term))


def _alike(term: Callable[..., Formula]) -> Proposition:
    return every_action(lambda a: _same(term(t, s, a)))


@WITH_PADDING.narrowed(HARD_MDP, facts=[enough_states]).lemma
def still_lags() -> Stating:
    """The two runs agree, so the last state of the padded MDP lags as long as (1) says."""
    yield forall(t, t >= 0, t < steps(), the_run(LAGGING))
    p = yield proof
    p.know(p.use(shrunk(admissible["the MDP"])))
    p.defined([[fact, shrunk(fact)] for fact in STEPPING.inherited("facts")])
    parameters = forall(s, is_key(s), _alike(theta))
    moves = forall(s, is_key(s), _alike(lambda t, s, a: eta * gradient(t, s, a)))
    with p.show(forall(t, parameters, [_same(V(t, H)), moves])) as same:
        weights = _both(softmax(a=ACTIONS)), _both(Z(t, s)), same.supposed
        policies = p.have(forall(s, is_key(s), _alike(pi)), weights)
        with p.strong_induction(forall(s, is_key(s), [_same(V(t, s)), _alike(Q)]), RANK) as values:
            ahead = _both(bellman), _both(bellman["adjoint"](s=-s)), values.hypothesis(s=SUCCESSORS)
            p.qed(p.have(_alike(Q), ahead), _both(value), policies)
        gate, own = (_same(eta * d(t, row)) for row in (bar(s), s))
        with p.strong_induction(forall(s, between(1, s, H), [gate, own]), H - s) as visits:
            above = visits.hypothesis(s=[s + 1, s + 2]), policies(s=[s + 1, s + 2])
            first = p.have(gate, above, _both(flow["adjoint"]))
            p.qed(first, policies(s=bar(s)), _both(flow["primary"]), _both(flow["buffer"]))
        weight = p.have(forall(s, is_key(s), _same(eta * d(t, s))), visits(s=[s, -s]))
        p.have(moves, weight, values, policies, [_both(gradient(t, s, x)) for x in ACTIONS])
        p.have(_same(V(t, H)), values(s=H))
    with p.induction(forall(t, t >= 0, parameters), _both(start(a=ACTIONS))) as kept:
        p.qed(kept.hypothesis, same, _both(update(a=ACTIONS)))
    lags = p.use(shrunk(the_run(last_state_lags))(x=N), enough_states)
    deep = p.have(gamma ** (2 * H) >= R(2, 3), shrunk(admissible), shrunk(the_run(within_28)))
    with p.show(""):
        last = p.have(_same(V(t, H)), p.have(parameters, kept), same)
        p.qed(lags, last, p.have(_same(V_star(H)), deep, _both(lemma1["(22a)"](s=H))))

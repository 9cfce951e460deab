"""The proof of Lemma 10 as repaired, on its event."""

from verify.arithmetic import R, sqrt
from verify.logic import Derivation, Stating, assume, between, cases, forall, lemma, proof, real
from verify.logic.library.sums import at_least_a_term, single_term
from verify.papers.reps.duality.statement import candidates
from verify.papers.reps.lemma05_dual_bound.statement import D
from verify.papers.reps.lemma10_simple_schedule.event import (
    C,
    early,
    errors,
    later,
    lemma10_on_event,
    schedule,
    xi,
)
from verify.papers.reps.lemma19_sgd_rate import box, sums
from verify.papers.reps.lemma19_sgd_rate.descent import rate
from verify.papers.reps.model import axioms, facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.facts import PAIRS, STATES
from verify.papers.reps.model.sgd import (
    B_hat,
    L,
    T,
    bias,
    delta,
    estimate,
    expected,
    masses,
    noise,
    pair,
    point,
    run,
    successor,
    t,
    tau,
)
from verify.papers.reps.model.symbols import (
    S,
    beta,
    candidate,
    eta,
    gamma,
    i,
    is_pair,
    l1,
    mu,
    over_pairs,
    over_states,
    residual,
    s,
    state,
)

x, y, z = map(real, "xyz")


@proof(errors)
def _(p: Derivation) -> None:
    p.know(mdp)
    exact, plugged = candidate(point(T)), masses(T)
    unit = p.use(candidates(v=point(T)))
    close = [abs(plugged(i) - exact(i)) <= xi * exact(i), between(0, plugged(i), 2 * exact(i))]
    with p.show(forall(i, is_pair(i), close)) as each:
        p.qed(p["Corollary 5's event"], p["Assumption 2"], unit)
    apart = over_pairs(abs(plugged(i) - exact(i)))
    near = p.have(
        between(0, apart, xi),
        p.termwise(apart <= xi * over_pairs(exact), each),
        p.termwise(apart >= 0),
        unit,
    )
    mean, slope = p.use(run["mean"])(t=T), p.use(axioms.dual["gradient"](v=point(T)))
    moved = over_states(abs(residual(plugged, s) - residual(exact, s)))
    same = p.termwise(l1(bias(T)) == moved, mean, slope, p.use(run["bias"])(t=T))
    p.have("bias", same, facts.stretch(lam=plugged, w=exact), near)

    twice = p.termwise(over_pairs(plugged) <= 2 * over_pairs(exact), each)
    flow = p.termwise(l1(expected(T)) == over_states(abs(residual(plugged, s))), mean)
    total = p.use(box.total_flow(lam=plugged), each)
    centre = p.have(l1(expected(T)) <= 3 + gamma, flow, total, twice, unit)
    weight, sample = (
        B_hat(T)(pair(T)),
        p.have([is_pair(pair(T)), between(0, successor(T), S - 1)], p.use(run["sample"])(t=T)),
    )
    share = p.use(at_least_a_term(f=exact, k=pair(T), **PAIRS), sample, unit)
    light = p.have(
        between(0, weight, 2 / beta),
        each(i=pair(T)),
        p["Assumption 2"](i=pair(T)),
        share,
        sample,
        unit,
    )
    ends = successor(T), state(pair(T))
    into, out = (over_states(cases(s == end, weight, 0)) for end in ends)
    parts = (1 - gamma) * over_states(mu) + gamma * into + out
    spread = p.termwise(l1(estimate(T)) <= parts, p.use(run["estimate"])(t=T), light)
    singles = single_term(f=lambda s: weight, k=ends, **STATES)
    one = p.have(l1(estimate(T)) <= 1 - gamma + 4 / beta, spread, singles, sample, light)
    triangle = p.termwise(
        l1(noise(T)) <= l1(estimate(T)) + l1(expected(T)), p.use(run["noise"])(t=T)
    )
    p.have("noise", triangle, one, centre, p.use(facts.small_beta))


@lemma
def _total() -> Stating:
    """Here x is |S|, y is ηD, z is √L, and w is 1/β."""
    w = real("w")
    yield assume(x >= 1, y >= 4, z >= 0, w <= y / 4)
    yield 68 * x * y + 26 * y + R("35.2") * z * w + 4 <= 72 * x * y * (5 + 4 * z)


@proof(_total)
def _(p: Derivation) -> None:
    larger = p.have(y <= x * y, p.hypotheses)
    noisy = p.have([z * real("w") <= z * x * y, z * x * y >= 0], larger, p.hypotheses)
    p.qed(larger, noisy, p.hypotheses)


@proof(lemma10_on_event)
def _(p: Derivation) -> None:
    p.know(mdp, p.have(D >= 1, p.use(box.wide)), p.have(sqrt(T) >= 1))
    logs, root, size = p.use(sums.logarithms), sqrt(L(T, delta)), eta * D
    small = p.have(beta <= 1, p.use(facts.small_beta))
    large = p.have([eta >= 4, 1 / beta <= eta / 4], small, p["η ≥ 4/β"])
    wide = p.have([size >= eta, size >= 4, C > 0], large)
    p.know(p.have(root >= 1, logs), wide)
    square = p.have(1 / beta**2 <= size**2 / 16, large, wide)
    fits = p.have(88 + 320 / beta**2 <= size * (26 * size), square, wide)
    sizes = p.have(forall(t, t >= 1, tau(t) == D / (2 * size * sqrt(t))), p.use(schedule))
    soon = p.have(forall(t, t >= 1, t <= early, 2 * C / sqrt(t) >= 2))
    bounds = l1(noise(t)) <= 8 / beta, l1(bias(t)) <= 4, l1(bias(t)) <= 2 * C / sqrt(t)
    with p.show(forall(t, t >= 1, t > early, bounds)) as late:
        below = p.have(C / sqrt(t) <= 1)
        p.qed(p.use(errors(T=t, xi=C / sqrt(t)), below, p["Corollary 5's event"]), below)
    summed = p.use(
        rate(C=size, K=26 * size, k=2 * C, early=early, Y=later), fits, sizes, soon, late
    )
    terms = 4 * S * size + 26 * size + 8 * C + R("35.2") * root / beta + 4
    bound = 72 * S * size * (5 + 4 * root)
    within = p.have(terms <= bound, p.use(_total(x=S, y=size, z=root, w=1 / beta), large, wide))
    p.defined(logs)
    p.qed(summed, p.use(sums.scaled(a=D / sqrt(T), x=terms, y=bound), within))

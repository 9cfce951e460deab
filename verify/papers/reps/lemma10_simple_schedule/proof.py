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
from verify.papers.reps.lemma10_simple_schedule.steps import c_prime_repaired
from verify.papers.reps.lemma19_sgd_rate import box, sums
from verify.papers.reps.lemma19_sgd_rate.descent import rate
from verify.papers.reps.lemma19_sgd_rate.event import c_prime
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
    """Here x is |S|, y is ηD, and z is σC."""
    yield assume(x >= 1, y >= 4, z >= 0, z**2 == (1 + x / 8) * (8 * x * y) ** 2)
    yield (4 * x + 1) * 8 * x * y + 8 * z + 4 <= 110 * x**2 * y


@proof(_total)
def _(p: Derivation) -> None:
    sigma = p.have(1 + x / 8 <= (R("1.07") * x) ** 2)
    square = p.use(sums.scaled(a=(8 * x * y) ** 2, x=1 + x / 8, y=(R("1.07") * x) ** 2), sigma)
    root = p.have(z <= R("8.56") * x**2 * y, square, p.hypotheses)
    p.qed(root, p.have([x * y <= x**2 * y, 4 <= x**2 * y]))


@proof(lemma10_on_event)
def _(p: Derivation) -> None:
    p.know(mdp, p.have(D >= 1, p.use(box.wide)), p.have(sqrt(T) >= 1))
    logs, root, k = p.use(sums.logarithms), sqrt(L(T, delta)), 2 * sqrt(early)
    small = p.have(beta <= 1, p.use(facts.small_beta))
    large = p.have([eta >= 4, 1 / beta <= eta / 4], small, p["η ≥ 4/β"])
    p.know(p.have(early > 0, early), p.have(root >= 1, logs))
    fits = p.have(c_prime <= C**2, c_prime, p.use(c_prime_repaired(S=S, D=D), small))
    sizes = p.have(forall(t, t >= 1, tau(t) == D / (2 * C * sqrt(t))), p.use(schedule))
    soon = p.have(forall(t, t >= 1, t <= early, k / sqrt(t) >= 2))
    bounds = l1(noise(t)) <= 8 / beta, l1(bias(t)) <= 4, l1(bias(t)) <= k / sqrt(t)
    with p.show(forall(t, t >= 1, t > early, bounds)) as late:
        below = p.have(sqrt(early) / sqrt(t) <= 1)
        found = p.use(errors(T=t, xi=sqrt(early) / sqrt(t)), below, p["Corollary 5's event"])
        p.qed(found, below)
    summed = p.use(rate(C=C, k=k, early=early, Y=later), fits, sizes, soon, late)
    size = S**2 * eta * D
    steady = p.use(_total(x=S, y=eta * D, z=sqrt(early)), early, large)
    least = p.have([eta <= size, size >= 0])
    scale = p.have(1 / beta <= size / 4, large, least)
    noisy = p.use(sums.scaled(a=root, x=1 / beta, y=size / 4), scale)
    terms = (4 * S + 1) * C + 4 * k + R("35.2") * root / beta + 4
    within = p.use(
        _joined(x=size, y=root, z=terms),
        p.have(terms <= 110 * size + R("8.8") * root * size, steady, noisy),
        least,
    )
    p.defined(logs)
    p.qed(summed, p.use(sums.scaled(a=D / sqrt(T), x=terms, y=72 * size * (5 + 4 * root)), within))


@lemma
def _joined() -> Stating:
    yield assume(x >= 0, y >= 0, z <= 110 * x + R("8.8") * y * x)
    yield z <= 72 * x * (5 + 4 * y)


@proof(_joined)
def _(p: Derivation) -> None:
    p.qed(p.hypotheses)

"""The deterministic part of Lemma 15."""

from typing import Any

from verify.arithmetic import R, log, maximum, sqrt
from verify.claims.theorems import theorem
from verify.logic import (
    Derivation,
    Stating,
    assume,
    define,
    forall,
    implies,
    lemma,
    proof,
    real,
)
from verify.papers.reps.batches import (
    BATCH,
    RANGES,
    W_hat,
    by_time,
    confidence,
    count,
    counts,
    delta,
    ell,
    from_one,
    line,
    logarithms,
    next_variance,
    stitched,
    t,
    union_bound,
    values_event,
)
from verify.papers.reps.concentration import lnln
from verify.papers.reps.instances.batches import batches
from verify.papers.reps.lemma14_counts.on_event import in_band, two_per_pair
from verify.papers.reps.lemma15_next_value.steps import increments
from verify.papers.reps.model import axioms
from verify.papers.reps.model.facts import mean_ahead, sup_bounds
from verify.papers.reps.model.hypotheses import A2
from verify.papers.reps.model.settings import ANY_MDP
from verify.papers.reps.model.symbols import (
    S,
    actions,
    ahead,
    beta,
    i,
    is_pair,
    over_pairs,
    over_states,
    q,
    s,
    sup,
    v,
)

x, y, z, n, size = map(real, ("x", "y", "z", "n", "size"))


def late() -> Any:
    return lnln(2 * t) + confidence(delta) <= t * beta / 6


@define("x_t")
def x_t() -> Any:
    return (lnln(2 * t) + log(R("10.4") / delta)) / (t * beta)


def chances() -> Any:
    return over_pairs(delta + 2 * (delta / 2)) <= 2 * S * actions * delta


ON_EVENT: dict[str, Any] = {
    "lead": BATCH
    + r""" For each pair, Ville's inequality gives the line at a cost of $\delta$. Lemma 13, with
    the boundary $\mathcal B$, gives each sign of the sum at a cost of $\delta/2$.""",
    "setting": ANY_MDP,
    "given": batches(late),
    "cost": 8,
}


@theorem(
    "reps.lemma15.on_event",
    step_of="reps.lemma15",
    title="On the event, the sample mean of the next value is near its expectation",
    **ON_EVENT,
)
def next_value() -> Stating:
    yield from (A2, RANGES, assume("(late)", late()), *values_event(delta))
    bound = 8 * sup(v) * (sqrt(x_t()) + x_t())
    yield "bound", forall(i, is_pair(i), abs(ahead(v, i) - W_hat(i)) <= bound)
    yield "seen", forall(i, is_pair(i), count(i) > 0)
    yield "chances", chances()


@theorem(
    "reps.lemma15.band",
    step_of="reps.lemma15",
    title="Between two lines, the counts are in their band from the earlier time on",
    **ON_EVENT | {"lead": BATCH + r" By Ville's inequality each line costs $\delta$."},
)
def between_lines() -> Stating:
    yield from (A2, RANGES, assume("(late)", late()))
    lines = [line(rate, count(i), t * q(i), delta) for rate in (R(1, 4), R(7, 4))]
    yield assume("(lines)", forall(i, is_pair(i), lines))
    yield "bound", forall(i, is_pair(i), in_band(count(i)))
    yield "chances", two_per_pair()


@lemma
def inside_lines() -> Stating:
    yield from (RANGES, assume(lnln(2 * t) + confidence(delta) <= x / 6))
    yield implies(line(R(1, 4), n, x, delta), n >= x / 4)
    yield implies(line(R(7, 4), n, x, delta), n <= 7 * x / 4)


@proof(inside_lines)
def _(p: Derivation) -> None:
    odds = p.calculus(log(1 / delta) <= confidence(delta) - 1, delta > 0)
    rates = p.calculus([log(R(1, 4)) >= R("-1.4"), log(R(1, 4)) <= -1, log(R(7, 4)) >= R("0.55")])
    p.qed(p.have([x > 0, log(1 / delta) <= x / 6], odds, logarithms, p.hypotheses), rates)


@proof(between_lines)
def _(p: Derivation) -> None:
    with p.show("bound"):
        inside = p.use(inside_lines(x=t * q(i), n=count(i)), p["(late)"], p["Assumption 2"])
        p.qed(inside, p["(lines)"])
    p.have("chances", union_bound(c=2 * delta))


@lemma
def halved() -> Stating:
    yield assume(delta > 0)
    yield confidence(delta / 2) == log(R("10.4") / delta)
    yield log(R("10.4") / delta) <= confidence(delta) + log(2)
    yield log(R("10.4") / delta) >= confidence(delta) + R(1, 2)


@proof(halved)
def _(p: Derivation) -> None:
    p.calculus(p.statement.conclusions[""], delta > 0)


@lemma
def quotient() -> Stating:
    """y is the sum, n the count, and z is x_t."""
    yield assume(x > 0, n >= x / 4, z >= 0, size >= 0)
    yield assume(abs(y) <= size * x * (R("1.72") * sqrt(z) + R("1.15") * z))
    yield abs(y / n) <= 8 * size * (sqrt(z) + z)


@proof(quotient)
def _(p: Derivation) -> None:
    root = p.have(size * (sqrt(z) + z) >= 0)
    less = p.have(abs(y) <= 2 * x * (size * (sqrt(z) + z)), p.hypotheses)
    p.qed(root, less, p.hypotheses)
    p.defined(p.hypotheses)


@proof(next_value)
def _(p: Derivation) -> None:
    L, z, norm = lnln(2 * t) + log(R("10.4") / delta), x_t(), sup(v)
    p.know(p["Assumption 2"], sup_bounds["sign"])
    level = p.have([L > 0, ell(delta / 2) <= R("1.4") * L], halved, logarithms)
    rate = p.have([z > 0, L == t * beta * z], level)
    with p.show(forall(i, is_pair(i), [count(i) >= t * q(i) / 4, t * q(i) > 0])) as often:
        p.qed(
            p.use(inside_lines(x=t * q(i), n=count(i)), p["(late)"]), p["(line)"], p["Assumption 2"]
        )
    seen = p.have("seen", often)
    with p.show("bound"):
        mean, moved = t * q(i), over_states(counts(i, s) * v(s))
        summed = count(i) * ahead(v, i) - moved
        eq30 = abs(summed) <= norm * mean * (R("1.72") * sqrt(z) + R("1.15") * z)
        with p.show(implies(norm == 0, eq30)) as trivial:
            p.qed(p.termwise(moved == 0, sup_bounds), mean_ahead)
        with p.show(implies(norm > 0, eq30), name="(30)") as summed_bound:
            own = p.have(ell(delta / 2) <= R("1.4") * mean * z, level, rate)
            boundary = _in_units(x=q(i), y=t * q(i) * next_variance(v, i), z=z, size=norm)
            small = p.use(boundary(delta=delta / 2), own, increments["variance"], rate)
            p.qed(small, p["(sums)"])
        divided = quotient(x=mean, y=summed, n=count(i), z=z, size=norm)
        error = p.have(ahead(v, i) - W_hat(i) == summed / count(i), seen)
        p.qed(p.use(divided, trivial, summed_bound, often, rate), error)
    p.have("chances", union_bound(c=delta + 2 * (delta / 2)))
    p.defined(seen, rate, logarithms, axioms.mdp["sizes"])


@lemma
def _in_units() -> Stating:
    """x is q, y the variance process, and z is x_t."""
    yield from (RANGES, assume(x > 0, z > 0, size > 0, y <= t * x * size**2))
    yield assume(ell(delta) <= R("1.4") * t * x * z)
    bound = size * t * x * (R("1.72") * sqrt(z) + R("1.15") * z)
    yield stitched(y, x * size**2, 2 * size, delta) <= bound


@proof(_in_units)
def _(p: Derivation) -> None:
    root = R("1.19") * size * t * x * sqrt(z)
    signs = p.have([sqrt(z) > 0, t * x * size**2 > 0, root > 0])
    under = p.have(t * (x * size**2) * ell(delta) <= root**2, signs, p.hypotheses)
    found = p.use(by_time(W=y, m=x * size**2, c=2 * size, b=root), signs, under, p.hypotheses)
    linear = p.have(size * ell(delta) <= R("1.4") * size * t * x * z, p.hypotheses)
    p.qed(found, linear, signs, p.have(size * t * x * z > 0))
    p.defined(logarithms, from_one(a=maximum(y / (x * size**2), 1)))

"""The deterministic part of Corollary 5."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, exp, log, maximum, sqrt
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, assume, between, forall, implies, lemma, proof, real
from verify.logic.library.sums import at_least_a_term
from verify.papers.reps.batches import (
    BATCH,
    RANGES,
    A_hat,
    B,
    B_hat,
    Z_hat,
    confidence,
    count,
    counts_event,
    delta,
    logarithms,
    t,
    union_bound,
    values_event,
    xi,
)
from verify.papers.reps.concentration import lnln
from verify.papers.reps.corollary3_advantage import advantage
from verify.papers.reps.duality.statement import candidates
from verify.papers.reps.instances.batches import batches
from verify.papers.reps.lemma14_counts.on_event import relative_error
from verify.papers.reps.lemma15_next_value.on_event import halved, late, x_t
from verify.papers.reps.model import axioms
from verify.papers.reps.model.facts import PAIRS, small_beta, sup_bounds
from verify.papers.reps.model.hypotheses import DEFINED
from verify.papers.reps.model.settings import KL_REPS
from verify.papers.reps.model.symbols import (
    A,
    S,
    Z,
    actions,
    beta,
    candidate,
    eta,
    gamma,
    i,
    is_pair,
    over_pairs,
    q,
    sup,
    v,
)

C, x, y, z, u = map(real, "Cxyzu")
ACCURATE = assume({"0 < ξ < 1": [xi > 0, xi < 1], "C ≥ 280": C >= 280})
LEAD = BATCH + r" The events are those of Lemmas 14 and 15. The paper has $C = 480$, and later 280."
CONSTANTS = st.sampled_from([Fraction(280), Fraction(480)])


def enough(odds: Any) -> Any:
    spread = maximum(C * (eta * gamma * sup(v)) ** 2, 1)
    return t / lnln(2 * t) >= 120 * (log(odds) + 1) / (beta * xi**2) * spread


def _enough() -> Any:
    return enough(R("10.4") / delta)


def chances(delta: Any) -> Any:
    """What the two events cost, over all pairs."""
    return over_pairs(2 * delta + delta + 2 * (delta / 2))


@theorem(
    "reps.corollary5.on_event",
    step_of="reps.corollary5",
    title="On the events of Lemmas 14 and 15, the weights have a relative error ξ",
    lead=LEAD,
    setting=KL_REPS,
    given=batches(_enough, C=CONSTANTS),
    cost=10,
)
def near_weights() -> Stating:
    yield from (*DEFINED, RANGES, ACCURATE, assume("(late)", _enough()))
    yield from (counts_event(delta), *values_event(delta))
    true, growth = B(v, i), 1 + xi / beta
    yield "bound", forall(i, is_pair(i), between(abs(B_hat(i) - true), xi * true, xi / beta))
    yield "above", forall(i, is_pair(i), between(B_hat(i), true * growth, growth / beta))
    yield "chances", chances(delta) <= 4 * S * actions * delta


@lemma(KL_REPS)
def true_weights() -> Stating:
    yield from DEFINED
    yield "range", forall(i, is_pair(i), [B(v, i) > 0, B(v, i) <= 1 / beta])
    yield "candidate", forall(i, is_pair(i), q(i) * B(v, i) == candidate(v)(i))
    yield "sum", over_pairs(q(i) * B(v, i)) == 1


@proof(true_weights)
def _(p: Derivation) -> None:
    p.know(p["Assumption 2"], p.use(candidates, p.hypotheses))
    with p.show("candidate") as same:
        p.qed(p.use(axioms.tilted, p.hypotheses), B(v, i))
    p.have("sum", p.termwise(over_pairs(q(i) * B(v, i)) == over_pairs(candidate(v)), same))
    with p.show("range"):
        p.qed(same, p.use(at_least_a_term(f=candidate(v), k=i, **PAIRS)), candidates)


@lemma
def _sample_size() -> Stating:
    """u is lnln 2t, y is ln(10.4/δ), x is βξ², and z is ηγ‖v‖."""
    yield assume(t >= 1, y >= 2, x > 0, x <= 1, z >= 0, C >= 280)
    yield assume(implies(t == 1, u < 0), implies(t >= 2, u >= R("0.3")), implies(t >= 8, u >= 1))
    yield assume(t / u >= 120 * (y + 1) / x * maximum(C * z**2, 1))
    yield [u >= 1, 120 * (u + y) <= t * x, 120 * 280 * z**2 * (u + y) <= t * x]
    yield t / u >= 120 * (y + 1) / x


@proof(_sample_size)
def _(p: Derivation) -> None:
    spread = maximum(C * z**2, 1)
    rate = p.have([120 * (y + 1) / x >= 360, spread >= 280 * z**2], p.hypotheses)
    plain = p.have(t / u >= 120 * (y + 1) / x, rate, p.hypotheses)
    large = p.have(u >= 1, plain, rate, p.hypotheses)
    cleared = p.have(120 * u * (y + 1) * spread <= t * x, large, p.hypotheses)
    summed = p.have(120 * (u + y) * spread <= t * x, cleared, large)
    p.qed(summed, large, rate, plain)
    p.defined(large)


@lemma
def _exponent() -> Stating:
    """x is x_t, z is γ‖v‖, y is η and u the error of the advantage."""
    yield assume(x > 0, z >= 0, y > 0, xi > 0, abs(u) <= 16 * z * sqrt(x))
    yield assume(120 * 280 * (y * z) ** 2 * x <= xi**2)
    yield abs(y * u) <= R("0.09") * xi


@proof(_exponent)
def _(p: Derivation) -> None:
    p.qed(p.have(16 * y * z * sqrt(x) <= R("0.09") * xi, p.hypotheses), p.hypotheses)


@lemma(KL_REPS)
def errors() -> Stating:
    """The errors of Â and of q̂."""
    yield from (*DEFINED, RANGES, ACCURATE, assume("(late)", _enough()))
    yield from (counts_event(delta), *values_event(delta))
    yield "q", forall(i, is_pair(i), abs(count(i) / t - q(i)) <= R("0.37") * xi * q(i))
    yield "A", forall(i, is_pair(i), abs(eta * (A(v, i) - A_hat(i))) <= R("0.09") * xi)


@proof(errors)
def _(p: Derivation) -> None:
    p.know(p["Assumption 2"], axioms.mdp["γ"], sup_bounds["sign"])
    u, odds, scale = lnln(2 * t), log(R("10.4") / delta), eta * gamma * sup(v)
    rare = p.use(small_beta, p.hypotheses)
    share = p.have([beta * xi**2 > 0, beta * xi**2 <= beta, beta <= 1, scale >= 0], rare)
    logs = p.use(logarithms), p.use(halved)
    size = p.use(_sample_size(u=u, y=odds, x=beta * xi**2, z=scale), share, logs, p["(late)"])
    tenth = (1 + confidence(delta)) / (beta * (xi / 10) ** 2)
    sooner = p.have(tenth <= 120 * (odds + 1) / (beta * xi**2), logs)
    counted = p.use(relative_error(epsilon=xi / 10), sooner, size, p["(counts)"])
    with p.show("q") as near:
        p.qed(counted, p.have(xi * q(i) > 0, p["Assumption 2"]))
    in_time = p.have(late(), size, share, logs)
    estimated = p.use(advantage, in_time, p["(line)"], p["(sums)"])
    small = p.have([x_t() > 0, 120 * 280 * scale**2 * x_t() <= xi**2], size, logs)
    with p.show("A"):
        exponent = _exponent(x=x_t(), z=gamma * sup(v), y=eta, u=A(v, i) - A_hat(i))
        p.use(exponent, estimated, small)
    with p.show(forall(i, is_pair(i), count(i) > 0)) as seen:
        p.qed(near, p["Assumption 2"])
    p.defined(seen)


LOW, HIGH = 1 - R("0.09") * xi, 1 + xi / 10
"""Bounds on exp(±0.09 ξ)."""


@lemma
def _through_exp() -> Stating:
    yield assume(xi > 0, xi < 1, abs(x - y) <= R("0.09") * xi)
    yield between(LOW * exp(x), exp(y), HIGH * exp(x))


@proof(_through_exp)
def _(p: Derivation) -> None:
    lines = [exp(u) >= 1 + u, exp(u) <= 1 + u + u**2]
    with p.show(forall(u, u >= -1, u <= 1, lines)) as near:
        p.calculus(lines, u >= -1, u <= 1)
    factor = p.have(between(LOW, exp(y - x), HIGH), near(u=y - x), p.hypotheses)
    p.qed(factor, p.calculus(exp(y) == exp(x) * exp(y - x)))


@lemma
def _term() -> Stating:
    yield assume(xi > 0, xi < 1, x > 0, z > 0)
    yield assume(between(LOW * x, y, HIGH * x), abs(u - z) <= R("0.37") * xi * z)
    yield u * y >= LOW * (1 - R("0.37") * xi) * (z * x)
    yield u * y <= HIGH * (1 + R("0.37") * xi) * (z * x)


@lemma
def _ratio() -> Stating:
    yield assume(xi > 0, xi < 1, x > 0, z > 0, between(LOW * x, y, HIGH * x))
    yield assume(between(LOW * (1 - R("0.37") * xi) * z, u, HIGH * (1 + R("0.37") * xi) * z))
    yield [u > 0, y / u > 0, abs(y / u - x / z) <= xi * (x / z)]


@proof(_ratio)
def _(p: Derivation) -> None:
    signs = p.have([u > 0, y > 0], p.hypotheses)
    above = p.have(HIGH * z <= (1 + xi) * u, p.hypotheses)
    below = p.have(LOW * z >= (1 - xi) * u, p.hypotheses)
    crossed = p.have(between((1 - xi) * u * x, y * z, (1 + xi) * u * x), above, below, p.hypotheses)
    p.qed(crossed, signs)
    p.defined(signs)


@lemma(KL_REPS)
def plug_in() -> Stating:
    """What Lemma 18 takes from the corollary and its proof."""
    yield from (*DEFINED, RANGES, ACCURATE, assume("(late)", _enough()))
    yield from (counts_event(delta), *values_event(delta))
    yield "B", forall(i, is_pair(i), [B_hat(i) > 0, abs(B_hat(i) - B(v, i)) <= xi * B(v, i)])
    yield "q", forall(i, is_pair(i), [count(i) > 0, q(i) <= (1 + 4 * xi) * (count(i) / t)])
    yield "Z", Z_hat() > 0
    yield "sum", over_pairs(count(i) / t * B_hat(i)) == 1


@proof(plug_in)
def _(p: Derivation) -> None:
    p.know(p["Assumption 2"], p.use(candidates, p.hypotheses))
    small, share = p.use(errors, p.hypotheses), R("0.37") * xi
    true, hat = exp(eta * A(v, i)), exp(eta * A_hat(i))
    with p.show(forall(i, is_pair(i), between(LOW * true, hat, HIGH * true))) as tilted:
        p.use(_through_exp(x=eta * A(v, i), y=eta * A_hat(i)), small)
    terms, low, high = over_pairs(q(i) * true), LOW * (1 - share), HIGH * (1 + share)
    term = _term(x=true, y=hat, z=q(i), u=count(i) / t)
    with p.show(
        forall(
            i, is_pair(i), between(low * (q(i) * true), count(i) / t * hat, high * (q(i) * true))
        )
    ) as each:
        p.use(term, tilted, small, p["Assumption 2"])
    ends = [p.termwise(goal, each) for goal in (low * terms <= Z_hat(), Z_hat() <= high * terms)]
    summed = p.have(between(low * Z(v), Z_hat(), high * Z(v)), ends, Z(v))
    positive = p.have("Z", summed)
    with p.show("B"):
        p.qed(p.use(_ratio(x=true, y=hat, z=Z(v), u=Z_hat()), summed, tilted), B(v, i))
    with p.show("q") as seen:
        p.qed(p.have(abs(count(i) / t - q(i)) <= share * q(i), small), p["Assumption 2"])
    whole = over_pairs(count(i) / t * B_hat(i))
    p.have("sum", p.termwise(whole == 1 / Z_hat() * Z_hat(), positive), positive)
    p.defined(seen, positive)


@proof(near_weights)
def _(p: Derivation) -> None:
    p.know(p["Assumption 2"], p.use(small_beta, p.hypotheses))
    near, true = p.use(plug_in, p.hypotheses), p.use(true_weights, p.hypotheses)
    for clause in ("bound", "above"):
        with p.show(clause):
            p.qed(p.use(_links(x=B(v, i), y=B_hat(i), z=beta), near, true), near)
    p.have("chances", union_bound(c=2 * delta + delta + 2 * (delta / 2)))
    p.defined(near, candidates)


@lemma
def _links() -> Stating:
    yield assume(xi > 0, z > 0, z <= 1, x > 0, x <= 1 / z, abs(y - x) <= xi * x)
    yield [xi * x <= xi / z, between(y, x * (1 + xi / z), (1 + xi / z) / z)]


for _routine in (_term, _links):
    proof(_routine)(lambda p: p.qed(p.hypotheses))

"""Corollary 5: enough samples give the weights B to a relative error ξ."""

import math

from verify import Number, flat, norm
from verify.arithmetic import Vector
from verify.claims.proving.events import on_event
from verify.papers.reps.theory import *
from verify.solvers.reps.estimators import weights

from .corollary3_advantage import advantage
from .duality import candidates
from .instances.batches import batches
from .instances.samples import SAMPLED, rare_jump, sampled_mdps, size
from .instances.simulation import METHOD, Errors, Streams, failure
from .lemma14_counts import relative_error
from .lemma15_next_value import halved, late, x_t
from .theory.batches import (
    BATCH,
    RANGES,
    VILLE,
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
)
from .theory.concentration import CONFIDENCE, first_time, lnln

ACCURACY: Hypotheses = {
    **ASSUMPTION_2,
    **POSITIVE_ETA,
    **CONFIDENCE,
    "0 < ξ < 1": lambda xi: [xi > 0, xi < 1],
}


def samples_needed(M: MDP, eta: Real, v: Vector, xi: Real, odds: Real, C: int = 480) -> int:
    """The least t with t / ln ln 2t ≥ 120 (ln odds + 1) max(Cη²γ²‖v‖∞², 1) / (βξ²)."""
    spread = maximum(C * (eta * M.gamma * norm(v, math.inf)) ** 2, 1)
    needed = 120 * (log(odds) + 1) / (least_q(M) * xi**2) * spread
    return first_time(lambda t: t / lnln(2 * t) >= needed)


C, x, y, z, e = map(real, "Cxyzu")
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


@KL_REPS.theorem(
    "reps.corollary5.on_event",
    step_of="reps.corollary5",
    title="On the events of Lemmas 14 and 15, the weights have a relative error ξ",
    lead=LEAD,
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
    p = yield proof
    p.know(p["Assumption 2"], p.use(facts.small_beta, p.hypotheses))
    near, true = p.use(plug_in, p.hypotheses), p.use(true_weights, p.hypotheses)
    for clause in ("bound", "above"):
        with p.show(clause):
            p.qed(p.use(_links(x=B(v, i), y=B_hat(i), z=beta), near, true), near)
    p.have("chances", union_bound(c=2 * delta + delta + 2 * (delta / 2)))
    p.defined(near, candidates)


@claim(
    "reps.corollary5",
    title="Enough samples give the weights to a relative error ξ",
    statement=SAMPLED
    + r""" Let $\delta, \xi \in (0, 1)$. With probability at least $1 - 4|S||A|\delta$, for all
    $(s,a)$ and all $t$ with $$\frac{t}{\ln\ln(2t)} \ge
    \frac{120(\ln\frac{10.4}{\delta} + 1)}{\beta\xi^2}\max(480\eta^2\gamma^2\|v\|_\infty^2, 1),$$
    the plug-in estimate of $B^v = \lambda^v/q$ satisfies
    $$\begin{gathered}|\hat B_{s,a}(t) - B_{s,a}| \le \xi B_{s,a} \le \frac{\xi}{\beta}, \\
    \hat B_{s,a}(t) \le B_{s,a}\Bigl(1 + \frac\xi\beta\Bigr)
    \le \frac1\beta\Bigl(1 + \frac\xi\beta\Bigr).\end{gathered}$$""",
    uses=("reps.corollary3", "reps.corollary4.a", "reps.lemma14.ii"),
    given=sampled_mdps(4, weighted=True),
    hypotheses=ACCURACY,
    method=METHOD,
    proof=on_event(near_weights, VILLE, "the events of Lemmas 14 and 15"),
    lapses=(
        Lapse(
            r"""The corollary is said to follow from Corollaries 3 and 4 and Lemma 14. Combined in
            the direct way they give $111 \cdot 16\,\xi/240 = 7.4\,\xi$, or about half that with the
            first bound of Corollary 3.""",
            r"Bound $\hat B/B$ directly, keeping the errors in $A$ and in $q$ apart.",
            cause=causes.CONSTANT_OF_COROLLARY5,
        ),
    ),
    edges=[rare_jump(Fraction(1, 800), xi=Fraction(1, 2))],
    foil=Foil("ξ/26 for ξ in the first bound", share=R(1, 26)),
    cost=3,
)
def corollary5(
    M: MDP, eta: Real, v: Vector, delta: Real, xi: Real, seed: int, share: Number = 1
) -> Conclusions:
    allowed = 4 * size(M) * delta
    streams = Streams(M, samples_needed(M, eta, v, xi, R("10.4") / delta), allowed, seed)
    _, ratio = streams.weights(eta, v)
    relative = Errors(abs(ratio - 1), float(share * xi))
    above = Errors(ratio - 1, float(xi / least_q(M)))
    yield "failure probability", failure(relative, above) <= allowed
    yield relative.measured("B̂")
    yield "B ≤ 1/β", [B <= 1 / least_q(M) for B in flat(weights(M, eta, v))]


XI = {"xi": reals(gt=0, lt=1)}


@step(
    "reps.corollary5.step1",
    step_of="reps.corollary5",
    title="The sample size is enough for Corollary 3",
    lead=r"Write $u = \ln\ln(2t)$, $A = \ln(10.4/\delta)$ and $y = t\beta$.",
    over={"u": reals(ge=1), "A": reals(ge=2), "y": reals(ge=lambda u, A: 120 * u * (A + 1))},
)
def enough_samples(u: Real, A: Real, y: Real) -> Conclusions:
    yield chain(u + A, u * (A + 1), y / 6)


@step(
    "reps.corollary5.step2",
    step_of="reps.corollary5",
    title="The errors in A and q come to at most ξ",
    lead=r"""Even with 280 for 480, $\eta|\hat A - A| \le 16\xi/\sqrt{120 \cdot 280}$ and
    $|\hat q - q| \le 3.69\,\xi q/\sqrt{120}$. These are the extremes of $\hat B/B$.""",
    reading="This step is ours; the paper gives no calculation.",
    over=XI,
)
def combined(xi: Real) -> Conclusions:
    a, b = 16 * xi / sqrt(120 * 280), R("3.69") * xi / sqrt(120)
    yield exp(2 * a) / (1 - b) <= 1 + xi
    yield exp(-2 * a) / (1 + b) >= 1 - xi


@KL_REPS.lemma
def true_weights() -> Stating:
    yield from DEFINED
    yield "range", forall(i, is_pair(i), [B(v, i) > 0, B(v, i) <= 1 / beta])
    yield "candidate", forall(i, is_pair(i), q(i) * B(v, i) == candidate(v)(i))
    yield "sum", over_pairs(q(i) * B(v, i)) == 1
    p = yield proof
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
    yield assume(implies(t == 1, e < 0), implies(t >= 2, e >= R("0.3")), implies(t >= 8, e >= 1))
    yield assume(t / e >= 120 * (y + 1) / x * maximum(C * z**2, 1))
    yield [e >= 1, 120 * (e + y) <= t * x, 120 * 280 * z**2 * (e + y) <= t * x]
    yield t / e >= 120 * (y + 1) / x
    p = yield proof
    spread = maximum(C * z**2, 1)
    rate = p.have([120 * (y + 1) / x >= 360, spread >= 280 * z**2], p.hypotheses)
    plain = p.have(t / e >= 120 * (y + 1) / x, rate, p.hypotheses)
    large = p.have(e >= 1, plain, rate, p.hypotheses)
    cleared = p.have(120 * e * (y + 1) * spread <= t * x, large, p.hypotheses)
    summed = p.have(120 * (e + y) * spread <= t * x, cleared, large)
    p.qed(summed, large, rate, plain)
    p.defined(large)


@lemma
def _exponent() -> Stating:
    """x is x_t, z is γ‖v‖, y is η and u the error of the advantage."""
    yield assume(x > 0, z >= 0, y > 0, xi > 0, abs(e) <= 16 * z * sqrt(x))
    yield assume(120 * 280 * (y * z) ** 2 * x <= xi**2)
    yield abs(y * e) <= R("0.09") * xi
    p = yield proof
    p.qed(p.have(16 * y * z * sqrt(x) <= R("0.09") * xi, p.hypotheses), p.hypotheses)


@KL_REPS.lemma
def errors() -> Stating:
    """The errors of Â and of q̂."""
    yield from (*DEFINED, RANGES, ACCURATE, assume("(late)", _enough()))
    yield from (counts_event(delta), *values_event(delta))
    yield "q", forall(i, is_pair(i), abs(count(i) / t - q(i)) <= R("0.37") * xi * q(i))
    yield "A", forall(i, is_pair(i), abs(eta * (A(v, i) - A_hat(i))) <= R("0.09") * xi)
    p = yield proof
    p.know(p["Assumption 2"], mdp["γ"], facts.sup_bounds["sign"])
    u, odds, scale = lnln(2 * t), log(R("10.4") / delta), eta * gamma * sup(v)
    rare = p.use(facts.small_beta, p.hypotheses)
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
    p = yield proof
    lines = [exp(e) >= 1 + e, exp(e) <= 1 + e + e**2]
    with p.show(forall(e, e >= -1, e <= 1, lines)) as near:
        p.calculus(lines, e >= -1, e <= 1)
    factor = p.have(between(LOW, exp(y - x), HIGH), near(u=y - x), p.hypotheses)
    p.qed(factor, p.calculus(exp(y) == exp(x) * exp(y - x)))


@lemma
def _term() -> Stating:
    yield assume(xi > 0, xi < 1, x > 0, z > 0)
    yield assume(between(LOW * x, y, HIGH * x), abs(e - z) <= R("0.37") * xi * z)
    yield e * y >= LOW * (1 - R("0.37") * xi) * (z * x)
    yield e * y <= HIGH * (1 + R("0.37") * xi) * (z * x)


@lemma
def _ratio() -> Stating:
    yield assume(xi > 0, xi < 1, x > 0, z > 0, between(LOW * x, y, HIGH * x))
    yield assume(between(LOW * (1 - R("0.37") * xi) * z, e, HIGH * (1 + R("0.37") * xi) * z))
    yield [e > 0, y / e > 0, abs(y / e - x / z) <= xi * (x / z)]
    p = yield proof
    signs = p.have([e > 0, y > 0], p.hypotheses)
    above = p.have(HIGH * z <= (1 + xi) * e, p.hypotheses)
    below = p.have(LOW * z >= (1 - xi) * e, p.hypotheses)
    crossed = p.have(between((1 - xi) * e * x, y * z, (1 + xi) * e * x), above, below, p.hypotheses)
    p.qed(crossed, signs)
    p.defined(signs)


@KL_REPS.lemma
def plug_in() -> Stating:
    """What Lemma 18 takes from the corollary and its proof."""
    yield from (*DEFINED, RANGES, ACCURATE, assume("(late)", _enough()))
    yield from (counts_event(delta), *values_event(delta))
    yield "B", forall(i, is_pair(i), [B_hat(i) > 0, abs(B_hat(i) - B(v, i)) <= xi * B(v, i)])
    yield "q", forall(i, is_pair(i), [count(i) > 0, q(i) <= (1 + 4 * xi) * (count(i) / t)])
    yield "Z", Z_hat() > 0
    yield "sum", over_pairs(count(i) / t * B_hat(i)) == 1
    p = yield proof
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


@lemma
def _links() -> Stating:
    yield assume(xi > 0, z > 0, z <= 1, x > 0, x <= 1 / z, abs(y - x) <= xi * x)
    yield [xi * x <= xi / z, between(y, x * (1 + xi / z), (1 + xi / z) / z)]


for _routine in (_term, _links):
    proof(_routine)(lambda p: p.qed(p.hypotheses))

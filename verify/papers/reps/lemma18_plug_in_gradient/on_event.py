"""The deterministic part of Lemma 18."""

from typing import Any

from verify.arithmetic import R, log
from verify.claims.theorems import theorem
from verify.logic import (
    Derivation,
    Stating,
    assume,
    between,
    define,
    entries,
    forall,
    lemma,
    proof,
    real,
)
from verify.papers.reps.batches import (
    RANGES,
    B,
    B_hat,
    count,
    counts_event,
    delta,
    t,
    union_bound,
    values_event,
    xi,
)
from verify.papers.reps.corollary5_sampled_weights import on_event as corollary5
from verify.papers.reps.duality.statement import candidates
from verify.papers.reps.instances.batches import batches
from verify.papers.reps.lemma18_plug_in_gradient import steps
from verify.papers.reps.lemma18_plug_in_gradient.estimator import (
    estimate,
    largest_norm,
    mean,
    source,
    spread,
    within,
)
from verify.papers.reps.model import axioms
from verify.papers.reps.model.facts import small_beta
from verify.papers.reps.model.hypotheses import DEFINED
from verify.papers.reps.model.settings import KL_REPS
from verify.papers.reps.model.symbols import (
    S,
    actions,
    beta,
    gamma,
    gradient,
    i,
    is_pair,
    is_state,
    j,
    l1,
    over_pairs,
    q,
    s2,
    v,
)


@define(r"\kappa")
def kappa() -> Any:
    return 1 + xi / beta


def _share() -> Any:
    return delta / (4 * S * actions)


def _enough() -> Any:
    return corollary5.enough(R("41.6") * S * actions / delta)


@theorem(
    "reps.lemma18.on_event",
    step_of="reps.lemma18",
    title="On the events of Lemmas 14 and 15, the plug-in gradient keeps its bounds",
    lead=f"{corollary5.LEAD} {steps.ESTIMATE}",
    setting=KL_REPS,
    given=batches(_enough, C=corollary5.CONSTANTS),
    cost=20,
)
def plug_in_gradient() -> Stating:
    yield from (*DEFINED, RANGES, corollary5.ACCURATE, assume("(late)", _enough()))
    yield from (counts_event(_share()), *values_event(_share()))
    w, k = entries(i, B_hat(i)), kappa()
    noise = within(estimate(w, j, s2) - mean(w), 4 * k / beta)
    yield "(31)", forall([j, s2], is_pair(j), is_state(s2), noise)
    yield "(32)", within(mean(w) - gradient(v), 2 * (1 + gamma) * xi * k)
    yield "(33)", spread(w, mean(w)) <= (1 + gamma**2) * (1 + 4 * xi) * k / beta
    eq34 = [abs(B_hat(i) - B(v, i)) <= xi * k * B(v, i), between(B_hat(i), k * B(v, i), k / beta)]
    yield "(34)", forall(i, is_pair(i), eq34)
    yield "chances", corollary5.chances(_share()) <= delta


@proof(plug_in_gradient)
def _(p: Derivation) -> None:
    w, k, share = entries(i, B_hat(i)), kappa(), _share()
    p.know(axioms.mdp["γ"], axioms.mdp["sizes"])
    rare = p.have([beta > 0, beta <= 1, k >= 1 + xi], small_beta, p["Assumption 2"])
    odds = p.have([share > 0, share < 1, R("10.4") / share == R("41.6") * S * actions / delta])
    logs = p.have(log(R("10.4") / share) == log(R("41.6") * S * actions / delta), odds)
    near = p.use(corollary5.plug_in(delta=share), odds, logs, p.hypotheses)
    true = p.use(corollary5.true_weights, p.hypotheses)
    with p.show("(34)") as eq34:
        p.qed(near, true, rare)
    with p.show(forall(i, is_pair(i), between(0, w(i), k / beta))) as bounded:
        p.qed(eq34, near, true, rare)

    moves = p.use(steps.two_entries(w=w, top=k / beta), bounded)
    with p.show("(31)"):
        sample = estimate(w, j, s2)
        apart = p.termwise(l1(sample - mean(w)) <= l1(sample - source) + l1(mean(w) - source))
        p.use(largest_norm(u=sample - mean(w), bound=4 * k / beta), apart, moves, rare)

    bias = p.use(steps.bias(w=w, zeta=xi), near, p.hypotheses)
    wide = largest_norm(u=mean(w) - gradient(v), bound=2 * (1 + gamma) * xi * k)
    p.have("(32)", p.use(wide, bias, rare))

    squares, whole = over_pairs(q(i) * w(i) ** 2), over_pairs(count(i) / t * B_hat(i))
    with p.each_term(squares <= (1 + 4 * xi) * (k / beta) * whole, i) as less:
        term = _second(x=q(i), y=count(i) / t, z=w(i), top=k / beta)
        p.qed(p.use(term, near, bounded, p["Assumption 2"]))
    p.have("(33)", steps.second_moment_repaired["bounds"](w=w), less, near, rare)
    p.have("chances", union_bound(c=2 * share + share + 2 * (share / 2)), odds)
    p.defined(near, rare, p.use(candidates["Z"], p.hypotheses))


@lemma
def _second() -> Stating:
    x, y, z = map(real, "xyz")
    yield assume(x > 0, x <= (1 + 4 * xi) * y, between(0, z, steps.top))
    yield x * z**2 <= (1 + 4 * xi) * steps.top * (y * z)


@proof(_second)
def _(p: Derivation) -> None:
    p.qed(p.hypotheses)

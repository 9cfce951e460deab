"""The steps in the proof of Lemma 18."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, maximum, sqrt
from verify.arithmetic.strategies import magnitudes, rationals, vectors
from verify.claims import About, Conclusions, Erratum, Foil, Instance
from verify.claims.proving import step
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, assume, between, entries, forall, proof, real
from verify.mdp import MDP
from verify.mdp.generators import mdps
from verify.mdp.model import dense
from verify.papers.reps.batches import B
from verify.papers.reps.corollary5_sampled_weights.on_event import true_weights
from verify.papers.reps.corollary5_sampled_weights.statement import XI
from verify.papers.reps.duality.statement import candidates
from verify.papers.reps.lemma18_plug_in_gradient.estimator import (
    estimate,
    expected,
    mass,
    mean,
    mean_at,
    mean_flow,
    moment,
    one_move,
    source,
    spread,
    spread_about,
)
from verify.papers.reps.model import axioms
from verify.papers.reps.model.facts import stretch
from verify.papers.reps.model.hypotheses import DEFINED
from verify.papers.reps.model.settings import KL_REPS, with_kl
from verify.papers.reps.model.symbols import (
    P,
    candidate,
    gamma,
    gradient,
    i,
    inflow,
    is_pair,
    is_state,
    j,
    l1,
    marginal,
    over_pairs,
    over_states,
    q,
    residual,
    s,
    s2,
    squared,
    state,
    v,
    w,
)
from verify.solvers.reps import Vector, flat
from verify.solvers.reps.estimators import weights

top, zeta = real("top", "b"), real("zeta")


def _near_weights(M: MDP) -> st.SearchStrategy[Instance]:
    return st.fixed_dictionaries(
        {
            "eta": magnitudes(-2, 1),
            "v": vectors(rationals(-2, 2), M.S),
            "errors": vectors(rationals(-1, 1), len(M.pairs)),
        }
    )


def _weighted(M: MDP, eta: Real, v: Vector, errors: Vector) -> dict[Any, Any]:
    """w errs from the true weights by the shares ``errors``. The bounds on it are nearly tight."""
    found = [B * (1 + e) for B, e in zip(flat(weights(M, eta, v)), errors)]
    room = R("1.001")
    bounds = {top: room * maximum(found), zeta: room * maximum(map(abs, errors)) + R("1e-6")}
    return with_kl(M, eta) | {w: found} | bounds


_JUMP = {
    "M": dense("99/100", [[[0, 1]], [[1, 0]]], [[1], [0]]),
    "eta": Fraction(10),
    "v": (Fraction(0),) * 2,
    "errors": (Fraction(1, 10),) * 2,
}
ESTIMATE = r"""The estimate $\hat\nabla(w; j, s')$ has the weights $w$, and one sample from
    $q \times P$, which goes from the pair $j$ to the state $s'$."""
_LINE: dict[str, Any] = {
    "step_of": "reps.lemma18",
    "lead": ESTIMATE,
    "setting": KL_REPS,
    "bind": _weighted,
    "given": About("M", mdps(states=(1, 3), actions=(1, 2), rewards=(0, 1)), _near_weights),
    "edges": [_JUMP],
    "cost": 8,
}


@theorem(
    "reps.lemma18.step1",
    title="With the true weights the estimator is unbiased",
    foil=Foil("1.01 times the true weights", share=R("1.01")),
    **_LINE,
)
def unbiased(share: Any = 1) -> Stating:
    yield from DEFINED
    yield forall(s, is_state(s), mean_at(entries(i, share * B(v, i)), s) == gradient(v)(s))


@proof(unbiased)
def _(p: Derivation) -> None:
    true = entries(i, 1 * B(v, i))
    same = p.use(true_weights["candidate"], p.hypotheses)
    with p.show(""):
        flows = [
            p.termwise(f(mass(true), s) == f(candidate(v), s), same) for f in (inflow, marginal)
        ]
        ends = residual(mass(true), s), residual(candidate(v), s)
        p.qed(flows, ends, mean_flow(w=true), p.use(axioms.dual["gradient"], p.hypotheses))
    p.defined(p.use(candidates["Z"], p.hypotheses))


@theorem(
    "reps.lemma18.step2",
    title="One sample moves at most two entries",
    foil=Foil("1.98 for 2", C=R("1.98")),
    **_LINE,
)
def two_entries(C: Any = 2) -> Stating:
    yield assume(forall(i, is_pair(i), between(0, w(i), top)))
    move = estimate(w, j, s2) - source
    yield "a sample", forall([j, s2], is_pair(j), is_state(s2), l1(move) <= C * top)
    yield "the mean", l1(mean(w) - source) <= C * top


@proof(two_entries)
def _(p: Derivation) -> None:
    p.know(axioms.mdp["γ"])
    with p.show("a sample"):
        p.qed(p.use(one_move["size"]), p.hypotheses)
    none = entries(i, 0 * q(i))
    moved = over_states(abs(residual(mass(w), s) - residual(none, s)))
    with p.each_term(l1(mean(w) - source) == moved, s) as same:
        flows = [p.termwise(f(none, s) == 0) for f in (inflow, marginal)]
        p.qed(flows, residual(none, s), mean_flow)
    whole = over_pairs(abs(mass(w)(i) - none(i)))
    less = p.termwise(whole <= top * over_pairs(q), axioms.mdp["q"], p.hypotheses, over=i)
    sign = p.termwise(whole >= 0)
    p.have("the mean", same, stretch(lam=mass(w), w=none), less, sign, axioms.mdp["q"])


@theorem(
    "reps.lemma18.step3",
    title="The bias is the mean error of the weights",
    foil=Foil("0.99 (1 + γ) for 1 + γ", share=R("0.99")),
    **_LINE,
)
def bias(share: Any = 1) -> Stating:
    yield from (
        *DEFINED,
        assume("(near)", forall(i, is_pair(i), abs(w(i) - B(v, i)) <= zeta * B(v, i))),
    )
    yield l1(mean(w) - gradient(v)) <= share * (1 + gamma) * zeta


@proof(bias)
def _(p: Derivation) -> None:
    true, lam = p.use(true_weights, p.hypotheses), candidate(v)
    moved = over_states(abs(residual(mass(w), s) - residual(lam, s)))
    exact = p.use(axioms.dual["gradient"], p.hypotheses)
    same = p.termwise(l1(mean(w) - gradient(v)) == moved, mean_flow, exact, over=s)
    error = over_pairs(abs(mass(w)(i) - lam(i)))
    less = p.termwise(
        error <= zeta * over_pairs(q(i) * B(v, i)), true, p["(near)"], p["Assumption 2"], over=i
    )
    p.qed(same, stretch(lam=mass(w), w=lam), less, true, axioms.mdp["γ"])


def _squares() -> Any:
    return over_pairs(q(j) * w(j) ** 2, j)


@theorem(
    "reps.lemma18.step4",
    title="The second moment of the estimator",
    reading="The printed sums leave s free; they are summed over it.",
    erratum=Erratum(
        _JUMP,
        r"""The equality leaves out $(1 - \gamma)\mu$, and has $(1 - 2\gamma)P_a(s|s)$ for
        $1 - 2\gamma P_a(s|s)$.""",
        "None: (33) holds.",
        severity="slip",
    ),
    **_LINE,
)
def second_moment() -> Stating:
    second = expected(squared(estimate(w, j, s2)))
    printed = moment(w, gamma**2 + (1 - 2 * gamma) * P(j, state(j)))
    yield "variance", spread(w, mean(w)) <= second
    yield "identity", second == printed
    yield "bound", printed <= (1 + gamma**2) * _squares()


def _second_moment(share: Any = 1) -> Stating:
    yield (
        "bounds",
        between(spread(w, mean(w)), spread(w, source), share * (1 + gamma**2) * _squares()),
    )
    yield "identity", spread(w, source) == moment(w)


second_moment_repaired = second_moment.repaired(
    _second_moment,
    reading="",
    foil=Foil("0.99 (1 + γ²) in the last line", share=R("0.99")),
)


@proof(second_moment_repaired)
def _(p: Derivation) -> None:
    def along(d: Any) -> Any:
        return over_states((mean_at(w, s) - source(s)) * d(s))

    none, drift = source - source, mean(w) - source
    zeros = [p.termwise(x == 0) for x in (along(none), squared(none))]
    second = p.have("identity", spread_about(u=source), zeros)
    square = p.termwise(along(drift) == squared(drift)), p.termwise(squared(drift) >= 0)
    with p.each_term(moment(w) <= (1 + gamma**2) * _squares(), j) as less:
        signs = [gamma >= 0, q(j) >= 0, P(j, state(j)) >= 0]
        p.qed(p.have(signs, axioms.mdp(i=j, s=state(j))))
    p.have("bounds", spread_about(u=mean(w)), square, second, less)


@step(
    "reps.lemma18.step5",
    step_of="reps.lemma18",
    title="The frequencies are not much too small",
    lead=r"Lemma 14 with $\epsilon = \xi/\sqrt{120}$ bounds $q/\hat q$ by the left side.",
    over=XI,
)
def frequencies(xi: Real) -> Conclusions:
    yield 1 / (1 - R("3.69") * xi / sqrt(120)) <= 1 + 4 * xi

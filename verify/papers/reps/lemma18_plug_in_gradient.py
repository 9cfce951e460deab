"""Lemma 18: the noise, the bias and the variance of the plug-in gradient."""

import math
from dataclasses import dataclass

from verify import Number, dot, flat, mdps, minus, norm
from verify.arithmetic import Vector, squared_norm
from verify.claims.proving.events import on_event
from verify.papers.reps.theory import *
from verify.solvers import reps
from verify.solvers.reps import KL
from verify.solvers.reps.estimators import empirical, mean_gradient, sampled_gradient, weights
from verify.solvers.reps.sampling import transitions

from .corollary5_sampled_weights import (
    ACCURACY,
    ACCURATE,
    CONSTANTS,
    LEAD,
    XI,
    chances,
    enough,
    plug_in,
    samples_needed,
    true_weights,
)
from .duality import candidates
from .instances.batches import batches
from .instances.samples import SAMPLED, coin_tosses, rare_jump, sampled_mdps, size
from .instances.simulation import METHOD, Errors, Streams, failure
from .theory.batches import (
    RANGES,
    VILLE,
    B,
    B_hat,
    count,
    counts_event,
    delta,
    t,
    union_bound,
    values_event,
)


@dataclass(frozen=True)
class Estimator:
    """The law of the plug-in gradient over its one sample, given the weights B̂."""

    M: MDP
    B_hat: Table

    def noises(self) -> list[Vector]:
        """∇̂J_D − E ∇̂J_D, for each sample that can occur."""
        M, mean = self.M, mean_gradient(self.M, self.B_hat)
        return [minus(sampled_gradient(M, self.B_hat, x), mean) for x in transitions(M)]

    def expectation(self, values: Vector) -> Number:
        return dot([x.probability for x in transitions(self.M)], values)

    def variance(self) -> Number:
        return self.expectation([squared_norm(noise) for noise in self.noises()])


def _largest_norm(x: Vector) -> Number:
    return maximum(norm(x, u) for u in (1, 2, math.inf))


ESTIMATED: dict[str, Any] = {
    "given": sampled_mdps(0, weighted=True),
    "hypotheses": ACCURACY,
    "edges": [
        rare_jump(Fraction(1, 2), xi=Fraction(1, 10**5)),
        coin_tosses(Fraction(1, 100), eta=Fraction(1, 20), xi=Fraction(1, 2)),
    ],
    "cost": 3,
}
GRADIENT = r"""Let $\hat\nabla = (1 - \gamma)\mu + \hat B_{s,a}(\gamma e_{s'} - e_s)$ for one
    sample $(s, a, s')$ from $q \times P$, and let $\mathbb E$ average over that sample."""
ESTIMATE = r"""The estimate $\hat\nabla(w; j, s')$ has the weights $w$, and one sample from
    $q \times P$, which goes from the pair $j$ to the state $s'$."""


def _at(point: Any, x: Any = 1, s: Any = s) -> Any:
    return cases(s == point, x, 0)


@define(r"\hat\nabla_{#4}(#1; #2, #3)", w, j, s2, s)
def estimate_at(w: Any, j: Any, s2: Any, s: Any) -> Any:
    return (1 - gamma) * mu(s) + w(j) * (gamma * _at(s2) - _at(state(j)))


def estimate(w: Any, j: Any, s2: Any) -> Any:
    return entries(s, estimate_at(w, j, s2, s))


def expected(term: Any) -> Any:
    """The mean of a formula in j and s′, over a sample from q × P."""
    return over_pairs(q(j) * over_states(P(j, s2) * term, s2), j)


@define(r"\mathbb E\hat\nabla_{#2}(#1)", w, s, opaque=True)
def mean_at(w: Any, s: Any) -> Any:
    return expected(estimate(w, j, s2)(s))


def mean(w: Any) -> Any:
    return entries(s, mean_at(w, s))


@define(r"\mathbb E\|\hat\nabla(#1) - #2\|_2^2", w, u, opaque=True)
def spread(w: Any, u: Any) -> Any:
    return expected(squared(estimate(w, j, s2) - u))


bound = real("bound")


@define(r"\|#1\|_{1, 2, \infty} \le #2", u, bound)
def within(u: Any, bound: Any) -> Any:
    return [l1(u) <= bound, squared(u) <= bound**2, sup(u) <= bound]


@define(r"\kappa")
def kappa() -> Any:
    return 1 + xi / beta


def _share() -> Any:
    return delta / (4 * S * actions)


def _enough() -> Any:
    return enough(R("41.6") * S * actions / delta)


@KL_REPS.theorem(
    "reps.lemma18.on_event",
    step_of="reps.lemma18",
    title="On the events of Lemmas 14 and 15, the plug-in gradient keeps its bounds",
    lead=f"{LEAD} {ESTIMATE}",
    given=batches(_enough, C=CONSTANTS),
    cost=20,
)
def plug_in_gradient() -> Stating:
    yield from (*DEFINED, RANGES, ACCURATE, assume("(late)", _enough()))
    yield from (counts_event(_share()), *values_event(_share()))
    w, k = entries(i, B_hat(i)), kappa()
    noise = within(estimate(w, j, s2) - mean(w), 4 * k / beta)
    yield "(31)", forall([j, s2], is_pair(j), is_state(s2), noise)
    yield "(32)", within(mean(w) - gradient(v), 2 * (1 + gamma) * xi * k)
    yield "(33)", spread(w, mean(w)) <= (1 + gamma**2) * (1 + 4 * xi) * k / beta
    eq34 = [abs(B_hat(i) - B(v, i)) <= xi * k * B(v, i), between(B_hat(i), k * B(v, i), k / beta)]
    yield "(34)", forall(i, is_pair(i), eq34)
    yield "chances", chances(_share()) <= delta
    p = yield proof
    w, k, share = entries(i, B_hat(i)), kappa(), _share()
    p.know(mdp["γ"], mdp["sizes"])
    rare = p.have([beta > 0, beta <= 1, k >= 1 + xi], facts.small_beta, p["Assumption 2"])
    odds = p.have([share > 0, share < 1, R("10.4") / share == R("41.6") * S * actions / delta])
    logs = p.have(log(R("10.4") / share) == log(R("41.6") * S * actions / delta), odds)
    near = p.use(plug_in(delta=share), odds, logs, p.hypotheses)
    true = p.use(true_weights, p.hypotheses)
    with p.show("(34)") as close:
        p.qed(near, true, rare)
    with p.show(forall(i, is_pair(i), between(0, w(i), k / beta))) as bounded:
        p.qed(close, near, true, rare)

    moves = p.use(two_entries(w=w, top=k / beta), bounded)
    with p.show("(31)"):
        sample = estimate(w, j, s2)
        apart = p.termwise(l1(sample - mean(w)) <= l1(sample - source) + l1(mean(w) - source))
        p.use(largest_norm(u=sample - mean(w), bound=4 * k / beta), apart, moves, rare)

    biased = p.use(bias(w=w, zeta=xi), near, p.hypotheses)
    wide = largest_norm(u=mean(w) - gradient(v), bound=2 * (1 + gamma) * xi * k)
    p.have("(32)", p.use(wide, biased, rare))

    squares, whole = over_pairs(q(i) * w(i) ** 2), over_pairs(count(i) / t * B_hat(i))
    with p.each_term(squares <= (1 + 4 * xi) * (k / beta) * whole, i) as less:
        term = _second(x=q(i), y=count(i) / t, z=w(i), top=k / beta)
        p.qed(p.use(term, near, bounded, p["Assumption 2"]))
    p.have("(33)", second_moment_repaired["bounds"](w=w), less, near, rare)
    p.have("chances", union_bound(c=2 * share + share + 2 * (share / 2)), odds)
    p.defined(near, rare, p.use(candidates["Z"], p.hypotheses))


@claim(
    "reps.lemma18",
    title="The noise, the bias and the variance of the plug-in gradient",
    statement=rf"""{SAMPLED} Estimate $\hat B$ from the first $t$. {GRADIENT}"""
    + r""" Let $\delta, \xi \in (0, 1)$ and $\kappa = 1 + \xi/\beta$. With probability at least
    $1 - \delta$, for all $t$ with $$\frac{t}{\ln\ln(2t)} \ge
    \frac{120(\ln\frac{41.6|S||A|}{\delta} + 1)}{\beta\xi^2}
    \max(480\eta^2\gamma^2\|v\|_\infty^2, 1)$$ and for $u \in \{1, 2, \infty\}$, (31)–(33) hold:
    $$\begin{aligned} \|\hat\nabla - \mathbb E\hat\nabla\|_u &\le 4\kappa/\beta, \\
    \|\mathbb E\hat\nabla - \nabla J_D(v)\|_u &\le 2(1 + \gamma)\xi\kappa, \\
    \mathbb E\|\hat\nabla - \mathbb E\hat\nabla\|_2^2 &\le (1 + \gamma^2)(1 + 4\xi)\kappa/\beta.
    \end{aligned}$$""",
    reading="The expectation in (32) is conditional on B̂, as in (31) and (33); (37) repeats it.",
    uses=("reps.corollary5", "reps.lemma14.ii"),
    equations=("31", "32", "33", "34", "37"),
    method=METHOD
    + """ Expectations are exact given the counts, and (31) is taken at its worst sample. For each
    bound, the counts that come nearest to it are checked again with enclosures.""",
    proof=on_event(plug_in_gradient, VILLE, "the events of Lemmas 14 and 15"),
    lapses=(
        Lapse(
            r"""To pass from one entry of the bias to its norm, the proof says that the difference
            of the two estimators has at most two nonzero entries. Its expectation has more.""",
            r"""Take norms before the expectation: the bias is at most
            $(1 + \gamma)\sum q|\hat B - B| \le (1 + \gamma)\xi$ in $\ell_1$.""",
            cause=causes.NORM_OF_THE_BIAS,
        ),
    ),
    foil=Foil("0.99 times the bound in (33)", share=R("0.99")),
    **ESTIMATED,
)
def lemma18(
    M: MDP, eta: Real, v: Vector, delta: Real, xi: Real, seed: int, share: Number = 1, C: int = 480
) -> Conclusions:
    gamma, kappa = M.gamma, 1 + xi / least_q(M)
    noise_bound = 4 * kappa / least_q(M)
    biasedbound = 2 * (1 + gamma) * xi * kappa
    variance_bound = share * (1 + gamma**2) * (1 + 4 * xi) * kappa / least_q(M)

    first = samples_needed(M, eta, v, xi, R("41.6") * size(M) / delta, C)
    streams = Streams(M, first, delta, seed)
    B, ratio = streams.weights(eta, v)
    noises, variances = streams.noise(B * ratio)
    noise = Errors(noises, float(noise_bound))
    bias = Errors(streams.bias(B, ratio), float(biasedbound))
    variance = Errors(variances, float(variance_bound))
    eq34 = Errors(abs(ratio - 1), float(xi * kappa)), Errors(ratio - 1, float(kappa - 1))
    yield "failure probability", failure(noise, bias, variance, *eq34) <= delta

    def B_hat(errors: Errors) -> Table:
        return weights(empirical(M, streams.worst(errors)), eta, v)

    yield "(31)", [_largest_norm(x) <= noise_bound for x in Estimator(M, B_hat(noise)).noises()]
    error = minus(mean_gradient(M, B_hat(bias)), reps.gradient(M, KL(eta), v))
    yield "(32)", _largest_norm(error) <= biasedbound
    yield "(33)", Estimator(M, B_hat(variance)).variance() <= variance_bound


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
    p = yield proof
    true = entries(i, 1 * B(v, i))
    same = p.use(true_weights["candidate"], p.hypotheses)
    with p.show(""):
        flows = [
            p.termwise(f(mass(true), s) == f(candidate(v), s), same) for f in (inflow, marginal)
        ]
        ends = residual(mass(true), s), residual(candidate(v), s)
        p.qed(flows, ends, mean_flow(w=true), p.use(axioms.dual["gradient"], p.hypotheses))
    p.defined(p.use(candidates["Z"], p.hypotheses))


source = entries(s, (1 - gamma) * mu(s))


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
    p = yield proof
    p.know(mdp["γ"])
    with p.show("a sample"):
        p.qed(p.use(one_move["size"]), p.hypotheses)
    none = entries(i, 0 * q(i))
    moved = over_states(abs(residual(mass(w), s) - residual(none, s)))
    with p.each_term(l1(mean(w) - source) == moved, s) as same:
        flows = [p.termwise(f(none, s) == 0) for f in (inflow, marginal)]
        p.qed(flows, residual(none, s), mean_flow)
    whole = over_pairs(abs(mass(w)(i) - none(i)))
    less = p.termwise(whole <= top * over_pairs(q), mdp["q"], p.hypotheses, over=i)
    sign = p.termwise(whole >= 0)
    p.have("the mean", same, facts.stretch(lam=mass(w), w=none), less, sign, mdp["q"])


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
    p = yield proof
    true, lam = p.use(true_weights, p.hypotheses), candidate(v)
    moved = over_states(abs(residual(mass(w), s) - residual(lam, s)))
    exact = p.use(axioms.dual["gradient"], p.hypotheses)
    same = p.termwise(l1(mean(w) - gradient(v)) == moved, mean_flow, exact, over=s)
    error = over_pairs(abs(mass(w)(i) - lam(i)))
    less = p.termwise(
        error <= zeta * over_pairs(q(i) * B(v, i)), true, p["(near)"], p["Assumption 2"], over=i
    )
    p.qed(same, facts.stretch(lam=mass(w), w=lam), less, true, mdp["γ"])


def _squares() -> Any:
    return over_pairs(q(j) * w(j) ** 2, j)


def moment(w: Any, factor: Any = None) -> Any:
    """Σ q w² (1 + γ² − 2γ P(s|s,a)), or the same with another factor."""
    factor = 1 + gamma**2 - 2 * gamma * P(j, state(j)) if factor is None else factor
    return over_pairs(q(j) * w(j) ** 2 * factor, j)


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
    p = yield proof

    def along(d: Any) -> Any:
        return over_states((mean_at(w, s) - source(s)) * d(s))

    none, drift = source - source, mean(w) - source
    zeros = [p.termwise(x == 0) for x in (along(none), squared(none))]
    second = p.have("identity", spread_about(u=source), zeros)
    square = p.termwise(along(drift) == squared(drift)), p.termwise(squared(drift) >= 0)
    with p.each_term(moment(w) <= (1 + gamma**2) * _squares(), j) as less:
        signs = [gamma >= 0, q(j) >= 0, P(j, state(j)) >= 0]
        p.qed(p.have(signs, mdp(i=j, s=state(j))))
    p.have("bounds", spread_about(u=mean(w)), square, second, less)


second_moment_repaired = second_moment.repaired(
    _second_moment,
    reading="",
    foil=Foil("0.99 (1 + γ²) in the last line", share=R("0.99")),
)


@step(
    "reps.lemma18.step5",
    step_of="reps.lemma18",
    title="The frequencies are not much too small",
    lead=r"Lemma 14 with $\epsilon = \xi/\sqrt{120}$ bounds $q/\hat q$ by the left side.",
    over=XI,
)
def frequencies(xi: Real) -> Conclusions:
    yield 1 / (1 - R("3.69") * xi / sqrt(120)) <= 1 + 4 * xi


def mass(w: Any) -> Any:
    return entries(i, q(i) * w(i))


@ANY_MDP.lemma
def largest_norm() -> Stating:
    yield assume(l1(u) <= bound)
    yield within(u, bound)
    p = yield proof
    with p.show(forall(s, is_state(s), abs(u(s)) <= l1(u))) as entry:
        p.use(at_least_a_term(f=lambda s: abs(u(s)), k=s, **STATES))
    largest = p.use(facts.sup_at_most(v=u), entry, p.hypotheses)
    squares = p.termwise(squared(u) <= bound * l1(u), entry, p.hypotheses)
    p.qed(largest, squares, p.termwise(l1(u) >= 0), p.hypotheses)
    p.defined(mdp["sizes"])


def picked(term: Any, point: Any) -> Any:
    """Σ_s [s = point] term(s) is term(point)."""
    return single_term(f=term, k=point, **STATES)


@ANY_MDP.lemma
def mean_flow() -> Stating:
    """The mean is the flow that qw fails to balance."""
    yield forall(s, is_state(s), mean_at(w, s) == residual(mass(w), s))
    p = yield proof
    p.know(mdp)
    with p.show(""):
        lam, base = mass(w), (1 - gamma) * mu(s)
        flows = base * over_pairs(q(j), j) + gamma * inflow(lam, s) - marginal(lam, s)
        with p.each_term(expected(estimate(w, j, s2)(s)) == flows, j) as summed:
            rest, arriving = base - w(j) * _at(state(j)), over_states(_at(s, P(j, s2), s2), s2)
            inner = over_states(P(j, s2) * estimate(w, j, s2)(s), s2)
            split = rest * over_states(P(j, s2), s2) + gamma * w(j) * arriving
            p.qed(p.termwise(inner == split), picked(lambda k: P(j, k), s), mdp["P"](i=j))
        p.qed(summed, mean_at(w, s), residual(lam, s), mdp["q"])


@ANY_MDP.lemma
def one_move() -> Stating:
    """The size of one sample's move, and its squared distance from u."""
    d, sample = u - source, estimate(w, j, s2)
    yield assume(is_pair(j), is_state(s2))
    yield "size", l1(sample - source) <= (1 + gamma) * abs(w(j))
    length = w(j) ** 2 * (1 + gamma**2 - 2 * gamma * _at(state(j), 1, s2))
    along = w(j) * (gamma * d(s2) - d(state(j)))
    yield "distance", squared(sample - u) == length - 2 * along + squared(d)
    p = yield proof
    signs = p.have([gamma >= 0, is_state(state(j))], mdp["γ"], mdp["states"](i=j))
    to, away = over_states(_at(s2)), over_states(_at(state(j)))
    ones = [p.use(picked(lambda _: 1, point), signs) for point in (s2, state(j))]
    size = gamma * abs(w(j)) * to + abs(w(j)) * away
    p.have("size", p.termwise(l1(sample - source) <= size, signs), ones)
    loop = 2 * gamma * _at(state(j), 1, s2)
    length = w(j) ** 2 * gamma**2 * to + w(j) ** 2 * (1 - loop) * away
    along = w(j) * gamma * over_states(_at(s2, d(s))) - w(j) * over_states(_at(state(j), d(s)))
    expanded = p.termwise(squared(sample - u) == length - 2 * along + squared(d))
    p.have("distance", expanded, ones, [p.use(picked(d, x), signs) for x in (s2, state(j))])


@ANY_MDP.lemma
def spread_about() -> Stating:
    d = u - source
    along = over_states((mean_at(w, s) - source(s)) * d(s))
    yield spread(w, u) == moment(w) - 2 * along + squared(d)
    p = yield proof
    d, lam = u - source, mass(w)
    onward, here = over_pairs(lam(j) * ahead(d, j), j), over_pairs(d(state(j)) * lam(j), j)
    parts = moment(w) - 2 * gamma * onward + 2 * here + squared(d) * over_pairs(q(j), j)
    with p.each_term(expected(squared(estimate(w, j, s2) - u)) == parts, j) as summed:
        own = p.have([is_state(state(j)), over_states(P(j, s2), s2) == 1], mdp(i=j))
        inner = over_states(P(j, s2) * squared(estimate(w, j, s2) - u), s2)
        level = w(j) ** 2 * (1 + gamma**2) + 2 * w(j) * d(state(j)) + squared(d)
        loop = over_states(_at(state(j), P(j, s2), s2), s2)
        split = level * over_states(P(j, s2), s2) - 2 * gamma * w(j) ** 2 * loop
        split -= 2 * gamma * w(j) * ahead(d, j)
        with p.each_term(inner == split, s2) as each:
            p.qed(p.use(one_move["distance"]))
        p.qed(each, own, p.use(picked(lambda k: P(j, k), state(j)), own))
    flows = gamma * over_states(inflow(lam, s) * d(s)) - over_states(d(s) * marginal(lam, s))
    net = p.termwise(along == flows, mean_flow, residual(lam, s), over=s)
    regrouped = facts.transposed(lam=lam, v=d), facts.by_state(g=d, f=lam)
    p.qed(summed, net, regrouped, spread(w, u), mdp["q"])


@lemma
def _second() -> Stating:
    x, y, z = map(real, "xyz")
    yield assume(x > 0, x <= (1 + 4 * xi) * y, between(0, z, top))
    yield x * z**2 <= (1 + 4 * xi) * top * (y * z)

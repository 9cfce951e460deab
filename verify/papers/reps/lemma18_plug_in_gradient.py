"""Lemma 18: the noise, the bias and the variance of the plug-in gradient."""

from verify import flat
from verify.papers.reps.theory.batches import *
from verify.solvers.reps import weights

from .corollary5_sampled_weights import ACCURACY, B_t, accurate, enough, one_batch, true_weights
from .instances.simulation import RARE_JUMP, SAMPLES, on_streams
from .kl_candidate import candidates

ESTIMATE = r"""The estimate $\hat\nabla(w; j, s')$ has the weights $w$, and one sample from
    $q \times P$, which goes from the pair $j$ to the state $s'$."""
bound, top, zeta = real("bound"), real("top", "b"), real("zeta")
source, _MASS = entries(s, (1 - gamma) * mu(s)), entries(i, q(i) * w(i))
_SQUARES = over_pairs(q(j) * w(j) ** 2, j)
ODDS, _KAPPA = R("41.6") * S * actions / delta, 1 + xi / beta


@define(r"\|#1\|_{1, 2, \infty} \le #2", u, bound)
def within(u: Any, bound: Any) -> Any:
    return [l1(u) <= bound, squared(u) <= bound**2, sup(u) <= bound]


def with_batch(C: int) -> Setting:
    """The samples, tested from the first batch that is enough with this constant."""
    return on_streams(kl_sampled, enough(ODDS, C), 0, RARE_JUMP)


def _bounds(w: Any, share: Any = 1) -> list[Proposition]:
    """(31)–(34), for the weights w."""
    noise = within(estimate(w, j, s2) - mean(w), 4 / beta * _KAPPA)
    eq34 = [abs(w(i) - B(v, i)) <= xi * B(v, i) * _KAPPA, w(i) <= B(v, i) * _KAPPA]
    return [
        forall([j, s2], is_pair(j), is_state(s2), noise),
        within(mean(w) - gradient(v), 2 * (1 + gamma) * xi * _KAPPA),
        spread(w, mean(w)) <= share * (1 + gamma**2) * (1 + 4 * xi) / beta * _KAPPA,
        forall(i, is_pair(i), eq34),
    ]


@with_batch(480).theorem(
    "reps.lemma18",
    title="The noise, the bias and the variance of the plug-in gradient",
    lead=f"{SAMPLES} {ESTIMATE}",
    reading="""The bounds are (31)–(34). The expectation in (32) is conditional on B̂, as in (31) and
    (33); (37) repeats it. (31) is stated for every value of the further sample.""",
    uses=("reps.corollary5",),  # by way of one_batch, which is that corollary for any C ≥ 280
    equations=("31", "32", "33", "34", "37"),
    lapses=Lapse(
        r"""To pass from one entry of the bias to its norm, the proof says that the difference
        of the two estimators has at most two nonzero entries. Its expectation has more.""",
        r"""Take norms before the expectation: the bias is at most
        $(1 + \gamma)\sum q|\hat B - B| \le (1 + \gamma)\xi$ in $\ell_1$.""",
        cause=causes.NORM_OF_THE_BIAS,
    ),
    foil=Foil("0.99 times the bound in (33)", share=R("0.99")),
)
def lemma18(share: Any = 1, C: Any = 480) -> Stating:
    yield ACCURACY
    yield likely(delta, at_all_times(T, enough(ODDS, C), _bounds(B_t, share)))
    p = yield proof
    case = one_batch(C=C, odds=ODDS, risk=delta, delta=delta / (4 * S * actions))
    with given_events(p, "", p.use(case, mdp["sizes"])):
        (noise, _, variance, eq34), near = _bounds(B_t), p.have(accurate(v, B_t, xi))
        larger = p.have([beta > 0, 1 + xi <= _KAPPA], A2)
        found, bias = p.use(moments(w=B_t), near), mean(B_t) - gradient(v)
        sample = largest_norm(u=estimate(B_t, j, s2) - mean(B_t), bound=4 / beta * _KAPPA)
        p.have(noise, sample, found, larger)
        p.use(largest_norm(u=bias, bound=2 * (1 + gamma) * xi * _KAPPA), found, larger)
        p.have(variance, found, larger)
        p.have(eq34, true_weights["range"], larger, near)
    p.defined(candidates["Z"])


@kl_dual.lemma
def moments() -> Stating:
    """What accurate weights give, also where ξ exceeds β."""
    top, sample = (1 + xi) / beta, estimate(w, j, s2)
    yield from (assume(xi > 0, xi <= 1), assume("(near)", accurate(v, w, xi)))
    yield "noise", forall([j, s2], is_pair(j), is_state(s2), l1(sample - mean(w)) <= 4 * top)
    yield "bias", l1(mean(w) - gradient(v)) <= (1 + gamma) * xi
    yield "variance", spread(w, mean(w)) <= (1 + gamma**2) * (1 + xi) * top
    p = yield proof
    true = p.use(true_weights)
    each = forall(i, is_pair(i), [between(0, w(i), top), w(i) <= (1 + xi) * B(v, i)])
    size = p.have(each, p["(near)"], true)
    moves = p.use(two_entries(top=top), size)
    with p.show("noise"):
        p.qed(p.termwise(l1(sample - mean(w)) <= l1(sample - source) + l1(mean(w) - source)), moves)
    p.have("bias", p.use(bias(zeta=xi), p["(near)"]))
    with p.each_term(_SQUARES <= (1 + xi) * top * over_pairs(q(i) * B(v, i)), i) as less:
        p.qed(p.have(w(i) ** 2 <= top * (1 + xi) * B(v, i), size), A2)
    small = p.have(_SQUARES <= (1 + xi) * top, less, true)
    p.have("variance", p.use(second_moment_repaired["bounds"]), small)


def _near_weights(M: MDP) -> st.SearchStrategy[Instance]:
    v, errors = vectors(rationals(-2, 2), M.S), vectors(rationals(-1, 1), len(M.pairs))
    return st.fixed_dictionaries({"eta": magnitudes(-2, 1), "v": v, "errors": errors})


def _weighted(M: MDP, eta: Real, v: Any, errors: Any) -> dict[Any, Any]:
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
steps = KL_REPS.narrowed(
    facts=[mdp],
    step_of="reps.lemma18",
    lead=ESTIMATE,
    bind=_weighted,
    given=About("M", mdps(states=(1, 3), actions=(1, 2), rewards=(0, 1)), _near_weights),
    edges=[_JUMP],
    cost=8,
)


@steps.theorem(
    "reps.lemma18.step1",
    title="With the true weights the estimator is unbiased",
    foil=Foil("1.01 times the true weights", share=R("1.01")),
)
def unbiased(share: Any = 1) -> Stating:
    yield from DEFINED
    yield forall(s, is_state(s), mean_at(entries(i, share * B(v, i)), s) == gradient(v)(s))
    p = yield proof
    true, lam = entries(i, 1 * B(v, i)), candidate(v)
    own, same = entries(i, q(i) * true(i)), p.use(true_weights["candidate"], p.hypotheses)
    with p.show(""):
        flows = [p.termwise(x(own, s) == x(lam, s), same, over=i) for x in (inflow, marginal)]
        p.qed(flows, mean_flow(w=true), residual(own, s), residual(lam, s), gradient(v)(s))
    p.defined(p.use(candidates["Z"], p.hypotheses))


@steps.theorem(
    "reps.lemma18.step2",
    title="One sample moves at most two entries",
    foil=Foil("1.98 for 2", C=R("1.98")),
)
def two_entries(C: Any = 2) -> Stating:
    yield assume(forall(i, is_pair(i), between(0, w(i), top)))
    move = estimate(w, j, s2) - source
    yield "a sample", forall([j, s2], is_pair(j), is_state(s2), l1(move) <= C * top)
    yield "the mean", l1(mean(w) - source) <= C * top
    p = yield proof
    with p.show("a sample"):
        sign = p.have(between(0, w(j), top), p.hypotheses)
        p.qed(p.termwise(l1(move) <= w(j) * (gamma * _TO + _FROM), sign), _ONES, sign)
    signs, whole = [mdp["q"], p.hypotheses], over_pairs(_MASS)
    ends = [p.termwise(x, signs, over=i) for x in (whole >= 0, whole <= top * over_pairs(q))]
    p.have("the mean", p.use(outflow(lam=_MASS, u=mean(w)), mean_flow, signs), ends, mdp["q"])


@steps.theorem(
    "reps.lemma18.step3",
    title="The bias is the mean error of the weights",
    foil=Foil("0.99 (1 + γ) for 1 + γ", share=R("0.99")),
)
def bias(share: Any = 1) -> Stating:
    yield from (*DEFINED, assume("(near)", accurate(v, w, zeta)))
    yield l1(mean(w) - gradient(v)) <= share * (1 + gamma) * zeta
    p = yield proof
    true, known = entries(i, 1 * B(v, i)), p.use(true_weights["sum"], p.hypotheses)
    lam, exact = entries(i, q(i) * true(i)), p.use(unbiased, p.hypotheses)
    moved = over_states(abs(residual(_MASS, s) - residual(lam, s)))
    most = zeta * over_pairs(q(i) * B(v, i))
    same = p.termwise(l1(mean(w) - gradient(v)) == moved, mean_flow(w=[w, true]), exact, over=s)
    less = p.termwise(facts.apart(lam, _MASS) <= most, p["(near)"], A2, over=i)
    p.qed(same, facts.stretch(lam=_MASS, w=lam), less, known, mdp["γ"])


def moment(w: Any, factor: Any = None) -> Any:
    """Σ q w² (1 + γ² − 2γ P(s|s,a)), or the same with another factor."""
    factor = 1 + gamma**2 - 2 * gamma * P(j, state(j)) if factor is None else factor
    return over_pairs(q(j) * w(j) ** 2 * factor, j)


@steps.theorem(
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
)
def second_moment() -> Stating:
    second = expected(squared(estimate(w, j, s2)))
    printed = moment(w, gamma**2 + (1 - 2 * gamma) * P(j, state(j)))
    yield "variance", spread(w, mean(w)) <= second
    yield "identity", second == printed
    yield "bound", printed <= (1 + gamma**2) * _SQUARES


@second_moment.repairing(reading="", foil=Foil("0.99 (1 + γ²) in the last line", share=R("0.99")))
def second_moment_repaired(share: Any = 1) -> Stating:
    most = share * (1 + gamma**2) * _SQUARES
    yield "bounds", between(spread(w, mean(w)), spread(w, source), most)
    yield "identity", spread(w, source) == moment(w)
    p = yield proof
    sample, drift = estimate(w, j, s2), mean(w) - source
    with p.each_term(expected(squared(sample - source)) == moment(w), j) as lengths:
        row, loop = over_states(P(j, s2), s2), over_states(at(state(j), P(j, s2), s2), s2)
        inside = over_states(P(j, s2) * squared(sample - source), s2)
        split = w(j) ** 2 * (1 + gamma**2) * row - 2 * gamma * w(j) ** 2 * loop
        with p.each_term(inside == split, s2) as each:
            length = w(j) ** 2 * (gamma**2 * _TO + (1 - 2 * gamma * at(state(j), 1, s2)) * _FROM)
            p.qed(p.termwise(squared(sample - source) == length), _ONES)
        p.qed(each, picked(lambda k: P(j, k), state(j)), mdp(i=j, s=state(j)))
    second = p.have("identity", lengths, spread(w, source))
    along, noise = expected(inner(sample - mean(w), drift)), expected(squared(sample - mean(w)))
    apart = p.termwise(expected(squared(sample - source)) >= noise + 2 * along, over=[j, s2, s])
    less = p.termwise(moment(w) <= most, mdp(i=j, s=state(j)), over=j)
    p.have("bounds", uncorrelated(u=drift), apart, lengths, second, spread(w, mean(w)), less)


@steps.step(
    "reps.lemma18.step5",
    title="The frequencies are not much too small",
    over={"xi": reals(gt=0, lt=1)},
)
def frequencies(xi: Real) -> Conclusions:
    r"""Lemma 14 with $\epsilon = \xi/\sqrt{120}$ bounds $q/\hat q$ by the left side."""
    yield 1 / (1 - R("3.69") * xi / sqrt(120)) <= 1 + 4 * xi


@finite_mdp.lemma
def largest_norm() -> Stating:
    """A bound in ℓ1 is one in ℓ2 and in ℓ∞."""
    yield assume(l1(u) <= bound)
    yield within(u, bound)
    p = yield proof
    p.qed(facts.norms(x=u), p.hypotheses)


def picked(term: Any, point: Any) -> Any:
    """Σ_s [s = point] term(s) is term(point)."""
    return single_term(f=term, k=point, low=0, high=S - 1)


_TO, _FROM = over_states(at(s2)), over_states(at(state(j)))
_ONES = picked(lambda _: 1, [s2, state(j)]), mdp["states"](i=j)


@finite_mdp.lemma
def mean_flow() -> Stating:
    """The mean is the flow that qw fails to balance."""
    yield assume(is_state(s))
    yield mean_at(w, s) == residual(_MASS, s)
    p = yield proof
    base, arriving = (1 - gamma) * mu(s), over_states(at(s, P(j, s2), s2), s2)
    flows = base * over_pairs(q(j), j) + gamma * inflow(_MASS, s) - marginal(_MASS, s)
    with p.each_term(expected(estimate(w, j, s2)(s)) == flows, j) as summed:
        split = (base - w(j) * at(state(j))) * over_states(P(j, s2), s2) + gamma * w(j) * arriving
        row = p.termwise(over_states(P(j, s2) * estimate(w, j, s2)(s), s2) == split)
        p.qed(row, picked(lambda k: P(j, k), s), mdp["P"](i=j))
    p.qed(summed, mean_at(w, s), residual(_MASS, s), mdp["q"])


@finite_mdp.lemma
def outflow() -> Stating:
    """Apart from the source, the flow u of a table is at most 1 + γ times its mass."""
    yield assume("(flow)", is_mass(lam), forall(s, is_state(s), u(s) == residual(lam, s)))
    yield l1(u - source) <= (1 + gamma) * over_pairs(lam)
    p = yield proof
    into, out = inflow(lam, s), marginal(lam, s)
    with p.each_term(l1(u - source) <= gamma * over_states(into) + over_states(out), s) as each:
        p.qed(p["(flow)"], residual(lam, s), p.termwise(into >= 0), p.termwise(out >= 0))
    p.qed(each, facts.mass_kept(f=lam), facts.regrouped(f=lam))


@finite_mdp.lemma
def uncorrelated() -> Stating:
    """The noise has the mean 0 in every direction u."""
    sample = estimate(w, j, s2)
    yield expected(inner(sample - mean(w), u)) == 0
    p = yield proof
    along = (sample(s) - mean_at(w, s)) * u(s)
    with p.each_term(over_states(expected(along)) == 0, s) as level:
        parts = u(s) * (expected(sample(s)) - expected(1) * mean_at(w, s))
        p.qed(p.termwise(expected(along) == parts, over=[j, s2]), mean_at(w, s), mean_of_one)
    rows = over_pairs(over_states(q(j) * over_states(P(j, s2) * along, s2)), j)
    inner_first = p.termwise(expected(over_states(along)) == rows, over=j)
    p.qed(level, inner_first, p.have(rows == over_states(expected(along))))

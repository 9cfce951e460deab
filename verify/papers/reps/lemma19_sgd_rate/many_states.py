"""The last lines of the proofs of Lemmas 19 and 10, which need their lost factor |S|.

A step of SGD moves v by about τ_t in ℓ1, and v⋆ is about |S|/2 away. With probability at least
1/2 − δ, and large enough batches, the average keeps ‖v‖₁ ≤ 5 Σ τ_t, and convexity bounds its gap
from below. For δ < 1/8, a bound that is to hold with probability 1 − 3δ cannot lie below that.
"""

from ..instances.sgd_runs import WITNESS_10, WITNESS_19, many_states
from ..theory.concentration import *

S, eta, gamma, tau = integer("S", "|S|"), real("eta"), real("gamma"), real("tau")
_HYPOTHESES: dict[str, Any] = {
    "η > 0": eta > 0,
    "|S| is even": [S >= 2, S == 2 * floor(S / 2)],
    "0 ≤ γ < 1": [gamma >= 0, gamma < 1],
    "0 < δ < 1/8": [delta > 0, 8 * delta < 1],
    "T ≥ 1": T >= 1,
}
absorbing = Setting("many absorbing states", hypotheses=[assume(_HYPOTHESES)]).narrowed(
    facts=LEVELS,
    title="The last line of the proof, on many states",
    lead=r"""Take $|S|$ absorbing states with one action, of which half pay 1, with $\mu$ and $q$
    uniform. With the steps $\tau/\sqrt t$, the gap of $\bar v_T$ is at least $G_T(\tau)$ with
    probability $1/2 - \delta$. So the last line of the proof needs this.""",
    given=many_states(),
    method="""No run is made. The gap that a run keeps with probability at least 1/2 − δ has a
    closed form, which the book derives, and it is enclosed. So there is no false alarm. This is a
    necessary condition on one family of MDPs.""",
    cost=4,
)
_ODDS = exp(-eta)


@define("D", S, eta, gamma)
def _radius(S: Formula, eta: Formula, gamma: Formula) -> Formula:
    """That of Lemma 5, where β = ρ = 1/|S|."""
    return (1 + 3 * log(S) / eta) / (1 - gamma)


D = _radius(S, eta, gamma)


@define("G_T(#1)", tau)
def remaining(tau: Formula) -> Any:
    """The gap at 0, less what a distance of 10τ√T in ℓ1 can gain."""
    slope = (1 - gamma) * (1 - _ODDS) / ((1 + _ODDS) * S)
    return R(1, 2) + log((1 + _ODDS) / 2) / eta - slope * 10 * tau * sqrt(T)


def second_order_constant(S: Any, eta: Any, D: Any, beta: Any) -> Any:
    """c′."""
    return 2 * (S + 1) ** 2 * eta**2 * D**2 + 320 / beta**2 + 240


def largest(S: Any, eta: Any, D: Any, beta: Any, level: Any) -> Any:
    """The maximum in the bound of Lemma 19, where ``level`` is L_T."""
    return maximum((S + 1) * eta * D, (18 + 16 * sqrt(level)) / beta, 16)


def lemma10_bound(S: Any, eta: Any, D: Any, t: Any, level: Any) -> Any:
    """The last line of the proof of Lemma 10, where ``level`` is L_t."""
    return 72 * D**2 * S * eta / sqrt(t) * (5 + 4 * sqrt(level))


_ROOT, _MOST = sqrt(second_order_constant(S, eta, D, 1 / S)), largest(S, eta, D, 1 / S, L(T, delta))


@absorbing.theorem(
    "reps.lemma19.step10",
    step_of="reps.lemma19",
    erratum=Erratum(
        WITNESS_19,
        r"""The steps are so short that the iterates have gone only part of the way to $v_\star$
        when the bound is already of order $1/|S|$.""",
        "With its printed step, Lemma 19 needs a factor of order $|S|$.",
        cause=causes.EUCLIDEAN_DIAMETER,
    ),
)
def lemma19_end() -> Stating:
    yield remaining(D / (2 * _ROOT)) <= 36 * D / sqrt(T) * _MOST


@lemma19_end.repairing(foil=Foil("|S|/2,500 for |S|", share=R(1, 2500)))
def lemma19_end_repaired(share: Any = 1) -> Stating:
    yield remaining(D / (2 * _ROOT)) <= share * S * 36 * D / sqrt(T) * _MOST
    p = yield proof
    p.know(signs := p.have([(1 - gamma) * D >= 1, D >= 1], p.have(log(S) >= 0)))
    parts = p.have([(S + 1) * eta * D <= _MOST, _MOST >= 16, 18 * S <= _MOST], signs)
    root = p.use(root_of_c(m=_MOST, G=(S + 1) * eta * D, beta=1 / S), parts, signs)
    p.defined(small := p.have([_ROOT > 0, _ROOT <= 2 * _MOST], root))
    large = p.have([(1 - gamma) * D**2 >= 1, _MOST / _ROOT >= R(1, 2)], signs, small)
    p.qed(p.use(covered(tau=D / (2 * _ROOT), W=S * 36 * D * _MOST), large, small, signs))


_SIMPLE = assume({"η ≥ 4/β": eta >= 4 * S, "T ≥ 64|S|²η²D²/β": T >= 64 * S**3 * (eta * D) ** 2})


@absorbing.narrowed(_SIMPLE).theorem(
    "reps.lemma10.step5",
    step_of="reps.lemma10",
    erratum=Erratum(
        WITNESS_10,
        r"""As in Lemma 19, a gap near $1/4$ remains when the bound is of order $1/|S|$, up to
        logarithms. So no larger constant, and no power of a logarithm, mends it.""",
        "With its printed step, Lemma 10 needs a further factor of order $|S|$.",
        cause=causes.EUCLIDEAN_DIAMETER,
    ),
)
def lemma10_end() -> Stating:
    yield remaining(1 / (16 * S * eta)) <= lemma10_bound(S, eta, D, T, L(T, delta))


@lemma10_end.repairing(foil=Foil("|S|²/12,000 for |S|²", share=R(1, 12000)))
def lemma10_end_repaired(share: Any = 1) -> Stating:
    yield remaining(1 / (16 * S * eta)) <= share * S * lemma10_bound(S, eta, D, T, L(T, delta))
    p = yield proof
    p.know(signs := p.have([(1 - gamma) * D >= 1, D >= 1], p.have(log(S) >= 0)))
    factor = 5 + 4 * sqrt(L(T, delta))
    large = p.have((1 - gamma) * D**2 * factor >= 5, signs)
    p.qed(p.use(covered(tau=1 / (16 * S * eta), W=72 * D**2 * S**2 * eta * factor), large))


@absorbing.lemma
def covered() -> Stating:
    """Until the steps add up to |S|/10, a bound W/√T with so large a W is above every gap."""
    yield assume(tau > 0, 40 * (1 - gamma) * tau * W >= S)
    yield remaining(tau) <= W / sqrt(T)
    p = yield proof
    mean, slope = (1 + _ODDS) / 2, (1 - _ODDS) / (1 + _ODDS)
    odds = p.calculus([_ODDS > 0, _ODDS < 1, log(mean / _ODDS) == log(mean) + eta], eta > 0)
    tangents = log_tangent(x=[mean, mean / _ODDS])
    bent = p.have(log(mean) + _ODDS * (log(mean) + eta) <= 0, odds, tangents)
    start = p.have([R(1, 2) + log(mean) / eta <= slope / 2, slope > 0, slope < 1], bent, odds)
    way = 20 * (1 - gamma) * tau * sqrt(T) / S
    left = p.have(remaining(tau) <= slope * (1 - way) / 2, start, odds)
    p.qed(left, start, p.have([way > 0, 2 * way * (W / sqrt(T)) >= 1], p.hypotheses))


@scalars.step(
    "reps.lemma19.step8",
    step_of="reps.lemma19",
    title="The root of c′ is at most twice its largest part",
    over={"m": reals(ge=16), "G": reals(gt=0, le=lambda m: m), "beta": reals(ge=lambda m: 18 / m)},
)
def root_of_c(m: Real, G: Real, beta: Real) -> Conclusions:
    r"""Write $G = (|S| + 1)\eta D$, and let $m$ be at least $\max(G, 18/\beta, 16)$."""
    yield sqrt(2 * G**2 + 320 / beta**2 + 240) <= 2 * m

"""The proof of Corollary 2."""

from verify.arithmetic import R, log, sqrt
from verify.logic import Derivation, Stating, assume, implies, lemma, proof, real, total
from verify.papers.reps.corollary2_regularised_optimum.statement import absorbs, c_2, corollary2, xi
from verify.papers.reps.duality.statement import candidates, stationary, weak
from verify.papers.reps.lemma04_gradient_to_policy.statement import c, lemma4
from verify.papers.reps.lemma05_dual_bound.statement import D
from verify.papers.reps.model import axioms, facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.hypotheses import A3, DEFINED
from verify.papers.reps.model.run import T, iterate
from verify.papers.reps.model.settings import KL_REPS
from verify.papers.reps.model.symbols import (
    J_P,
    S,
    actions,
    beta,
    candidate,
    eta,
    gamma,
    gradient,
    induced,
    is_balanced,
    l1,
    optimum,
    over_states,
    pi_eta,
    residual,
    rho,
    s,
    v,
    visitation,
)
from verify.papers.reps.theorem1_dual_rate.proof import in_the_box, small_gradient
from verify.papers.reps.theorem1_dual_rate.statement import alpha, theorem1

x, y, z = map(real, "xyz")


@lemma(KL_REPS)
def one_state() -> Stating:
    """With one state every flow balances, and so every dual point gives the optimum."""
    yield from (*DEFINED, assume(S == 1))
    yield optimum <= J_P(visitation(induced(v)))


@proof(one_state)
def _(p: Derivation) -> None:
    own = candidate(v)
    net = over_states(residual(own, s))
    none = p.have(net == 0, facts.net_flow(lam=own), p.use(candidates["distribution"]))
    with p.show(is_balanced(own)) as balanced:
        p.qed(none, net, total(s, 0, S - 1 - 1, lambda s: residual(own, s)), p.hypotheses[-1])
    p.use(axioms.attained["policy"])
    p.qed(p.use(stationary["value"], balanced), p.use(weak(policy=pi_eta)), optimum)


@lemma(KL_REPS)
def constants() -> Stating:
    """c″ is the sum of the constants of Lemmas 4 and 5."""
    yield from (*DEFINED, A3)
    yield "sum", (1 + c) / (1 - gamma) + D == (2 + c_2) / (1 - gamma)
    yield "signs", [c >= 0, D > 0]


@proof(constants)
def _(p: Derivation) -> None:
    p.know(mdp)
    sizes = p.use(facts.small_beta), p.use(facts.small_rho)
    unit = p.have([beta <= 1, rho <= 1, S >= 1, actions >= 1], sizes)
    first, second = log(1 / (rho**3 * beta)), log(S * actions / (beta * rho))
    both = log(S * actions / (beta**2 * rho**4))
    logs = p.calculus([first + second == both, first >= 0, second >= 0], beta > 0, rho > 0, unit)
    p.qed(logs, c, D, c_2)


@lemma
def _root() -> Stating:
    yield assume(y >= 0, x**2 <= y**2)
    yield x <= y


@proof(_root)
def _(p: Derivation) -> None:
    p.qed()


@proof(corollary2)
def _(p: Derivation) -> None:
    p.know(mdp)
    v_T, power, reach = iterate(T), (S + 1) ** R(3, 2), (2 + c_2) / (1 - gamma)
    slope, loss = l1(gradient(v_T)), optimum - J_P(visitation(induced(v_T)))
    known = p.use(constants)
    radius = p.have([0 < D, D <= reach], known)
    enough = p.have(4 * eta * power * reach**2 <= xi * T, p["T is large"])
    started = p.have(T >= 1, enough, radius)
    with p.show(implies(S >= 2, loss <= xi)) as several:
        gap, flat = p.use(theorem1, started), p.use(small_gradient(v=v_T))
        squared_slope = p.have(
            (slope * T) ** 2 <= 8 * S * (alpha * D) ** 2, gap, flat, started, alpha
        )
        root = sqrt(2 * S)
        size = p.have(alpha > 0, alpha)
        rooted = p.use(_root(x=slope * T, y=2 * root * alpha * D), squared_slope, radius, size)
        scaled = p.have(2 * root * alpha <= 4 * power * eta, absorbs(S=S), alpha)
        small = p.have(slope * T <= 4 * power * eta * reach, rooted, scaled, radius)
        policy = p.use(lemma4(v=v_T, epsilon=slope))
        sign = p.have(slope >= 0, facts.norms["signs"](v=gradient(v_T)))
        lost = p.have(loss <= slope * reach, policy, p.use(in_the_box, started), known, sign)
        p.qed(
            p.have(loss * T <= 4 * eta * power * reach**2, lost, small, radius, started),
            enough,
            started,
        )
    p.qed(several, one_state(v=v_T), mdp["sizes"])

"""The proof of Lemma 19 as repaired, on its event."""

from verify.arithmetic import R, sqrt
from verify.logic import Derivation, Stating, assume, forall, implies, lemma, proof, real
from verify.papers.reps.lemma05_dual_bound.statement import D
from verify.papers.reps.lemma19_sgd_rate import box, steps, sums
from verify.papers.reps.lemma19_sgd_rate.descent import rate
from verify.papers.reps.lemma19_sgd_rate.event import (
    c_prime,
    largest,
    lemma19_on_event,
    schedule,
    xi,
)
from verify.papers.reps.model import facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.sgd import L, T, X, average, bias, delta, gap, noise, t, tau
from verify.papers.reps.model.symbols import S, beta, eta, gamma, l1, u

x, y, z = map(real, "xyz")


@lemma
def _roots() -> Stating:
    yield assume(x > 0, y > 0)
    yield [sqrt(x * y) == sqrt(x) * sqrt(y), sqrt(x / y) == sqrt(x) / sqrt(y), sqrt(x / y) > 0]


@proof(_roots)
def _(p: Derivation) -> None:
    p.calculus(p.statement.conclusions[""], x > 0, y > 0)


@lemma
def _kappa() -> Stating:
    """Here x is ξ, y is β, and z is γ."""
    yield assume(y > 0, x > 0, x <= y, z >= 0, z <= 1)
    yield [4 * (1 + x / y) / y <= 8 / y, 2 * (1 + z) * x * (1 + x / y) <= 8 * x]


@proof(_kappa)
def _(p: Derivation) -> None:
    p.calculus(p.statement.conclusions[""], y > 0, x > 0, x <= y, z >= 0, z <= 1)


@lemma
def _root_of_c() -> Stating:
    """Here x is (|S| + 1)ηD, y is β, and z is the maximum."""
    c = real("c")
    yield assume(x > 0, x <= z, y > 0, y <= 1, 34 / y <= z, c == 2 * x**2 + 320 / y**2 + 240)
    yield sqrt(c) <= R("1.6") * z


@proof(_root_of_c)
def _(p: Derivation) -> None:
    parts = p.have([z >= 34, 320 / y**2 <= R("0.28") * z**2], p.hypotheses[2:5])
    positive = p.have(real("c") > 0, p.hypotheses)
    square = p.have(real("c") <= R("2.56") * z**2, parts, p.hypotheses)
    p.defined(positive)
    p.qed(square, positive, p.have(z >= 0, parts))


@proof(lemma19_on_event)
def _(p: Derivation) -> None:
    p.know(mdp, p.have(D >= 1, p.use(box.wide)), p.have(sqrt(T) >= 1))
    m, root, C, answer = largest(T, delta), sqrt(L(T, delta)), sqrt(c_prime), gap(average(T))
    logs, bound = p.use(sums.logarithms), 36 * S * D / sqrt(T) * m
    p.know(p.have(c_prime > 0, c_prime), p.have(root >= 1, logs))
    p.defined(logs)
    with p.show(implies(S == 1, answer <= bound)) as constant:
        flat = p.use(box.gap_at_most(v=average(T))), p.use(box.bounded_gradient(v=average(T)))
        p.qed(p.have(answer <= 0, flat), p.have(bound >= 0, p.have(m >= 16, m)))
    with p.show(implies(S >= 2, answer <= bound)) as several:
        half = p.have(beta <= R(1, 2), p.use(facts.small_beta))
        with p.show(forall(t, t >= 1, tau(t) == D / (2 * C * sqrt(t)))) as sizes:
            p.qed(p.use(schedule), p.use(_roots(x=c_prime, y=t)))
        errors = l1(noise(t)) <= 8 / beta, l1(bias(t)) <= 4, l1(bias(t)) <= 8 * C / sqrt(t)
        with p.show(forall(t, t >= 1, errors)) as accurate:
            roots = p.use(_roots(x=c_prime, y=t))
            small = p.have([xi(t) > 0, xi(t) <= beta, xi(t) <= C / sqrt(t)], xi(t), roots)
            kappa = p.use(_kappa(x=xi(t), y=beta, z=gamma), small)
            biased = p.have(l1(bias(t)) <= 8 * xi(t), p["(32)"], kappa)
            p.qed(p.have(errors[0], p["(31)"], kappa), biased, small, half)
        wide = p.have(c_prime >= (eta * D) ** 2, c_prime, mdp["sizes"])
        room = p.have(eta * D <= C, wide), p.have(88 + 320 / beta**2 <= C * C, c_prime)
        summed = p.use(rate(C=C, K=C, k=8 * C, early=0, Y=X), room, sizes, accurate)
        parts = p.have([box.G <= m, 34 / beta <= m, root / beta <= m / 16, m >= 16], m)
        near = p.use(_root_of_c(x=box.G, y=beta, z=m, c=c_prime), parts, half, c_prime)
        total = p.use(steps.absorbed_repaired(S=S, m=m, y=root / beta, C=C), parts, near)
        terms = (4 * S + 1) * C + 4 * (8 * C) + R("35.2") * root / beta + 4
        within = p.have(terms <= 36 * S * m, total)
        p.qed(summed, p.use(sums.scaled(a=D / sqrt(T), x=terms, y=36 * S * m), within))
    p.qed(constant, several, mdp["sizes"])


@proof(steps.distance_repaired)
def _(p: Derivation) -> None:
    p.know(mdp, p.have(D >= 1, p.use(box.wide)))
    inside = p.use(facts.sup_at_most(v=D * u, bound=D), facts.sup_bounds(v=u), p.hypotheses[-1])
    p.use(box.in_the_box["ℓ∞"](v=D * u), inside)


@proof(steps.gradient_norm)
def _(p: Derivation) -> None:
    p.know(mdp)
    p.use(box.gradient_within(v=D * u))

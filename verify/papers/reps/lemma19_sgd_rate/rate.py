"""Lemma 19: the rate of projected SGD on the dual, with the plug-in gradient."""

from dataclasses import replace
from functools import partial

from verify import Claim, Number
from verify.claims.proving.events import on_event
from verify.papers.reps.theory import *
from verify.solvers.reps.sgd import Schedule

from ..instances.many_states import (
    FAMILY,
    ON_THE_FAMILY,
    family_statement,
    gap_of_a_run,
    many_states,
    radius,
)
from ..instances.sgd_runs import (
    ALGORITHM,
    EMPTY_BOUND,
    READING,
    RUN,
    Problem,
    confidence_term,
    second_order_constant,
    sgd_instances,
    two_rooms,
)
from ..lemma18_plug_in_gradient import lemma18
from ..theory import concentration, sgd
from ..theory.batches import VILLE
from ..theory.concentration import deltas, lnln, walk_exit
from ..theory.kl_facts import D
from ..theory.sgd import (
    SGD,
    L,
    T,
    X,
    average,
    bias,
    delta,
    gap,
    noise,
    short_runs,
    t,
    tau,
    within_boundary,
)
from . import box
from .box import G, bounded_gradient, gap_at_most, gradient_within, in_the_box, wide
from .descent import rate
from .sums import logarithms, scaled

UNCHECKED = (defines("35", "the number n(t) of samples at step t"),)


def lemma19_bound(schedule: Schedule, T: int) -> Number:
    """The bound as printed."""
    M, D = schedule.M, schedule.D
    noise = (18 + 16 * confidence_term(T, schedule.delta)) / least_q(M)
    return 36 * D / sqrt(T) * maximum((M.S + 1) * schedule.eta * D, noise, 16)


def _statement(factor: str) -> str:
    return rf"""Under Assumptions 1–3, let
    $D = \frac1{{1-\gamma}}\bigl(1 + \frac1\eta\log\frac{{|S||A|}}{{\beta\rho}}\bigr)$,
    $c' = 2(|S|+1)^2\eta^2D^2 + \frac{{320}}{{\beta^2}} + 240$, $\tau_t = D/(2\sqrt{{c't}})$ and
    $\xi_t = \min(\sqrt{{c'/t}}, \beta)$. {ALGORITHM} At step $t$ use $n$ fresh samples, where
    $$\frac{{n}}{{\ln\ln(2n)}} \ge \frac{{120(\ln\frac{{83.2|S||A|t^2}}{{\delta}} + 1)}}
    {{\beta\xi_t^2}}\max(280\eta^2\gamma^2\|v_t\|_\infty^2, 1).$$
    Let $L_T = \ln\ln(2T) + \ln\frac{{5.2}}{{\delta}}$. With probability at least $1 - 2\delta$, for
    all $T$, the average $\bar v_T$ of $v_1, \dots, v_T$ satisfies
    $$\begin{{aligned}} &J_D(\bar v_T) - J_D(v_\star) \\ &\quad\le \frac{{{factor}}}{{\sqrt T}}
    \max\Bigl((|S|+1)\eta D, \frac{{18 + 16\sqrt{{L_T}}}}{{\beta}}, 16\Bigr).\end{{aligned}}$$"""


WITNESS = many_states(10**4, 1000, 5 * 10**19)
_BOUND19 = r"""\frac{36 %s D}{\sqrt T}
    \max\Bigl((|S|+1)\eta D, \frac{18 + 16\sqrt{L_T}}{\beta}, 16\Bigr)"""


@claim(
    "reps.lemma19.step10",
    step_of="reps.lemma19",
    title="The last line of the proof, on many states",
    statement=family_statement(19, _BOUND19 % ""),
    hypotheses=FAMILY,
    erratum=Erratum(
        WITNESS,
        r"""The steps are so short that the iterates have gone only part of the way to $v_\star$
        when the bound is already of order $1/|S|$.""",
        "Lemma 19 needs a factor of order $|S|$.",
        cause=causes.EUCLIDEAN_DIAMETER,
    ),
    **ON_THE_FAMILY,
)
def lemma19_end(
    S: int, eta: Real, gamma: Real, delta: Real, T: int, power: int = 0, share: Number = 1
) -> Conclusions:
    D, beta = radius(S, eta, gamma), R(1, S)
    tau_1 = D / (2 * sqrt(second_order_constant(S, eta, D, beta)))
    largest = maximum((S + 1) * eta * D, (18 + 16 * confidence_term(T, delta)) / beta, 16)
    bound = share * S**power * 36 * D / sqrt(T) * largest
    yield "the gap that remains, and the bound", gap_of_a_run(S, eta, gamma, tau_1, T) <= bound


lemma19 = Claim(
    id="reps.lemma19",
    title="The rate of projected SGD with the plug-in gradient",
    statement=_statement("36 D"),
    reading=f"""{READING} Our copy of the statement is garbled, so D, which lacks ρ there, and the
    logarithm in (35) are taken from the proof. Each batch is read as fresh, since Lemma 18 is for
    a fixed v.""",
    uses=tuple(f"reps.lemma{n}" for n in (3, 5, 9, 12, 13, 18)),
    hypotheses=lemma19_end.hypotheses,
    conclusions=lemma19_end.conclusions,
    erratum=Erratum(
        WITNESS,
        r"""Take $|S| = 10^4$ absorbing states with one action, of which half pay 1, with $\mu$ and
        $q$ uniform. A step moves $v$ by about $\tau_t$ in $\ell_1$, while $v_\star$ is about
        $|S|/2$ away. So with probability at least $1/2 - \delta$, the average still has a large gap
        at a time when the bound has fallen below it.""",
        r"The rate $1/\sqrt T$ survives, with a further factor $|S|$.",
        cause=causes.EUCLIDEAN_DIAMETER,
    ),
    lapses=(
        Lapse(
            r"""The bias $b_t$ is defined as the gradient minus the mean of its estimate; Lemma 9
            needs the opposite sign.""",
            "Change the sign. Only norms of the bias enter the bound.",
            cause=causes.SIGN_OF_THE_BIAS,
        ),
        Lapse(
            "Lemma 12 gives twice the stated bound on the gradient: the box has diameter $2D$.",
            r"The gradient is a difference of two distributions, and $\eta D > 1$ if $|S| \ge 2$.",
            cause=causes.RADIUS_FOR_DIAMETER,
        ),
        Lapse(
            r"Lemma 9 bounds the gap at $v_{t+1}$, but the sum is of the gaps at $v_t$.",
            r"Add the gap at $v_1 = 0$, which is at most $2D$.",
            cause=causes.SHIFTED_SUM,
        ),
        Lapse(
            r"""The martingale bound (36) needs increments that are always bounded, but (31) bounds
            them only when every batch is accurate.""",
            "Set an increment to 0 when its batch is inaccurate, which is known beforehand.",
            cause=causes.MARTINGALE_TERM,
        ),
        Lapse(
            r"In our copy the stated $D$ lacks the $\rho$ that Lemma 5 and the proof have.",
            "Take the $D$ of Lemma 5.",
            cause=causes.LOST_SYMBOLS,
        ),
    ),
    **ON_THE_FAMILY,
)


def _rate(M: MDP, eta: Real, delta: Real, steps: int, seed: int, share: Number = 1) -> Conclusions:
    schedule = Schedule(M, eta, dual_radius(M, eta), delta)
    yield from Problem(schedule).run(
        steps, seed, lambda t: share * M.S * lemma19_bound(schedule, t)
    )


@define("c'", opaque=True)
def _c_prime() -> Any:
    return second_order_constant(S, eta, D, beta)


c_prime = _c_prime()


@define(r"\xi_{#1}", t, opaque=True)
def xi_at(t: Any) -> Any:
    return minimum(sqrt(c_prime / t), beta)


@define("m_{#1}(#2)", T, delta, opaque=True)
def largest(T: Any, delta: Any) -> Any:
    return maximum((S + 1) * eta * D, (18 + 16 * sqrt(L(T, delta))) / beta, 16)


SCHEDULED = Setting("projected SGD with the schedule of Lemma 19", SGD.bind, extends=SGD)


@SCHEDULED.theorem(
    "reps.lemma19.on_event",
    step_of="reps.lemma19",
    title="The repaired bound, on a run with accurate batches and ordinary noise",
    lead="Run Algorithm 3 with the step sizes of Lemma 19.",
    given=short_runs(),
    edges=[{**two_rooms("1/1000", 1, 8), "T": 8}],
    foil=Foil("a bound 40,000 times smaller", share=R(1, 40_000)),
    reading=f"""{READING} (31) and (32) are those of Lemma 18, in ℓ1. The martingale's bound is
    that of Lemma 13, with the scale U = 16D/β, the variance process tU², and m = U².""",
    method="It is tested on seeded runs of up to 8 steps, where the bound is empty.",
    cost=8,
)
def lemma19_on_event(share: Real | int = 1) -> Stating:
    kappa = 1 + xi_at(t) / beta
    yield from (*REGULAR, sgd.CONFIDENCE, assume(T >= 1))
    yield assume("(31)", forall(t, t >= 1, l1(noise(t)) <= 4 * kappa / beta))
    yield assume("(32)", forall(t, t >= 1, l1(bias(t)) <= 2 * (1 + gamma) * xi_at(t) * kappa))
    yield assume({"Lemma 13's event": within_boundary(X)})
    yield gap(average(T)) <= share * 36 * S * D / sqrt(T) * largest(T, delta)
    p = yield proof
    p.know(mdp, p.have(D >= 1, p.use(box.wide)), p.have(sqrt(T) >= 1))
    m, root, C, answer = largest(T, delta), sqrt(L(T, delta)), sqrt(c_prime), gap(average(T))
    logs, bound = p.use(logarithms), 36 * S * D / sqrt(T) * m
    p.know(p.have(c_prime > 0, c_prime), p.have(root >= 1, logs))
    p.defined(logs)
    with p.show(implies(S == 1, answer <= bound)) as constant:
        flat = p.use(gap_at_most(v=average(T))), p.use(bounded_gradient(v=average(T)))
        p.qed(p.have(answer <= 0, flat), p.have(bound >= 0, p.have(m >= 16, m)))
    with p.show(implies(S >= 2, answer <= bound)) as several:
        half = p.have(beta <= R(1, 2), p.use(facts.small_beta))
        with p.show(forall(t, t >= 1, tau(t) == D / (2 * C * sqrt(t)))) as sizes:
            p.qed(p.use(schedule), p.use(_roots(x=c_prime, y=t)))
        errors = l1(noise(t)) <= 8 / beta, l1(bias(t)) <= 4, l1(bias(t)) <= 8 * C / sqrt(t)
        with p.show(forall(t, t >= 1, errors)) as accurate:
            roots = p.use(_roots(x=c_prime, y=t))
            small = p.have(
                [xi_at(t) > 0, xi_at(t) <= beta, xi_at(t) <= C / sqrt(t)], xi_at(t), roots
            )
            kappa = p.use(_kappa(x=xi_at(t), y=beta, z=gamma), small)
            biased = p.have(l1(bias(t)) <= 8 * xi_at(t), p["(32)"], kappa)
            p.qed(p.have(errors[0], p["(31)"], kappa), biased, small, half)
        wide = p.have(c_prime >= (eta * D) ** 2, c_prime, mdp["sizes"])
        room = p.have(eta * D <= C, wide), p.have(88 + 320 / beta**2 <= C * C, c_prime)
        summed = p.use(rate(C=C, K=C, k=8 * C, early=0, Y=X), room, sizes, accurate)
        parts = p.have([G <= m, 34 / beta <= m, root / beta <= m / 16, m >= 16], m)
        near = p.use(_root_of_c(x=G, y=beta, z=m, c=c_prime), parts, half, c_prime)
        total = p.use(absorbed_repaired(S=S, m=m, y=root / beta, C=C), parts, near)
        terms = (4 * S + 1) * C + 4 * (8 * C) + R("35.2") * root / beta + 4
        within = p.have(terms <= 36 * S * m, total)
        p.qed(summed, p.use(scaled(a=D / sqrt(T), x=terms, y=36 * S * m), within))
    p.qed(constant, several, mdp["sizes"])


lemma19_repaired = lemma19.repaired(
    statement=_statement("36 |S| D"),
    given=sgd_instances(lambda M: magnitudes(-3, 3)),
    conclusions=_rate,
    proof=on_event(
        lemma19_on_event,
        VILLE,
        "the events of Lemma 18, for each batch, and of Lemma 13, for the noise",
        "a union bound over the steps",
    ),
    method=EMPTY_BOUND,
    edges=[two_rooms("1/1000", 1, 8), two_rooms("1/1000", 20, 1024)],
    foil=Foil("a bound 1,000 times smaller", share=R(1, 1000)),
    **RUN,
)


lemma19_end_repaired = lemma19_end.repaired(
    statement=family_statement(19, _BOUND19 % "|S|"),
    constants={"power": 1},
    foil=Foil("|S|/2,500 for |S|", share=R(1, 2500)),
)


@step(
    "reps.lemma19.step1",
    step_of="reps.lemma19",
    title="The batch of (35) is large enough for Lemma 18",
    lead=r"Write $y = \eta^2\gamma^2\|v_t\|_\infty^2$.",
    over={"y": reals(ge=0)},
    erratum=Erratum(
        {"y": Fraction(1)},
        "Condition (35) has 280 where Lemma 18 asks for 480.",
        "None: Lemma 18 holds with 280. Lemma 10's constant 525 comes from 280, and so stands.",
        cause=causes.SMALLER_BATCH,
    ),
)
def batch(y: Real) -> Conclusions:
    yield maximum(280 * y, 1) >= maximum(480 * y, 1)


batch_repaired = replace(
    lemma18,
    id="reps.lemma19.step1.repaired",
    step_of="reps.lemma19",
    title=batch.title,
    statement="Lemma 18 holds with 280 in place of 480. Its bound (32) is then (37).",
    conclusions=partial(lemma18.conclusions, C=280),
    equations=(),
    lapses=(),
    cost=5,
)


def _in_the_box(M: MDP) -> st.SearchStrategy[Instance]:
    return st.fixed_dictionaries({"eta": magnitudes(-2, 3), "u": vectors(rationals(-1, 1), M.S)})


def _corner(rare: str, eta: str) -> Instance:
    return {"M": two_rooms(rare, 1, 0)["M"], "eta": Fraction(eta), "u": (Fraction(1), Fraction(-1))}


_BOX: dict[str, Any] = {
    "step_of": "reps.lemma19",
    "given": About("M", regular_mdps(states=(1, 3), actions=(1, 2)), _in_the_box),
    "setting": KL_REPS,
    "edges": [_corner("1/2", "1000"), _corner("1/2", "1/100")],
    "cost": 5,
}
_IN_THE_BOX = (*REGULAR, assume({"v = Du lies in the box": sup(u) <= 1}))


@theorem(
    "reps.lemma19.step2",
    title="The distance from an iterate to the optimum",
    reading="What is checked is the deduction: of v_t the proof knows only that it is in the box.",
    erratum=Erratum(
        _corner("1/2", "1000"),
        "The box has radius $D$ and diameter $2D$.",
        "The bias term and the martingale term of the sum double. The constant 36 has room.",
        cause=causes.RADIUS_FOR_DIAMETER,
    ),
    **_BOX,
)
def distance(C: Real | int = 1) -> Stating:
    yield from _IN_THE_BOX
    yield sup(D * u - v_star) <= C * D


distance_repaired = distance.repaired(
    constants={"C": 2},
    foil=Foil("1.99 D for 2D", C=R("1.99")),
)


@proof(distance_repaired)
def _(p: Derivation) -> None:
    p.know(mdp, p.have(D >= 1, p.use(wide)))
    inside = p.use(facts.sup_at_most(v=D * u, bound=D), facts.sup_bounds(v=u), p.hypotheses[-1])
    p.use(in_the_box["ℓ∞"](v=D * u), inside)


@theorem(
    "reps.lemma19.step3",
    title="The gradient is bounded on the box",
    foil=Foil("an eighth of the bound", share=R(1, 8)),
    **_BOX,
)
def gradient_norm(share: Real | int = 1) -> Stating:
    yield from _IN_THE_BOX
    yield l1(gradient(D * u)) <= share * (S + 1) * eta * D
    p = yield proof
    p.know(mdp)
    p.use(gradient_within(v=D * u))


@claim(
    "reps.eq36",
    step_of="reps.lemma19",
    title="The noise terms cancel to within √T",
    statement=r"""Let $X_t$ be martingale differences with $|X_t| \le U$. With probability at least
    $1 - \delta$, for all $T$, $$-\sum_{t=1}^T X_t \le 2U\sqrt{T\ln\frac{2T^2}{\delta}}.$$""",
    reading="The printed bound has t for T. It follows from Azuma's inequality and a union bound.",
    method="""The differences are independent and take two values. The probability of crossing
    within 200 steps is enclosed. Nothing is sampled, so there is no false alarm.""",
    given=st.fixed_dictionaries({"p": rationals(0, "1/2", open_low=True), "delta": deltas()}),
    hypotheses={**concentration.CONFIDENCE, "0 < p ≤ 1/2": lambda p: [p > 0, 2 * p <= 1]},
    edges=[{"p": Fraction(1, 2), "delta": Fraction(1, 10**12)}],
    foil=Foil("1.1 U for 2U", C=R("1.1")),
    cost=4,
)
def eq36(p: Real, delta: Real, C: Number = 2) -> Conclusions:
    failure = walk_exit(p, 200, lambda T: Real(C * sqrt(T * log(2 * T**2 / delta))))
    yield "failure probability", failure <= delta


@step(
    "reps.lemma19.step4",
    step_of="reps.lemma19",
    title="The noise and the bias fit into c′",
    over={
        "gamma": reals(ge=0, lt=1),
        "beta": reals(gt=0, le=R(1, 2)),
        "xi": reals(gt=0, le=lambda beta: beta),
    },
    reading="""β ≤ 1/2, as the proof of Lemma 4 notes. Only an MDP with a single pair has a larger
    β, and its dual is constant.""",
)
def second_order(gamma: Real, beta: Real, xi: Real) -> Conclusions:
    kappa = 1 + xi / beta
    yield 80 / beta**2 * kappa**2 + 20 * (1 + gamma) ** 2 * xi**2 * kappa**2 <= 320 / beta**2 + 240
    yield 2 * (1 + gamma) * xi * kappa <= 8 * xi


@step(
    "reps.lemma19.step7",
    step_of="reps.lemma19",
    title="The choice of c balances two terms",
    lead=r"Take $c = D/(2\sqrt{c'})$.",
    over={"D": reals(gt=0), "c_prime": reals(gt=0, tex="c'")},
)
def balance(D: Real, c_prime: Real) -> Conclusions:
    c = D / (2 * sqrt(c_prime))
    yield equal(D**2 / (2 * c) + 2 * c * c_prime, 2 * D * sqrt(c_prime))


@step(
    "reps.lemma19.step8",
    step_of="reps.lemma19",
    title="The root of c′ is at most twice its largest part",
    lead=r"Write $G = (|S| + 1)\eta D$, and let $m$ be at least $\max(G, 18/\beta, 16)$.",
    over={
        "m": reals(ge=16),
        "G": reals(gt=0, le=lambda m: m),
        "beta": reals(ge=lambda m: 18 / m),
    },
)
def root_of_c(m: Real, G: Real, beta: Real) -> Conclusions:
    yield sqrt(2 * G**2 + 320 / beta**2 + 240) <= 2 * m


@step(
    "reps.lemma19.step9",
    step_of="reps.lemma19",
    title="The martingale term joins the maximum",
    lead=r"Write $G = (|S| + 1)\eta D$, put $U_1 = 8D/\beta$, and divide by $D\sqrt T$.",
    over={
        "G": reals(gt=0),
        "beta": reals(gt=0, le=1),
        "T": integers(ge=1),
        "delta": reals(gt=0, lt=1),
    },
    erratum=Erratum(
        {"G": Fraction(1000), "beta": Fraction(1, 4), "T": 100, "delta": Fraction(1, 100)},
        r"""Where $(|S| + 1)\eta D$ is the largest entry, the maximum does not grow, and so cannot
        absorb a positive term. Nor can $\ln\ln(2T)$ cover the $\ln T$ of (36) for all $T$.""",
        r"""Lemma 13 in place of (36) gives the iterated logarithm, and the sum of all terms, with
        the factors $2$ and $4|S|$ restored, is within $36|S|$.""",
        cause=causes.MARTINGALE_TERM,
    ),
)
def absorbed(G: Real, beta: Real, T: Real, delta: Real) -> Conclusions:
    before = 36 * maximum(G, 18 / beta, 16) + 16 / beta * sqrt(log(2 * T**2 / delta))
    noise = (18 + 16 * sqrt(lnln(2 * T) + log(R("5.2") / delta))) / beta
    yield before <= 36 * maximum(G, noise, 16)


def _absorbed(S: Real, m: Real, C: Real, y: Real) -> Conclusions:
    yield (4 * S + 33) * C + R("35.2") * y + 4 <= 36 * S * m


absorbed_repaired = absorbed.repaired(
    lead=r"""Let $m$ be the maximum in the bound, $C = \sqrt{c'}$ and $y = \sqrt{L_T}/\beta$, and
    divide the repaired sum by $D\sqrt T$.""",
    over={
        "S": integers(ge=2, tex="|S|"),
        "m": reals(ge=16),
        "C": reals(gt=0, le=lambda m: R("1.6") * m),
        "y": reals(gt=0, le=lambda m: m / 16),
    },
    conclusions=_absorbed,
    edges=(),
)


@SCHEDULED.axiom(
    "reps.axiom.schedule",
    title="The step sizes of Lemma 19",
    given=short_runs(),
    cost=8,
)
def schedule() -> Stating:
    yield from REGULAR
    yield forall(t, t >= 1, tau(t) == D / (2 * sqrt(c_prime * t)))


x, y, z = map(real, "xyz")


@lemma
def _roots() -> Stating:
    yield assume(x > 0, y > 0)
    yield [sqrt(x * y) == sqrt(x) * sqrt(y), sqrt(x / y) == sqrt(x) / sqrt(y), sqrt(x / y) > 0]
    p = yield proof
    p.calculus(p.statement.conclusions[""], x > 0, y > 0)


@lemma
def _kappa() -> Stating:
    """Here x is ξ, y is β, and z is γ."""
    yield assume(y > 0, x > 0, x <= y, z >= 0, z <= 1)
    yield [4 * (1 + x / y) / y <= 8 / y, 2 * (1 + z) * x * (1 + x / y) <= 8 * x]
    p = yield proof
    p.calculus(p.statement.conclusions[""], y > 0, x > 0, x <= y, z >= 0, z <= 1)


@lemma
def _root_of_c() -> Stating:
    """Here x is (|S| + 1)ηD, y is β, and z is the maximum."""
    c = real("c")
    yield assume(x > 0, x <= z, y > 0, y <= 1, 34 / y <= z, c == 2 * x**2 + 320 / y**2 + 240)
    yield sqrt(c) <= R("1.6") * z
    p = yield proof
    parts = p.have([z >= 34, 320 / y**2 <= R("0.28") * z**2], p.hypotheses[2:5])
    positive = p.have(real("c") > 0, p.hypotheses)
    square = p.have(real("c") <= R("2.56") * z**2, parts, p.hypotheses)
    p.defined(positive)
    p.qed(square, positive, p.have(z >= 0, parts))

"""Lemma 19: the rate of projected SGD on the dual, with the plug-in gradient."""

from verify import Claim, Number
from verify.papers.reps.theory.batches import *
from verify.solvers.reps.sgd import Schedule

from ..instances.many_states import (
    FAMILY,
    ON_THE_FAMILY,
    family_statement,
    gap_of_a_run,
    many_states,
    radius,
)
from ..instances.sgd_runs import ALGORITHM, READING, on_runs
from ..lemma18_plug_in_gradient import lemma18, tested_with
from ..theory.kl_facts import D
from .box import G, bounded_gradient, gap, gap_at_most, gradient_within, in_the_box, wide
from .descent import POOL, descent, gaps_within, in_each_step, terms
from .noise import large_enough, noisy
from .run import average

UNCHECKED = (defines("35", "the number n(t) of samples at step t"),)
WITNESS = many_states(10**4, 1000, 5 * 10**19)


def second_order_constant(S: Any, eta: Any, D: Any, beta: Any) -> Any:
    """c′."""
    return 2 * (S + 1) ** 2 * eta**2 * D**2 + 320 / beta**2 + 240


def largest(S: Any, eta: Any, D: Any, beta: Any, level: Any) -> Any:
    """The maximum in the bound, where ``level`` is L_T."""
    return maximum((S + 1) * eta * D, (18 + 16 * sqrt(level)) / beta, 16)


def _on_many_states(
    S: int, eta: Real, gamma: Real, delta: Real, T: int, power: int = 0, share: Number = 1
) -> Conclusions:
    D, beta = radius(S, eta, gamma), R(1, S)
    tau_1 = D / (2 * sqrt(second_order_constant(S, eta, D, beta)))
    m = largest(S, eta, D, beta, lnln(2 * T) + confidence(delta))
    bound = share * S**power * 36 * D / sqrt(T) * m
    yield "the gap that remains, and the bound", gap_of_a_run(S, eta, gamma, tau_1, T) <= bound


lemma19 = Claim(
    id="reps.lemma19",
    title="The rate of projected SGD with the plug-in gradient",
    statement=rf"""Under Assumptions 1–3, let
    $D = \frac1{{1-\gamma}}\bigl(1 + \frac1\eta\log\frac{{|S||A|}}{{\beta\rho}}\bigr)$,
    $c' = 2(|S|+1)^2\eta^2D^2 + \frac{{320}}{{\beta^2}} + 240$, $\tau_t = D/(2\sqrt{{c't}})$ and
    $\xi_t = \min(\sqrt{{c'/t}}, \beta)$. {ALGORITHM} At step $t$ use $n$ fresh samples, where
    $$\frac{{n}}{{\ln\ln(2n)}} \ge \frac{{120(\ln\frac{{83.2|S||A|t^2}}{{\delta}} + 1)}}
    {{\beta\xi_t^2}}\max(280\eta^2\gamma^2\|v_t\|_\infty^2, 1).$$
    Let $L_T = \ln\ln(2T) + \ln\frac{{5.2}}{{\delta}}$. With probability at least $1 - 2\delta$, for
    all $T$, the average $\bar v_T$ of $v_1, \dots, v_T$ satisfies
    $$\begin{{aligned}} &J_D(\bar v_T) - J_D(v_\star) \\ &\quad\le \frac{{36 D}}{{\sqrt T}}
    \max\Bigl((|S|+1)\eta D, \frac{{18 + 16\sqrt{{L_T}}}}{{\beta}}, 16\Bigr).\end{{aligned}}$$""",
    reading=f"""{READING} Our copy of the statement is garbled, so D, which lacks ρ there, and the
    logarithm in (35) are taken from the proof. Each batch is read as fresh, since Lemma 18 is for
    a fixed v.""",
    uses=tuple(f"reps.lemma{n}" for n in (3, 5, 9, 12, 13, 18)),
    hypotheses=FAMILY,
    conclusions=_on_many_states,
    erratum=Erratum(
        WITNESS,
        r"""Take $|S| = 10^4$ absorbing states with one action, of which half pay 1, with $\mu$ and
        $q$ uniform. A step moves $v$ by about $\tau_t$ in $\ell_1$, while $v_\star$ is about
        $|S|/2$ away. So with probability at least $1/2 - \delta$, the average still has a large gap
        at a time when the bound has fallen below it.""",
        r"""The fault is the step. With $\tau_t = 1/(2\eta\sqrt t)$ the printed bound holds, and
        with the printed step it needs a further factor $|S|$.""",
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


@define("c'", opaque=True)
def _c_prime() -> Any:
    return second_order_constant(S, eta, D, beta)


c_prime = _c_prime()


@define(r"\xi_{#1}", t, opaque=True)
def xi_at(t: Any) -> Any:
    return minimum(sqrt(c_prime / t), beta)


_ON_RUNS = on_runs(Schedule, lambda M: magnitudes(-3, 3), Fraction(1))
LEAD = r"""Algorithm 3 with the steps $\tau_t = c/\sqrt t$ has the iterates $v_t(c; h)$. Step
    $t$ draws a round $h^{(t)}$ of $\bar n + 1$ samples from $q \times P$. The first $n_t(v)$ give
    the weights at $v$, and the last one the gradient."""


def _rate(c: Any, factor: Any) -> Stating:
    """The lemma for the steps c/√t, with a further factor in its bound."""
    root, m = sqrt(L(t, delta)), largest(S, eta, D, beta, L(t, delta))
    yield from (CONFIDENT, assume(T >= 0), POOL)
    yield assume("(35)", in_each_step(large_enough(t, xi_at(t))))
    goal = gaps_within(2 * delta, c, factor * 36 * D / sqrt(t) * m)
    yield goal
    p = yield proof
    rare = p.have([beta > 0, beta <= 1, c_prime > 0], facts.small_beta, A2, c_prime)
    with p.show(implies(S == 1, goal)) as constant, given_events(p, goal):
        answer = average(c, t, omega)
        flat = p.have(gap(answer) <= 0, gap_at_most(v=answer), bounded_gradient(v=answer))
        p.qed(flat, p.have(D / sqrt(t) * m >= 0, p.have([m >= 16, sqrt(t) > 0])))
    with p.show(implies(S >= 2, goal)) as several:
        room, b = p.use(_steps), sqrt(c_prime)
        with p.show(forall(t, t >= 1, [xi_at(t) > 0, xi_at(t) <= b / sqrt(t)])) as accuracy:
            p.qed(xi_at(t), p.use(_roots(x=c_prime, y=t), rare), rare)
        found = p.use(descent(c=c, b=b, accuracy=xi_at), room, accuracy, rare, POOL, p["(35)"])
        with given_events(p, goal, found):
            within = p.have(terms(c, b, root) <= factor * 36 * D * m, p.use(_summed))
            p.qed(p.have(terms(c, b, root) / sqrt(t) <= factor * 36 * D / sqrt(t) * m, within))
    p.qed(constant, several, mdp["sizes"])
    p.defined(levels, rare)


_LONG, _PRINTED = 1 / (2 * eta), D / (2 * sqrt(c_prime))


@noisy.theorem(
    "reps.lemma19.repaired",
    title=lemma19.title,
    lead=LEAD,
    foil=Foil("a bound 100,000 times smaller", share=R(1, 10**5)),
    **_ON_RUNS,
)
def lemma19_repaired(share: Any = 1) -> Stating:
    yield from _rate(_LONG, share)


@noisy.theorem(
    "reps.lemma19.printed_step",
    step_of="reps.lemma19",
    title="The rate with the printed step",
    lead=LEAD,
    foil=Foil("a bound 100,000 times smaller", share=R(1, 10**5)),
    **_ON_RUNS,
)
def with_printed_step(share: Any = 1) -> Stating:
    yield from _rate(_PRINTED, share * S)


@noisy.lemma
def _steps() -> Stating:
    """Either step is short enough."""
    b = sqrt(c_prime)
    yield assume(S >= 2)
    yield [c_prime > 0, b >= eta * D, beta * b >= 17, b >= 1]
    yield [[c > 0, 2 * eta * c <= 1, 20 * c <= D * beta * b] for c in (_LONG, _PRINTED)]
    p = yield proof
    signs = p.have([beta > 0, eta * D >= 1, D >= 1, eta > 0], wide, A2)
    parts = p.have([c_prime >= (eta * D) ** 2, beta**2 * c_prime >= 320], c_prime, signs, S >= 2)
    roots = p.have([c_prime > 0, b >= eta * D, beta * b >= 17, b >= 1], parts, signs)
    p.qed(roots, signs)
    p.defined(roots)


@noisy.lemma
def _summed() -> Stating:
    b, root, m = sqrt(c_prime), sqrt(L(t, delta)), largest(S, eta, D, beta, L(t, delta))
    yield from (RANGES, assume(S >= 2))
    yield [terms(_LONG, b, root) <= 36 * D * m, terms(_PRINTED, b, root) <= S * 36 * D * m]
    p = yield proof
    room, logs = p.use(_steps), p.use(levels)
    signs = p.have(
        [beta > 0, beta <= 1, eta * D >= 1, D >= 1, root >= 1], wide, facts.small_beta, logs
    )
    parts = p.have([G <= m, 34 / beta <= m, root / beta <= m / 16], signs)
    near = p.use(_root_of_c(x=G, y=beta, z=m, c=c_prime), parts, signs, c_prime)
    scalar = absorbed_repaired(m=m, y=root / beta, C=b, x=1 / beta)
    p.use(
        _totals(a=m, b=b, y=root), signs, parts, near, room, p.use(scalar, parts, signs, near, room)
    )
    p.defined(logs, room)


@noisy.lemma
def _totals() -> Stating:
    """a is the maximum, b is √c′, and y is √L."""
    rest = 32 + 40 / beta + 8 * b + R("70.4") * y / beta
    yield assume(S >= 2, eta * D >= 1, b >= 1, b <= R("1.6") * a, G <= a, 4 * a + rest <= 29 * a)
    yield terms(_LONG, b, y) <= 36 * D * a
    yield terms(D / (2 * b), b, y) <= S * 36 * D * a
    p = yield proof
    price = p.have(28 + 40 / beta > 0, A2)
    for c, first, factor in (_LONG, 4 * S * eta * D, 1), (D / (2 * b), 4 * S * b, S):
        paid = p.have(c * (56 + 80 / beta) <= D * (28 + 40 / beta), p.have(2 * c <= D), price)
        whole = p.have(terms(c, b, y) <= D * (first + rest), paid)
        p.have(
            terms(c, b, y) <= factor * 36 * D * a,
            whole,
            p.have(first + rest <= factor * 36 * a, p.hypotheses[-6:]),
        )


_BOUND19 = r"""\frac{36 %s D}{\sqrt T}
    \max\Bigl((|S|+1)\eta D, \frac{18 + 16\sqrt{L_T}}{\beta}, 16\Bigr)"""


lemma19_end = Claim(
    id="reps.lemma19.step10",
    step_of="reps.lemma19",
    title="The last line of the proof, on many states",
    statement=family_statement(19, _BOUND19 % ""),
    hypotheses=FAMILY,
    conclusions=_on_many_states,
    erratum=Erratum(
        WITNESS,
        r"""The steps are so short that the iterates have gone only part of the way to $v_\star$
        when the bound is already of order $1/|S|$.""",
        "With its printed step, Lemma 19 needs a factor of order $|S|$.",
        cause=causes.EUCLIDEAN_DIAMETER,
    ),
    **ON_THE_FAMILY,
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


batch_repaired = kl_sampled.theorem(
    "reps.lemma19.step1.repaired",
    step_of="reps.lemma19",
    title=batch.title,
    lead="Lemma 18 holds with 280 in place of 480. Its bound (32) is then (37).",
    constants={"C": 280},
    **tested_with(280),
)(lemma18.lemma.write)


def _in_the_box(M: MDP) -> st.SearchStrategy[Instance]:
    return st.fixed_dictionaries({"eta": magnitudes(-2, 3), "u": vectors(rationals(-1, 1), M.S)})


def _corner(rare: str, eta: str) -> Instance:
    M = dense("1/100", [[[1, 0]], [[0, 1]]], [[0], [1]], mu=[1 - Fraction(rare), rare])
    return {"M": M, "eta": Fraction(eta), "u": (Fraction(1), Fraction(-1))}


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
        r"""Lemma 13 in place of (36) gives the iterated logarithm, and with the longer step the
        sum of all terms is within $36$.""",
        cause=causes.MARTINGALE_TERM,
    ),
)
def absorbed(G: Real, beta: Real, T: Real, delta: Real) -> Conclusions:
    before = 36 * maximum(G, 18 / beta, 16) + 16 / beta * sqrt(log(2 * T**2 / delta))
    noise = (18 + 16 * sqrt(lnln(2 * T) + log(R("5.2") / delta))) / beta
    yield before <= 36 * maximum(G, noise, 16)


def _absorbed(m: Real, C: Real, x: Real, y: Real) -> Conclusions:
    yield 4 * m + 32 + 40 * x + 8 * C + R("70.4") * y <= 29 * m


absorbed_repaired = absorbed.repaired(
    lead=r"""Let $m$ be the maximum in the bound, $C = \sqrt{c'}$, $x = 1/\beta$ and
    $y = \sqrt{L_T}/\beta$, and divide the repaired sum by $D\sqrt T$.""",
    over={
        "m": reals(ge=34),
        "C": reals(gt=0, le=lambda m: R("1.6") * m),
        "x": reals(gt=0, le=lambda m: m / 34),
        "y": reals(gt=0, le=lambda m: m / 16),
    },
    conclusions=_absorbed,
    edges=(),
)


x, y, z = map(real, "xyz")


@lemma
def _roots() -> Stating:
    yield assume(x > 0, y > 0)
    yield [sqrt(x * y) == sqrt(x) * sqrt(y), sqrt(x / y) == sqrt(x) / sqrt(y), sqrt(x / y) > 0]
    p = yield proof
    p.calculus(p.statement.conclusions[""], x > 0, y > 0)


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

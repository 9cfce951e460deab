"""Lemma 19: the rate of projected SGD on the dual, with the plug-in gradient."""

from verify.modelling import tex
from verify.papers.reps.theory.batches import *
from verify.solvers.reps import Schedule

from ..instances.sgd_runs import ALGORITHM, READING, WITNESS_19, on_runs
from ..lemma18_plug_in_gradient import lemma18, with_batch
from ..theory.kl_facts import D
from .descent import POOL, covers, descent, gaps_within, in_each_step, large_enough
from .many_states import largest, lemma19_end, root_of_c, second_order_constant
from .run import average, bounded_gradient, gap, in_the_box, running, wide

UNCHECKED = (defines("35", "the number n(t) of samples at step t"),)

lemma19 = lemma19_end.varied(
    id="reps.lemma19",
    step_of="",
    title="The rate of projected SGD with the plug-in gradient",
    statement=lambda: (
        rf"""Under Assumptions 1–3, let
    $D = \frac1{{1-{tex(gamma)}}}\bigl(1 + \frac1{{{tex(eta)}}}
    \log\frac{{|S||A|}}{{{tex(beta * rho)}}}\bigr)$,
    $c' = 2(|S|+1)^2\eta^2D^2 + \frac{{320}}{{\beta^2}} + 240$, $\tau_t = D/(2\sqrt{{c't}})$ and
    $\xi_t = \min(\sqrt{{c'/t}}, \beta)$. {ALGORITHM} At step $t$ use $n$ fresh samples, where
    $$\frac{{n}}{{\ln\ln(2n)}} \ge \frac{{120(\ln\frac{{83.2|S||A|t^2}}{{\delta}} + 1)}}
    {{\beta\xi_t^2}}\max(280\eta^2\gamma^2\|v_t\|_\infty^2, 1) \tag{{35}}$$
    Let $L_T = \ln\ln(2T) + \ln\frac{{5.2}}{{\delta}}$. With probability at least $1 - 2\delta$, for
    all $T$, the average $\bar v_T$ of $v_1, \dots, v_T$ satisfies
    $$\begin{{aligned}} &J_D(\bar v_T) - {tex(J_D(v_star))} \\ &\quad\le \frac{{36 D}}{{\sqrt T}}
    \max\Bigl((|S|+1)\eta D, \frac{{18 + 16\sqrt{{L_T}}}}{{\beta}}, 16\Bigr).\end{{aligned}}$$"""
    ),
    reading=f"""{READING} Our copy of the statement is garbled, so D, which lacks ρ there, and the
    logarithm in (35) are taken from the proof. Each batch is read as fresh, since Lemma 18 is for
    a fixed v.""",
    uses=tuple(f"reps.lemma{n}" for n in (3, 5, 9, 12, 13, 18)),
    erratum=Erratum(
        WITNESS_19,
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
)


@named("c'", opaque=True)
def c_prime() -> Any:
    return second_order_constant(S, eta, D, beta)


@define(r"\xi_{#1}", t, opaque=True)
def xi_at(t: Any) -> Any:
    return minimum(sqrt(c_prime / t), beta)


run = on_runs(running, Schedule, lambda M: magnitudes(-3, 3), Fraction(20))


def _rate(c: Any, factor: Any) -> Stating:
    """The lemma for the steps c/√t, with a further factor in its bound."""
    m, G = largest(S, eta, D, beta, L(t, delta)), (S + 1) * eta * D
    yield from (CONFIDENT, assume(T >= 0), POOL)
    yield assume("(35)", in_each_step(large_enough(xi_at(t))))
    yield (goal := gaps_within(2 * delta, c, factor * 36 * D / sqrt(t) * m))
    p = yield proof
    rare = p.have(c_prime > 0, A2, c_prime)
    with p.show(implies(S == 1, goal)) as constant, given_events(p, goal):
        flat = p.have(gap(answer := average(c, t, omega)) <= 0, bounded_gradient(v=answer))
        p.qed(flat, p.have(D / sqrt(t) * m >= 0, p.have([m >= 16, sqrt(t) > 0])))
    with p.show(implies(S >= 2, goal)) as several:
        b, signs = sqrt(c_prime), p.have([beta > 0, eta * D >= 1], wide, A2)
        parts = p.have([c_prime >= (eta * D) ** 2, beta**2 * c_prime >= 320], c_prime, signs)
        sizes = p.have([b >= eta * D, beta * b >= 17], parts, signs)
        with p.show(covers(b, m)) as large:
            ends = p.have([m >= 16, G > 0, G <= m, beta >= 18 / m], signs)
            p.qed(p.use(root_of_c(G=G, m=m), ends), c_prime)
        roots = p.calculus(forall([a, t], a > 0, t >= 1, sqrt(a / t) == sqrt(a) / sqrt(t)))
        rate = descent(c=c, b=b, accuracy=xi_at, most=entries(t, m), factor=factor)
        p.use(rate, sizes, signs, large, xi_at(t), roots(a=c_prime), rare, POOL, p["(35)"])
    p.qed(constant, several, mdp["sizes"])
    p.defined(rare)


@run.theorem(
    "reps.lemma19.repaired",
    title=lemma19.title,
    foil=Foil("a bound 3,300 times smaller", share=R(1, 3300)),
)
def lemma19_repaired(share: Any = 1) -> Stating:
    yield from _rate(1 / (2 * eta), share)


@run.theorem(
    "reps.lemma19.printed_step",
    step_of="reps.lemma19",
    title="The rate with the printed step",
    foil=Foil("a bound 7,000 times smaller", share=R(1, 7000)),
)
def with_printed_step(share: Any = 1) -> Stating:
    yield from _rate(D / (2 * sqrt(c_prime)), share * S)


def _in_the_box(M: MDP) -> st.SearchStrategy[Instance]:
    return st.fixed_dictionaries({"eta": magnitudes(-2, 3), "u": vectors(rationals(-1, 1), M.S)})


def _corner(eta: str) -> Instance:
    M = dense("1/100", [[[1, 0]], [[0, 1]]], [[0], [1]], mu=["1/2", "1/2"])
    return {"M": M, "eta": Fraction(eta), "u": (Fraction(1), Fraction(-1))}


steps = kl_regular.narrowed(
    assume({"v = Du lies in the box": sup(u) <= 1}),
    step_of="reps.lemma19",
    given=About("M", regular_mdps(states=(1, 3), actions=(1, 2)), _in_the_box),
    edges=[_corner("1000"), _corner("1/100")],
    cost=5,
)


@steps.step(
    "reps.lemma19.step1",
    title="The batch of (35) is large enough for Lemma 18",
    over={"y": reals(ge=0)},
    erratum=Erratum(
        {"y": Fraction(1)},
        "Condition (35) has 280 where Lemma 18 asks for 480.",
        "None: Lemma 18 holds with 280. Lemma 10's constant 525 comes from 280, and so stands.",
        cause=causes.SMALLER_BATCH,
    ),
)
def batch(y: Real) -> Conclusions:
    r"""Write $y = \eta^2\gamma^2\|v_t\|_\infty^2$."""
    yield maximum(280 * y, 1) >= maximum(480 * y, 1)


batch_repaired = with_batch(280).theorem(
    "reps.lemma19.step1.repaired",
    step_of="reps.lemma19",
    title=batch.title,
    lead="Lemma 18 holds with 280 in place of 480. Its bound (32) is then (37).",
    constants={"C": 280},
)(lemma18.lemma.write)


@steps.theorem(
    "reps.lemma19.step2",
    title="The distance from an iterate to the optimum",
    reading="What is checked is the deduction: of v_t the proof knows only that it is in the box.",
    erratum=Erratum(
        _corner("1000"),
        "The box has radius $D$ and diameter $2D$.",
        "The bias term and the martingale term of the sum double. The constant 36 has room.",
        cause=causes.RADIUS_FOR_DIAMETER,
    ),
)
def distance() -> Stating:
    yield sup(D * u - v_star) <= D


@distance.repairing(foil=Foil("1.99 D for 2D", C=R("1.99")))
def distance_repaired(C: Real | int = 2) -> Stating:
    yield sup(D * u - v_star) <= C * D
    p = yield proof
    known = sup(u), p["v = Du lies in the box"], p.use(wide)
    p.use(in_the_box["ℓ∞"](v=D * u), p.use(facts.sup_at_most(v=D * u, bound=D), known))


@steps.theorem(
    "reps.lemma19.step3",
    title="The gradient is bounded on the box",
    foil=Foil("an eighth of the bound", share=R(1, 8)),
)
def gradient_norm(share: Real | int = 1) -> Stating:
    yield l1(gradient(D * u)) <= share * (S + 1) * eta * D
    p = yield proof
    p.qed(p.use(bounded_gradient(v=D * u)), p.use(wide))


@steps.step(
    "reps.lemma19.step4",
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


@steps.step(
    "reps.lemma19.step7",
    title="The choice of c balances two terms",
    over={"D": reals(gt=0), "c_prime": reals(gt=0, tex="c'")},
)
def balance(D: Real, c_prime: Real) -> Conclusions:
    r"""Take $c = D/(2\sqrt{c'})$."""
    c = D / (2 * sqrt(c_prime))
    yield equal(D**2 / (2 * c) + 2 * c * c_prime, 2 * D * sqrt(c_prime))

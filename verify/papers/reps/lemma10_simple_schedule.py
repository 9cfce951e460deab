"""Lemma 10: the rate of projected SGD, with a simpler schedule."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from verify import Claim, Number
from verify.claims.proving.events import on_event
from verify.papers.reps.theory import *
from verify.solvers.reps.sgd import Schedule, SimpleSchedule

from .duality import candidates
from .instances.many_states import (
    FAMILY,
    ON_THE_FAMILY,
    family_statement,
    gap_of_a_run,
    many_states,
    radius,
)
from .instances.sgd_runs import (
    ALGORITHM,
    EMPTY_BOUND,
    READING,
    RUN,
    Problem,
    confidence_term,
    large_etas,
    second_order_constant,
    sgd_instances,
    two_rooms,
)
from .lemma19_sgd_rate import box
from .lemma19_sgd_rate.box import total_flow
from .lemma19_sgd_rate.descent import rate
from .lemma19_sgd_rate.sums import logarithms, scaled
from .theory.batches import VILLE
from .theory.kl_facts import D
from .theory.sgd import (
    CONFIDENCE,
    SGD,
    B_hat,
    L,
    T,
    X,
    average,
    bias,
    delta,
    drawn,
    estimate,
    expected,
    gap,
    masses,
    noise,
    pair,
    point,
    run,
    short_runs,
    successor,
    t,
    tau,
    within_boundary,
)


def lemma10_bound(schedule: Schedule, t: int) -> Number:
    """The last line of the proof of Lemma 10."""
    scale = 72 * schedule.D**2 * schedule.M.S * schedule.eta / sqrt(t)
    return scale * (5 + 4 * confidence_term(t, schedule.delta))


def lemma10_start(M: MDP, eta: Real) -> int:
    """The first t of which Lemma 10 speaks."""
    return ceil(64 * (M.S * eta * dual_radius(M, eta)) ** 2 / least_q(M))


def _statement(step: str, samples: str) -> str:
    return rf"""Under Assumptions 1–3, let $\eta \ge 4/\beta$ and
    $\tau_t = 1/({step}\eta\sqrt t)$, with the $D$ of Lemma 5. {ALGORITHM} At step $t$ use
    $$n(t) \ge \frac{{525\,t\,(\ln\frac{{100|S||A|t^2}}{{\delta}} + 1)^3}}{{\beta|S|^2}}$$
    {samples}. With probability at least $1 - 3\delta$, for all
    $t \ge 64|S|^2\eta^2D^2/\beta$, the average $\bar v_t$ of the iterates satisfies
    $$J_D(\bar v_t) \le J_D(v_\star) + \tilde O\Bigl(\frac{{D^2|S|\eta}}{{\sqrt t}}\Bigr).$$"""


WITNESS = many_states(10**5, 4 * 10**5, 25 * 10**29)
_BOUND10 = r"\frac{72 D^2 |S|%s\eta}{\sqrt T}\bigl(5 + 4\sqrt{L_T}\bigr)"


@claim(
    "reps.lemma10.step5",
    step_of="reps.lemma10",
    title="The last line of the proof, on many states",
    statement=family_statement(10, _BOUND10 % ""),
    hypotheses={
        **FAMILY,
        "η ≥ 4/β": lambda S, eta: eta >= 4 * S,
        "T ≥ 64|S|²η²D²/β": lambda S, eta, gamma, T: (
            T >= 64 * S**3 * (eta * radius(S, eta, gamma)) ** 2
        ),
    },
    erratum=Erratum(
        WITNESS,
        r"""As in Lemma 19, a gap near $1/4$ remains when the bound is of order $1/|S|$, up to
        logarithms. So no larger constant, and no power of a logarithm, mends it.""",
        "With its printed step, Lemma 10 needs a further factor of order $|S|$.",
        cause=causes.EUCLIDEAN_DIAMETER,
    ),
    **ON_THE_FAMILY,
)
def lemma10_end(
    S: int, eta: Real, gamma: Real, delta: Real, T: int, power: int = 1, share: Number = 1
) -> Conclusions:
    scale = share * 72 * radius(S, eta, gamma) ** 2 * S**power * eta / sqrt(T)
    gap = gap_of_a_run(S, eta, gamma, 1 / (16 * S * eta), T)
    bound = scale * (5 + 4 * confidence_term(T, delta))
    yield "the gap that remains, and the bound", gap <= bound


lemma10 = Claim(
    id="reps.lemma10",
    title="The rate of projected SGD, with a simpler schedule",
    statement=_statement("16|S|", "samples, which may be reused"),
    reading=f"""{READING} The Õ hides the factor 72 (5 + 4√(ln ln 2t + ln(5.2/δ))) of the last line
    of the proof. The sample that gives each gradient is fresh.""",
    uses=("reps.lemma19",),
    hypotheses=lemma10_end.hypotheses,
    conclusions=lemma10_end.conclusions,
    erratum=Erratum(
        WITNESS,
        r"""Take $|S| = 10^5$ absorbing states with one action, of which half pay 1, with $\mu$ and
        $q$ uniform. With probability at least $1/2 - \delta$, a gap near $1/4$ remains at a time
        when the bound is of order $1/|S|$, up to logarithms. That is so for every large $|S|$, so
        no constant and no power of a logarithm in the $\tilde O$ covers it.""",
        r"The fault is the step. With $\tau_t = 1/(2\eta\sqrt t)$ the printed bound holds.",
        cause=causes.EUCLIDEAN_DIAMETER,
    ),
    lapses=(
        Lapse(
            r"""Lemma 19 needs $\xi_t \le \beta$ at every step. Here $\xi_t = 8|S|\eta D/\sqrt t$
            exceeds 1 at the early steps, whose batches are too small for Lemma 18.""",
            r"""The steps with $\xi_t \ge 1$ have a gap of at most $4D$ each, which the bound
            absorbs. For the others the proof of Lemma 18 needs only $\xi_t < 1$.""",
            cause=causes.EARLY_STEPS,
        ),
        Lapse(
            r"""Reused samples make $v_t$ depend on the batch, but Lemma 18 is for a fixed $v$.""",
            r"""The error of $\hat W$ is linear in $v$, so a union bound over the corners of the box
            covers every $v$. That takes a batch $1 + |S|/8$ times as large.""",
            cause=causes.REUSED_SAMPLES,
        ),
        Lapse(
            r"""The first batches can miss a pair, and its $\hat W$ is then $0/0$. With $10^4$
            states, one action, $q$ uniform and $\delta = 1/10$, the first has 264 samples.""",
            r"""Put $\hat W = 0$ there. An accurate batch has every pair, and the early steps are
            bounded whatever their estimates are.""",
            cause=causes.EARLY_STEPS,
        ),
    ),
    **ON_THE_FAMILY,
)


@dataclass(frozen=True)
class LongerSteps(SimpleSchedule):
    """The schedule of Lemma 10 as repaired: steps 8|S| times as long, and fresh batches."""

    reuses_samples: ClassVar[bool] = False

    def tau(self, t: int) -> Number:
        return 8 * self.M.S * super().tau(t)


def _rate(M: MDP, eta: Real, delta: Real, steps: int, seed: int, share: Number = 1) -> Conclusions:
    schedule = LongerSteps(M, eta, dual_radius(M, eta), delta)
    yield from Problem(schedule).run(steps, seed, lambda t: share * lemma10_bound(schedule, t))
    yield Measured("steps run, over the first t that applies", R(steps, lemma10_start(M, eta)))


C = 8 * S * eta * D
early = C**2
"""The last step at which ξ_t = C/√t is at least 1."""


def weights_within(t: Any, xi: Any) -> Proposition:
    """Corollary 5's event, for the batch of step t."""
    B = candidate(point(t))(i) / q(i)
    return forall(i, is_pair(i), abs(B_hat(t)(i) - B) <= xi * B)


def later(t: Any) -> Any:
    return cases(t > early, X(t), 0)


SIMPLE = Setting(
    "projected SGD with the repaired schedule of Lemma 10", partial(drawn, LongerSteps), extends=SGD
)


@SIMPLE.theorem(
    "reps.lemma10.on_event",
    step_of="reps.lemma10",
    title="The printed bound, with longer steps, accurate later batches and ordinary noise",
    lead=r"Run Algorithm 3 with $\tau_t = 1/(2\eta\sqrt t)$.",
    given=short_runs(large_etas),
    edges=[{**two_rooms("49/100", 9, 8), "T": 8}],
    foil=Foil("a bound 80,000 times smaller", share=R(1, 80_000)),
    reading=f"""{READING} The martingale's bound is that of Lemma 13, with the scale U = 16D/β, the
    variance process tU², and m = U². The lemma's lower bound on T is not needed.""",
    method="""It is tested on seeded runs of up to 8 steps. All of those steps are early, so both
    events hold of themselves, and the bound is empty.""",
    cost=8,
)
def lemma10_on_event(share: Real | int = 1) -> Stating:
    yield from (*REGULAR, CONFIDENCE, assume(T >= 1), assume({"η ≥ 4/β": eta >= 4 / beta}))
    accurate = forall(t, t >= 1, t > early, weights_within(t, C / sqrt(t)))
    yield assume({"Corollary 5's event": accurate, "Lemma 13's event": within_boundary(later)})
    yield gap(average(T)) <= share * 72 * D**2 * S * eta / sqrt(T) * (5 + 4 * sqrt(L(T, delta)))
    p = yield proof
    p.know(mdp, p.have(D >= 1, p.use(box.wide)), p.have(sqrt(T) >= 1))
    logs, root, size = p.use(logarithms), sqrt(L(T, delta)), eta * D
    small = p.have(beta <= 1, p.use(facts.small_beta))
    large = p.have([eta >= 4, 1 / beta <= eta / 4], small, p["η ≥ 4/β"])
    wide = p.have([size >= eta, size >= 4, C > 0], large)
    p.know(p.have(root >= 1, logs), wide)
    square = p.have(1 / beta**2 <= size**2 / 16, large, wide)
    fits = p.have(88 + 320 / beta**2 <= size * (26 * size), square, wide)
    sizes = p.have(forall(t, t >= 1, tau(t) == D / (2 * size * sqrt(t))), p.use(schedule))
    soon = p.have(forall(t, t >= 1, t <= early, 2 * C / sqrt(t) >= 2))
    bounds = l1(noise(t)) <= 8 / beta, l1(bias(t)) <= 4, l1(bias(t)) <= 2 * C / sqrt(t)
    with p.show(forall(t, t >= 1, t > early, bounds)) as late:
        below = p.have(C / sqrt(t) <= 1)
        p.qed(p.use(errors(T=t, xi=C / sqrt(t)), below, p["Corollary 5's event"]), below)
    summed = p.use(
        rate(C=size, K=26 * size, k=2 * C, early=early, Y=later), fits, sizes, soon, late
    )
    terms = 4 * S * size + 26 * size + 8 * C + R("35.2") * root / beta + 4
    bound = 72 * S * size * (5 + 4 * root)
    within = p.have(terms <= bound, p.use(_total(x=S, y=size, z=root, w=1 / beta), large, wide))
    p.defined(logs)
    p.qed(summed, p.use(scaled(a=D / sqrt(T), x=terms, y=bound), within))


lemma10_repaired = lemma10.repaired(
    statement=_statement("2", "fresh samples, or $1 + |S|/8$ times as many if they are reused"),
    given=sgd_instances(large_etas),
    conclusions=_rate,
    proof=on_event(
        lemma10_on_event,
        VILLE,
        "the events of Corollary 5, for each later batch and all of the box, and of Lemma 13",
        "a union bound over the steps, and over the corners of the box if samples are reused",
    ),
    method=EMPTY_BOUND
    + """ The lemma starts at t > 50,000 when there are two states. One run goes that far, in
    float64; the others are checked over their first steps, where the bound is not yet claimed.""",
    edges=[two_rooms("49/100", eta=8, steps=54_000)],
    foil=Foil("a bound 25,000 times smaller", share=R(1, 25_000)),
    **RUN | {"hypotheses": RUN["hypotheses"] | {"η ≥ 4/β": lambda M, eta: eta >= 4 / least_q(M)}},
)


lemma10_end_repaired = lemma10_end.repaired(
    statement=family_statement(10, _BOUND10 % "^2"),
    constants={"power": 2},
    foil=Foil("|S|²/12,000 for |S|²", share=R(1, 12000)),
)

_LARGE_ETA = {
    "S": integers(ge=1, tex="|S|"),
    "beta": reals(gt=0, le=1),
    "eta": reals(ge=lambda beta: 4 / beta),
    "D": reals(ge=1),
}
_SMALL = {"S": 2, "beta": Fraction(1, 4), "eta": Fraction(16), "D": Fraction(3)}


@step(
    "reps.lemma10.step1",
    step_of="reps.lemma10",
    title="The constant c′ when η is large",
    lead=r"The left side is the $c'$ of Lemma 19.",
    over=_LARGE_ETA,
    erratum=Erratum(
        _SMALL,
        r"""The proof writes $c'$ as the maximum of its three terms, and then $\sqrt{c'}$ as
        $8|S|\eta D$. The first is a sum, and the second only a bound.""",
        r"None: the proof of Lemma 19 works with any upper bound in place of $c'$.",
        severity="slip",
    ),
)
def c_prime(S: Real, eta: Real, D: Real, beta: Real) -> Conclusions:
    yield equal(second_order_constant(S, eta, D, beta), (8 * S * eta * D) ** 2)


def _c_prime_bound(S: Real, eta: Real, D: Real, beta: Real) -> Conclusions:
    yield second_order_constant(S, eta, D, beta) <= (8 * S * eta * D) ** 2


c_prime_repaired = c_prime.repaired(conclusions=_c_prime_bound)


@step(
    "reps.lemma10.step2",
    step_of="reps.lemma10",
    title="Late enough, ξ is at most β",
    lead=r"Write $C = 8|S|\eta D$, so that $\xi_t = C/\sqrt t$.",
    over={"C": reals(gt=0), "beta": reals(gt=0, le=1), "t": reals(ge=lambda C, beta: C**2 / beta)},
    erratum=Erratum(
        {"C": Fraction(768), "beta": Fraction(1, 4), "t": 4 * 768**2},
        r"The lemma's $t \ge 64|S|^2\eta^2D^2/\beta$ gives only $\xi_t \le \sqrt\beta$.",
        r"""Lemma 10 survives with its own threshold, since the bounds behind Lemma 18 need only
        $\xi_t < 1$.""",
        cause=causes.EARLY_STEPS,
    ),
)
def late(C: Real, beta: Real, t: Real) -> Conclusions:
    yield C / sqrt(t) <= beta


late_repaired = late.repaired(
    over={**late.over, "t": reals(ge=lambda C, beta: C**2 / beta**2)}, edges=()
)


@step(
    "reps.eq38",
    step_of="reps.lemma10",
    title="The sample size that (35) asks for",
    lead=r"""Write $w = \gamma\|v_t\|_\infty$. This is the right side of (35) with
    $\xi_t = 8|S|\eta D/\sqrt t$, without its logarithm.""",
    over=_LARGE_ETA | {"t": integers(ge=1), "w": reals(ge=0, le=lambda D: D)},
)
def eq38(S: Real, eta: Real, D: Real, beta: Real, t: Real, w: Real) -> Conclusions:
    asked = 120 * t / (beta * (8 * S * eta * D) ** 2) * maximum(280 * eta**2 * w**2, 1)
    yield "(38)", asked <= 525 * t / (beta * S**2)


@step(
    "reps.lemma10.step3",
    step_of="reps.lemma10",
    title="Two more powers of the logarithm cover ln ln 2n",
    lead=r"""Write $K = \ln(100|S||A|t^2/\delta) + 1$. Once $t \ge 1/\beta$ the batch has
    $2n \le 1050\,e^K K^3$, so (38) follows from this.""",
    over={"K": reals(ge=5)},
)
def iterated_logarithm(K: Real) -> Conclusions:
    yield log(log(1050) + K + 3 * log(K)) <= K**2


@step(
    "reps.lemma10.step4",
    step_of="reps.lemma10",
    title="The bound of Lemma 19 when η is large",
    lead=r"Write $y = \sqrt{\ln\ln(2t) + \ln(5.2/\delta)}$, and divide by $36D/\sqrt t$.",
    reading="It is printed as an equality, and called an inequality in the next sentence.",
    over=_LARGE_ETA | {"y": reals(ge=R(1))},
)
def simplified(S: Real, eta: Real, D: Real, beta: Real, y: Real) -> Conclusions:
    yield maximum((S + 1) * eta * D, (18 + 16 * y) / beta, 16) <= 2 * D * S * eta * (5 + 4 * y)


@SIMPLE.axiom(
    "reps.axiom.simple_schedule",
    title="The step sizes of Lemma 10, as repaired",
    given=short_runs(large_etas),
    cost=8,
)
def schedule() -> Stating:
    yield from REGULAR
    yield forall(t, t >= 1, tau(t) == 1 / (2 * eta * sqrt(t)))


@SIMPLE.theorem(
    "reps.lemma10.step6",
    step_of="reps.lemma10",
    title="Accurate weights bound the noise and the bias, also where ξ exceeds β",
    given=short_runs(xi=rationals("1/20", 1)),
    reading="This step is ours. It takes the place of (31) and (32), whose bounds grow with ξ/β.",
    cost=8,
)
def errors() -> Stating:
    yield from (*REGULAR, assume(T >= 1, xi <= 1))
    yield assume({"Corollary 5's event": weights_within(T, xi)})
    yield "bias", l1(bias(T)) <= 2 * xi
    yield "noise", l1(noise(T)) <= 8 / beta
    p = yield proof
    p.know(mdp)
    exact, plugged = candidate(point(T)), masses(T)
    unit = p.use(candidates(v=point(T)))
    close = [abs(plugged(i) - exact(i)) <= xi * exact(i), between(0, plugged(i), 2 * exact(i))]
    with p.show(forall(i, is_pair(i), close)) as each:
        p.qed(p["Corollary 5's event"], p["Assumption 2"], unit)
    apart = over_pairs(abs(plugged(i) - exact(i)))
    near = p.have(
        between(0, apart, xi),
        p.termwise(apart <= xi * over_pairs(exact), each),
        p.termwise(apart >= 0),
        unit,
    )
    mean, slope = p.use(run["mean"])(t=T), p.use(axioms.dual["gradient"](v=point(T)))
    moved = over_states(abs(residual(plugged, s) - residual(exact, s)))
    same = p.termwise(l1(bias(T)) == moved, mean, slope, p.use(run["bias"])(t=T))
    p.have("bias", same, facts.stretch(lam=plugged, w=exact), near)

    twice = p.termwise(over_pairs(plugged) <= 2 * over_pairs(exact), each)
    flow = p.termwise(l1(expected(T)) == over_states(abs(residual(plugged, s))), mean)
    total = p.use(total_flow(lam=plugged), each)
    centre = p.have(l1(expected(T)) <= 3 + gamma, flow, total, twice, unit)
    weight, sample = (
        B_hat(T)(pair(T)),
        p.have([is_pair(pair(T)), between(0, successor(T), S - 1)], p.use(run["sample"])(t=T)),
    )
    share = p.use(at_least_a_term(f=exact, k=pair(T), **PAIRS), sample, unit)
    light = p.have(
        between(0, weight, 2 / beta),
        each(i=pair(T)),
        p["Assumption 2"](i=pair(T)),
        share,
        sample,
        unit,
    )
    ends = successor(T), state(pair(T))
    into, out = (over_states(cases(s == end, weight, 0)) for end in ends)
    parts = (1 - gamma) * over_states(mu) + gamma * into + out
    spread = p.termwise(l1(estimate(T)) <= parts, p.use(run["estimate"])(t=T), light)
    singles = single_term(f=lambda s: weight, k=ends, **STATES)
    one = p.have(l1(estimate(T)) <= 1 - gamma + 4 / beta, spread, singles, sample, light)
    triangle = p.termwise(
        l1(noise(T)) <= l1(estimate(T)) + l1(expected(T)), p.use(run["noise"])(t=T)
    )
    p.have("noise", triangle, one, centre, p.use(facts.small_beta))


x, y, z = map(real, "xyz")


@lemma
def _total() -> Stating:
    """Here x is |S|, y is ηD, z is √L, and w is 1/β."""
    w = real("w")
    yield assume(x >= 1, y >= 4, z >= 0, w <= y / 4)
    yield 68 * x * y + 26 * y + R("35.2") * z * w + 4 <= 72 * x * y * (5 + 4 * z)
    p = yield proof
    larger = p.have(y <= x * y, p.hypotheses)
    noisy = p.have([z * real("w") <= z * x * y, z * x * y >= 0], larger, p.hypotheses)
    p.qed(larger, noisy, p.hypotheses)

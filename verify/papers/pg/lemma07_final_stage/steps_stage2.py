"""The proof of Lemma 7 from t_tran to t_ref: a₀ fades, and θ(s,a₁) gains at most 1/2."""

from verify.arithmetic import R, Real, chain, equal, exp, expm1, sqrt
from verify.claims import Conclusions, Foil, Lapse, defines, omits
from verify.claims.proving import integers, reals, step
from verify.claims.theorems import theorem
from verify.logic import Stating, forall
from verify.papers.pg.causes import REFERENCE_CONSTANT
from verify.papers.pg.instances.stage_policies import FADING
from verify.papers.pg.lemma07_final_stage.notation import IN_FORCE, c, repaired
from verify.papers.pg.lemma07_final_stage.stage_hypotheses import (
    ON_POLICIES,
    STAGE_II,
    g0,
    g1,
    g2,
    hat,
)
from verify.papers.pg.model.facts import x0, x1, x2
from verify.papers.pg.model.parameters import c_m, c_p, eta, gamma, p_
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import a0, a1, a2, s
from verify.papers.pg.model.symbols import ANY, A, pi_hat, t, theta
from verify.papers.pg.model.times import handover, t_ref, t_tran
from verify.papers.pg.ranges import PRINTED
from verify.papers.pg.runs import GROUP, SAMPLED, states

UNCHECKED = (
    defines("203", "the times before t_ref, in terms of θ"),
    defines("208", "the time at which θ(s,a₁) is largest"),
    omits("210", "It is the update (9a), summed over the stage."),
)


@step(
    "pg.eq219",
    step_of="pg.lemma7",
    title="One step is small",
    lead="The left side bounds the change of any parameter of state $s$ in one step.",
    over=PRINTED,
    equations=("219a", "219b"),
)
def eq219(gamma: Real, c_m: Real, eta: Real) -> Conclusions:
    yield "(219)", 14 * eta * c_m * (1 - gamma) <= R(1, 3)


@theorem(
    "pg.eq205",
    title="In Stage II, a₀ is worse than average",
    given=FADING,
    foil=Foil("6 for 24", C=6),
    equations=("204",),
    **ON_POLICIES,
)
def eq205(C: int = 24) -> Stating:
    yield from STAGE_II
    yield "(205)", chain(A(ANY, s, a0), -p_ / C + c, -p_ / 36)
    yield "(204)", [x0 >= x1, x2 >= R(1, 3)]


@step(
    "pg.lemma7.step3",
    step_of="pg.lemma7",
    title="The constants of (216)",
    lead="Here $\\rho = c_{\\mathrm{ref}}/c_{\\mathrm p}$. The first line is our route to $1/108$.",
    over=PRINTED | {"rho": reals(gt=0, lt=R(1, 1568))},
)
def constants_216(gamma: Real, rho: Real) -> Conclusions:
    yield "1/108", gamma / 3 * (rho - R(1, 24)) <= -R(1, 108)
    yield "1/112", chain(-R(2, 108) + 14 * rho, -R(1, 56) + 14 * rho, -R(1, 112))


@step(
    "pg.lemma7.step4",
    step_of="pg.lemma7",
    title="Two linear bounds on the exponential",
    lead="The first serves (216), and the second (220).",
    over={"w": reals(ge=0, le=1, tex=r"\xi")},
)
def linear_bounds(w: Real) -> Conclusions:
    yield "for (216)", 1 - exp(-w) >= w / 2
    yield "for (220)", exp(w) - 1 <= 2 * w


@theorem(
    "pg.eq216",
    title="In Stage II, π̂(a₀) falls quadratically",
    lead="The left side of (216) is what one step takes from $\\hat\\pi(a_0 \\mid s)$.",
    reading="The paper has 288 for 224.",
    given=FADING,
    foil=Foil("6 for 224", C=6),
    equations=("215", "218"),
    cost=2,
    **ON_POLICIES,
)
def eq216(C: int = 224) -> Stating:
    yield from STAGE_II
    rate, z = c_p * c_m * (1 - gamma) ** 2, hat(a0)
    yield "(216)", -z * expm1(eta * (g0 - g2)) >= eta * rate / C * z**2
    yield "(215)", g0 - g2 == 2 * g0 + g1
    yield "the gradient at a₀", g0 <= -rate / 108 * z
    yield "(218)", chain(g1, 14 * c_m * (1 - gamma) * hat(a1), 14 * rate * z / 16128)
    yield "both gradients", 2 * g0 + g1 <= -rate / 112 * z


@step(
    "pg.eq213",
    step_of="pg.lemma7",
    title="Before the reference time, exp(3θ₁/2) is small",
    lead="The logarithm of (213), where $\\ell = \\log(c_{\\mathrm{ref}}(1-\\gamma))$.",
    over={
        "ell": reals(lt=0, tex=r"\ell"),
        "theta_1": reals(),
        "theta_0": reals(ge=lambda theta_1, ell: theta_1 - ell),
    },
)
def eq213(theta_0: Real, theta_1: Real, ell: Real) -> Conclusions:
    theta_2 = -theta_0 - theta_1
    yield "(213)", 3 * theta_1 / 2 <= ell + (theta_0 - theta_2) / 2


def _gain(gamma: Real, c_p: Real, c_m: Real, eta: Real, n: Real, c_ref: Real) -> Real:
    """(212) times (213)."""
    steps = sqrt(225792 * c_m * eta * n / c_p)
    return steps * c_ref * (1 - gamma) / sqrt(c_p * c_m / 288 * eta * (1 - gamma) ** 2 * n)


@step(
    "pg.eq214",
    step_of="pg.lemma7",
    title="The gain of θ(s,a₁) in Stage II",
    lead="The product of (212) and (213), after $n$ steps of the stage.",
    over=PRINTED
    | {
        "n": integers(ge=1),
        "c_ref": reals(gt=0, lt=lambda c_p: c_p / 16128, tex=r"c_{\mathrm{ref}}"),
    },
    lapses=(
        Lapse(
            "(214) asks for c_ref < c_p/16128, while F.4 asks for c_ref ≥ c_p/16128 and F.1 for"
            " c_ref ≥ c_p/8064. No value meets the first and either of the others.",
            "Take c_p/16128. The gain is then at most 1/2, which is all that (209) needs, and (38a)"
            " holds in both F.1 and F.4.",
            cause=REFERENCE_CONSTANT,
        ),
    ),
)
def eq214(gamma: Real, c_p: Real, c_m: Real, eta: Real, n: Real, c_ref: Real) -> Conclusions:
    yield "(214)", equal(_gain(gamma, c_p, c_m, eta, n, c_ref), 8064 * c_ref / c_p)
    yield "(214)", 8064 * c_ref / c_p < R(1, 2)


def _eq214(gamma: Real, c_p: Real, c_m: Real, eta: Real, n: Real) -> Conclusions:
    yield "(214)", equal(_gain(gamma, c_p, c_m, eta, n, c_p / 16128), R(1, 2))


eq214_repaired = eq214.repaired(
    title="The gain of θ(s,a₁) in Stage II, at c_ref = c_p/16128", conclusions=_eq214
)


@step(
    "pg.lemma7.step5",
    step_of="pg.lemma7",
    title="The step that arrives at the reference time",
    lead="With $224$ for $288$, the gain (214) leaves room for one more step.",
    over=PRINTED,
)
def last_step(gamma: Real, c_m: Real, eta: Real) -> Conclusions:
    yield 28 * R(224) / 16128 + 14 * c_m * eta * (1 - gamma) <= R(1, 2)


@theorem(
    "pg.eq206",
    step_of="pg.lemma7",
    title="On a run, θ(s,a₁) gains little before the reference time",
    setting=RUN,
    reading=IN_FORCE,
    given=states(3),
    foil=Foil("1 for 288", C=1),
    equations=("182", "188", "193", "202", "207", "209", "217"),
    method=f"{SAMPLED} Where t_tran is the handover, (182) and (193) say nothing.",
    group=GROUP,
)
def eq206(C: int = 288) -> Stating:
    yield from repaired()
    rate, start, turn = c_p * c_m * eta * (1 - gamma) ** 2, handover(s), t_tran(s)
    first, second = [start < t, t <= turn], [turn < t, t <= t_ref(s)]
    yield "(206)", forall(t, second, theta(t, s, a1) - theta(turn, s, a1) <= R(1, 2))
    yield "(182)", forall(t, first, theta(t, s, a1) - theta(start, s, a1) <= R(1, 2))
    yield "the order of the stages", turn <= t_ref(s)
    yield "(193)", turn - start <= 225 / (rate * exp(theta(start, s, a1)))
    yield "(202)", forall(t, second, theta(t, s, a2) >= theta(t, s, a0))
    yield "(207)", forall(t, second, pi_hat(t, s, a0) <= 1 / (1 + rate / C * (t - turn)))

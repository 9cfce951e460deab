"""The proof of Lemma 7 from t_tran to t_ref: a₀ fades, and θ(s,a₁) gains at most 1/2."""

from verify.arithmetic import R, Real, chain, equal, exp, sqrt
from verify.claims import Conclusions, Foil, Lapse, claim, defines, omits
from verify.claims.proving import integers, reals, step
from verify.mdp import HardMDP
from verify.mdp.hard import a0, a1, a2
from verify.papers.pg.assumptions import ASSUMPTION_37
from verify.papers.pg.causes import REFERENCE_CONSTANT
from verify.papers.pg.instances.stage_policies import (
    FADING,
    FINAL_STAGE,
    FINAL_STAGE_TEXT,
    RECOVERING,
    Moment,
)
from verify.papers.pg.lemma07_final_stage.steps_stage1 import BEFORE_T_REF
from verify.papers.pg.ranges import PRINTED
from verify.papers.pg.runs import (
    ASSUMPTION_28,
    GROUP,
    SAMPLED,
    handover,
    states,
    t_ref,
    t_tran,
    trajectory,
)
from verify.solvers.crossings.events import C_REF

UNCHECKED = (
    defines("203", "the times before t_ref, in terms of θ"),
    defines("208", "the time at which θ(s,a₁) is largest"),
    omits("210", "It is the update (9a), summed over the stage."),
)

_STAGE_II = {**FINAL_STAGE, **BEFORE_T_REF, "(202)": lambda x: x.pi[a2] >= x.pi[a0]}
_STAGE_II_TEXT = (
    FINAL_STAGE_TEXT
    + r""" Suppose also that $\pi(a_2 \mid s) \ge \pi(a_0 \mid s)$ and
    $\pi(a_1 \mid s) < c_{\mathrm{ref}}(1-\gamma)\pi(a_0 \mid s)$, with
    $c_{\mathrm{ref}} = c_{\mathrm p}/16128$."""
)


@claim(
    "pg.eq211",
    step_of="pg.lemma7",
    title="θ(s,a₁) rises no faster than π(a₁|s)",
    statement=FINAL_STAGE_TEXT
    + r""" Then $$\frac{\partial V(\mu)}{\partial\theta(s,a_1)}
    \le 14c_{\mathrm m}(1-\gamma)\,\pi(a_1 \mid s).$$""",
    reading="Where the same bound first appears, before (184), it has a stray factor η.",
    given=RECOVERING,
    hypotheses=FINAL_STAGE,
    foil=Foil("1/3 for 14", C=R(1, 3)),
)
def eq211(x: Moment, C: Real | int = 14) -> Conclusions:
    yield "(211)", x.gradient[a1] <= C * x.M.c_m * (1 - x.M.gamma) * x.pi[a1]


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


@claim(
    "pg.eq205",
    step_of="pg.lemma7",
    title="In Stage II, a₀ is worse than average",
    statement=_STAGE_II_TEXT
    + r""" Then $\pi(a_2 \mid s) \ge 1/3$, and $$Q(s,a_0) - V(s)
    \le -\frac p{24} + c_{\mathrm{ref}}(1-\gamma) \le -\frac p{36}.$$""",
    given=FADING,
    hypotheses=_STAGE_II,
    foil=Foil("6 for 24", C=6),
    equations=("204",),
)
def eq205(x: Moment, C: int = 24) -> Conclusions:
    p = x.M.p
    yield "(204)", [x.pi[a0] >= x.pi[a1], x.pi[a2] >= R(1, 3)]
    yield "(205)", chain(x.Q[a0] - x.V, -p / C + C_REF * p, -p / 36)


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


@claim(
    "pg.eq216",
    step_of="pg.lemma7",
    title="In Stage II, π̂(a₀) falls quadratically",
    statement=_STAGE_II_TEXT
    + r""" Then one step takes at least
    $$\frac{c_{\mathrm p}c_{\mathrm m}}{224}\eta(1-\gamma)^2\,\widehat\pi(a_0 \mid s)^2$$ from
    $\widehat\pi(a_0 \mid s)$. (216) has $288$ for $224$.""",
    given=FADING,
    hypotheses=_STAGE_II,
    foil=Foil("6 for 224", C=6),
    equations=("215", "218"),
    cost=2,
)
def eq216(x: Moment, C: int = 224) -> Conclusions:
    M, g, z = x.M, x.gradient, x.pi_hat[a0]
    rate, drift = M.c_p * M.c_m * (1 - M.gamma) ** 2, 2 * g[a0] + g[a1]
    yield "(215)", equal(-x.change(a0, a2), z * (1 - exp(x.eta * drift)))
    yield "the gradient at a₀", g[a0] <= -rate / 108 * z
    yield "(218)", chain(g[a1], 14 * M.c_m * (1 - M.gamma) * x.pi_hat[a1], 14 * C_REF * rate * z)
    yield "both gradients", drift <= -rate / 112 * z
    yield "(216)", -x.change(a0, a2) >= x.eta * rate / C * z**2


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


@claim(
    "pg.eq206",
    step_of="pg.lemma7",
    title="On a run, θ(s,a₁) gains little before the reference time",
    statement=r"""Assume (28) and (37), and let $t_0 = t_{\overline{s-1}}(\tau_s)$. Then
    $t_{\mathrm{tran}} \le t_{\mathrm{ref}}$, and $t_{\mathrm{tran}} - t_0$ obeys (193).
    $\theta(s,a_1)$ gains at most $1/2$ up to $t_{\mathrm{tran}}$, and at most $1/2$ from then to
    $t_{\mathrm{ref}}$. Meanwhile $$\widehat\pi^{(t)}(a_0 \mid s) \le \frac1{1 +
    c_{\mathrm p}c_{\mathrm m}\eta(1-\gamma)^2(t - t_{\mathrm{tran}})/288}.$$""",
    given=states(3),
    hypotheses={**ASSUMPTION_28, **ASSUMPTION_37},
    foil=Foil("1 for 288", C=1),
    equations=("182", "188", "193", "202", "207", "209", "217"),
    method=f"{SAMPLED} Where t_tran is t_0, (182) and (193) say nothing.",
    group=GROUP,
)
def eq206(M: HardMDP, eta: Real, s: int, C: int = 288) -> Conclusions:
    run = trajectory(M, eta)
    rate = M.c_p * M.c_m * eta * (1 - M.gamma) ** 2
    phi, psi = (run.at(event).theta[s][a1] for event in (handover(s), t_tran(s)))
    yield "the order of the stages", run.gap(t_tran(s), t_ref(s)) >= 0
    yield "(193)", run.gap(handover(s), t_tran(s)) <= 225 / (rate * exp(phi))
    for x in run.between(handover(s), t_tran(s), "(]"):
        yield "(182)", x.theta[s][a1] - phi <= R(1, 2), x.place
    for x in run.between(t_tran(s), t_ref(s), "(]"):
        yield "(202)", x.dtheta(s, a2, a0) >= 0, x.place
        yield "(206)", x.theta[s][a1] - psi <= R(1, 2), x.place
        yield "(207)", x.pi_hat[s][a0] <= 1 / (1 + rate / C * x.since(t_tran(s))), x.place

"""Appendix F.3: from t_tran to t_ref a₀ fades, and θ(s,a₁) gains at most 1/2."""

from ..instances.stages import FADING
from .stage1 import *

STAGE_II = FINAL_STAGE.narrowed(assume({"t < t_ref": x1 < c * x0, "(202)": x2 >= x0}), given=FADING)


@STAGE_II.theorem(
    "pg.eq205",
    title="In Stage II, a₀ is worse than average",
    foil=Foil("6 for 24", C=6),
    equations=("204",),
)
def eq205(C: int = 24) -> Stating:
    yield "(205)", chain(A(ANY, s, a0), -p_ / C + c, -p_ / 36)
    yield "(204)", [x0 >= x1, x2 >= R(1, 3)]
    p = yield proof
    rare = p["t < t_ref"], policy["sums"]
    p.have("(205)", advantages["a0"], p.have("(204)", rare), rare, in_force["Q"], p["(195)"])


@STEP.step(
    "pg.eq212",
    title="The sum of the steps in Stage II",
    over={"a": reals(gt=0, le=1), "i": integers(ge=1)},
    erratum=Erratum(
        {"a": Fraction(1, 10**15), "i": 1},
        "The second line drops the 1 under the root, so it is an inequality.",
        "Harmless: the inequality goes the right way.",
        cause=EQUALS_SIGN,
    ),
)
def eq212(a: Real, i: Real) -> Stating:
    """(212) rewrites the $i$-th term of its sum, where $a$ is the rate in (207)."""
    yield "(212)", equal(1 / sqrt(1 + a * i), 1 / sqrt(a * i))


@eq212.repairing(over={**eq212.over, "i": integers(ge=0)})
def eq212_repaired(a: Real, i: Real) -> Stating:
    r"""With $a$ the rate in (207), the first $n$ terms of (212) sum to at most $2\sqrt{n/a}$, since
    $1/(\sqrt{1+i} + \sqrt i) = \sqrt{1+i} - \sqrt i$."""
    yield "a term", 1 / sqrt(1 + a * i) <= 1 / sqrt(a * (1 + i))
    yield "it telescopes", 1 / sqrt(1 + i) <= 2 / (sqrt(1 + i) + sqrt(i))
    yield "the constant", equal(28 * sqrt(288 * a), sqrt(225792 * a))


@STEP.step(
    "pg.eq213",
    title="Before the reference time, exp(3θ₁/2) is small",
    over={
        "ell": reals(lt=0, tex=r"\ell"),
        "theta_1": reals(),
        "theta_0": reals(ge=lambda theta_1, ell: theta_1 - ell),
    },
)
def eq213(theta_0: Real, theta_1: Real, ell: Real) -> Stating:
    r"""The logarithm of (213), where $\ell = \log(c_{\mathrm{ref}}(1-\gamma))$."""
    theta_2 = -theta_0 - theta_1
    yield "(213)", 3 * theta_1 / 2 <= ell + (theta_0 - theta_2) / 2


def _gain(gamma: Real, c_p: Real, c_m: Real, eta: Real, n: Real, c_ref: Real) -> Real:
    """(212) times (213)."""
    steps = sqrt(225792 * c_m * eta * n / c_p)
    return steps * c_ref * (1 - gamma) / sqrt(c_p * c_m / 288 * eta * (1 - gamma) ** 2 * n)


@STEP.step(
    "pg.eq214",
    title="The gain of θ(s,a₁) in Stage II",
    over={"n": integers(ge=1), "c_ref": reals(gt=0, lt=lambda c_p: c_p / 16128, tex=C_REF)},
    lapses=Lapse(
        "(214) asks for c_ref < c_p/16128, while F.4 asks for c_ref ≥ c_p/16128 and F.1 for"
        " c_ref ≥ c_p/8064. No value meets the first and either of the others.",
        "Take c_p/16128. The gain is then at most 1/2, which is all that (209) needs, and (38a)"
        " holds in both F.1 and F.4.",
        cause=REFERENCE_CONSTANT,
    ),
)
def eq214(gamma: Real, c_p: Real, c_m: Real, eta: Real, n: Real, c_ref: Real) -> Stating:
    """The product of (212) and (213), after $n$ steps of the stage."""
    yield "(214)", equal(_gain(gamma, c_p, c_m, eta, n, c_ref), 8064 * c_ref / c_p)
    yield "(214)", 8064 * c_ref / c_p < R(1, 2)


@eq214.repairing(title="The gain of θ(s,a₁) in Stage II, at c_ref = c_p/16128")
def eq214_repaired(gamma: Real, c_p: Real, c_m: Real, eta: Real, n: Real) -> Stating:
    yield "(214)", equal(_gain(gamma, c_p, c_m, eta, n, c_p / 16128), R(1, 2))


@STAGE_II.theorem(
    "pg.eq216",
    title="In Stage II, π̂(a₀) falls quadratically",
    reading="The paper has 288 for 224.",
    foil=Foil("6 for 224", C=6),
    equations=("215", "218"),
    cost=2,
)
def eq216(C: int = 224) -> Stating:
    r"""The left side of (216) is what one step takes from $\hat\pi(a_0 \mid s)$."""
    z = hat0
    yield "(216)", -z * expm1(eta * (g0 - g2)) >= eta * rate / C * z**2
    yield "(215)", g0 - g2 == 2 * g0 + g1
    yield "the gradient at a₀", g0 <= -rate / 108 * z
    yield "(218)", chain(g1, 14 * c_m * (1 - gamma) * hat1, 14 * rate * z / 16128)
    yield "both gradients", 2 * g0 + g1 <= -rate / 112 * z
    p = yield proof
    p.know(p.have([z > 0, rate * z > 0], in_force["π"]))
    move, least, lag = eta * (g0 - g2), eta * rate / 112 * z, z / 3 * (c - p_ / 24)
    share = p.have([x0 >= z / 3, z <= 1], z, eq205["(204)"])
    pull = p.have(x0 * A0 <= lag, share, eq205["(205)"]), in_force["weight"], g0
    falls = p.have("the gradient at a₀", pull, p.use(constants_216(rho=R(1, 16128))))
    lead = p.have([x1 * A1 <= hat1, hat1 > 0], value, in_force["Q"], in_force["π"])
    rare = hat1, z, eq205["(204)"], p["t < t_ref"]
    slow = p.have("(218)", p.have(g1 <= 14 * unit * hat1, lead, g1, in_force["weight"]), rare)
    drop = p.have("both gradients", falls, slow), p.have("(215)", gradients["sum"])
    chord = p.use(linear_bounds(w=least), p.have(eta * rate <= 1, p.use(eq219)), share)
    fades = p.have(1 - exp(move) >= least / 2, drop, chord, exp_increases(x=move, y=-least))
    p.have("(216)", fades)


@STEP.step(
    "pg.lemma7.step3", title="The constants of (216)", over={"rho": reals(gt=0, lt=R(1, 1568))}
)
def constants_216(gamma: Real, rho: Real) -> Stating:
    r"""Here $\rho = c_{\mathrm{ref}}/c_{\mathrm p}$. The first line is our route to $1/108$."""
    yield "1/108", gamma / 3 * (rho - R(1, 24)) <= -R(1, 108)
    yield "1/112", chain(-R(2, 108) + 14 * rho, -R(1, 56) + 14 * rho, -R(1, 112))


@STEP.step(
    "pg.lemma7.step4",
    title="Two linear bounds on the exponential",
    over={"w": reals(ge=0, le=1, tex=r"\xi")},
)
def linear_bounds(w: Real) -> Stating:
    """The first serves (216), and the second (220)."""
    yield "for (216)", 1 - exp(-w) >= w / 2
    yield "for (220)", exp(w) - 1 <= 2 * w


@STEP.step("pg.eq219", title="One step is small", equations=("219a", "219b"))
def eq219(gamma: Real, c_m: Real, eta: Real) -> Stating:
    """The left side bounds the change of any parameter of state $s$ in one step."""
    yield "(219)", 14 * eta * c_m * (1 - gamma) <= R(1, 3)


@STEP.step("pg.lemma7.step5", title="The step that arrives at the reference time")
def last_step(gamma: Real, c_m: Real, eta: Real) -> Stating:
    """With $224$ for $288$, the gain (214) leaves room for one more step."""
    yield 28 * R(224) / 16128 + 14 * c_m * eta * (1 - gamma) <= R(1, 2)

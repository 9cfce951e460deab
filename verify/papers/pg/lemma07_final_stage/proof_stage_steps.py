"""The paper's estimates of a single step in Stages I and II, for any policy that is in them."""

from verify.arithmetic import R, exp, sqrt
from verify.logic import Derivation, Stating, assume, between, lemma, proof, real
from verify.logic.library.elementary import exp_increases, exp_sign
from verify.papers.pg.lemma02_visitation_lower import lemma2
from verify.papers.pg.lemma07_final_stage.errata import eq197_repaired
from verify.papers.pg.lemma07_final_stage.notation import c
from verify.papers.pg.lemma07_final_stage.stage_hypotheses import FINAL_STAGE, g0, g1, g2, hat
from verify.papers.pg.lemma07_final_stage.steps_stage1 import (
    constant_190,
    eq190,
    eq196_repaired,
    eq198,
)
from verify.papers.pg.lemma07_final_stage.steps_stage2 import (
    constants_216,
    eq205,
    eq216,
    linear_bounds,
)
from verify.papers.pg.lemma08_q_functions.statement import lemma8_i
from verify.papers.pg.model.axioms import policy, value
from verify.papers.pg.model.constants import UNIT, high, signs, thresholds, within_28
from verify.papers.pg.model.facts import Q0, Q1, Q2, advantages, at_most_one, gradients, x0, x1, x2
from verify.papers.pg.model.parameters import c_m, c_p, eta, gamma, p_, tau
from verify.papers.pg.model.settings import POLICY
from verify.papers.pg.model.states import ACTIONS, a0, a1, a2, s
from verify.papers.pg.model.symbols import ANY, A, d

KNOWN = [within_28, signs, thresholds["range"]]
A0, A1, A2 = (A(ANY, s, action) for action in ACTIONS)
weight, unit = d(ANY, s) / (1 - gamma), c_m * (1 - gamma)
rate = c_p * c_m * (1 - gamma) ** 2
k, top, q, lead, floor = map(real, ("k", "top", "q", "lead", "floor"))


@lemma
def scaled() -> Stating:
    yield assume(between(0, k, top), q >= 0, floor >= 0, lead >= -floor)
    yield k * q * lead >= -top * q * floor


@proof(scaled)
def _(p: Derivation) -> None:
    p.qed(p.hypotheses)


@lemma(POLICY)
def in_force() -> Stating:
    yield from FINAL_STAGE
    yield "weight", between(gamma * unit, weight, 14 * unit)
    yield "Q", [between(0, x, 1) for x in (Q0, Q1, Q2)]
    yield "π̂", [x <= hat(a) for x, a in zip((x0, x1, x2), ACTIONS)]
    yield "π", x0 + x1 + x2 == 1


@proof(in_force)
def _(p: Derivation) -> None:
    p.know(KNOWN)
    p.have("weight", lemma2["(29a)"], p["(30a)"])
    low = p.have(gamma ** R(3, 2) * tau(s - 1) > 0)
    p.have("Q", low, lemma8_i, at_most_one["Q"](a=ACTIONS), p["(195)"], p["the handover has come"])
    p.have("π̂", p.have("π", policy["sums"]), [hat(a) for a in ACTIONS])


@proof(eq198)
def _(p: Derivation) -> None:
    p.know(KNOWN)
    behind = tau(s) * sqrt(gamma) * (1 - gamma) / (1 + sqrt(gamma))
    same = p.calculus(
        [behind == high - gamma * tau(s), 0 <= behind, behind <= (1 - gamma) / 2], UNIT, s >= 3
    )
    gaps = p.have(
        [Q1 - Q0 >= -behind, Q1 - Q2 >= -behind], same, lemma8_i, p["the handover has come"]
    )
    lead = p.have("the advantage", gaps, p.have(behind >= 0, same), advantages["a1"], in_force["π"])
    slow = p.use(
        scaled(k=weight, top=14 * unit, q=x1, lead=A1, floor=behind), lead, same, in_force["weight"]
    )
    slow = p.have("(198)", slow, g1)
    p.have(
        "(198), in π̂", slow, p.have(x1 * behind <= hat(a1) * (1 - gamma) / 2, same, in_force["π̂"])
    )
    p.defined(in_force["π"])


@proof(eq197_repaired)
def _(p: Derivation) -> None:
    p.know(KNOWN)
    rare = p.have(x1 <= c, p["t < t_ref"], in_force["π"])
    likeliest = p.have([x0 >= R(1, 3), x1 <= x0], rare, p["t < t_tran"], in_force["π"])
    share = p.have(x2 >= hat(a2) / 3, hat(a2), likeliest)
    lead = p.have(A2 >= p_ / 24 - c, advantages["a2"], likeliest, rare, in_force["Q"], p["(195)"])
    lead = p.have(A2 >= p_ / 48, lead, p.use(eq196_repaired(c_ref=c_p / 16128)), name="(196)")
    product = p.have(x2 * A2 >= hat(a2) * p_ / 144, share, lead, in_force["π̂"])
    p.qed(
        p.have(
            weight * (x2 * A2) >= gamma * unit * (hat(a2) * p_ / 144),
            product,
            in_force["weight"],
            p.have(hat(a2) * p_ >= 0, in_force["π̂"]),
        ),
        g2,
    )


@proof(eq190)
def _(p: Derivation) -> None:
    p.know(KNOWN, p.have(hat(a2) > 0, in_force["π̂"]))
    y, move = hat(a2), eta * (g2 - g0)
    rare = p.have(x1 < x0, p["t < t_ref"])
    p.have("(180)", rare, p["t < t_tran"], in_force["π"])
    odds = p.have("(199)", rare, hat(a1), y)
    less = p.have(hat(a1) <= gamma * c_p / 1050 * y, odds, p["(200)"])
    less = p.have(hat(a1) <= c_p / 1050 * y, less)
    slow = p.have("(201)", less, eq198["(198), in π̂"])
    tangent = p.have("(194)", exp_sign(x=move), gradients["sum"])
    both = p.have(
        2 * g2 + g1 >= rate / 150 * y,
        slow,
        eq197_repaired,
        p.use(constant_190),
        p.have(rate * y > 0),
    )
    p.have("(190)", tangent, p.have(y * eta * (2 * g2 + g1) >= y * eta * (rate / 150 * y), both))


@proof(eq205)
def _(p: Derivation) -> None:
    p.know(KNOWN)
    rare = p.have(x1 <= c, p["t < t_ref"], in_force["π"])
    likeliest = p.have("(204)", p["t < t_ref"], in_force["π"])
    p.have("(205)", advantages["a0"], likeliest, rare, in_force["Q"], p["(195)"])


@proof(eq216)
def _(p: Derivation) -> None:
    p.know(KNOWN, p.have(hat(a0) > 0, in_force["π̂"]))
    z, move = hat(a0), eta * (g0 - g2)
    p.know(p.have(rate * z > 0))
    constants = p.use(constants_216(rho=R(1, 16128)))
    share = p.have([x0 >= z / 3, z <= 1], z, eq205["(204)"])
    product = p.have(x0 * A0 <= z / 3 * (c - p_ / 24), share, eq205["(205)"])
    product = p.have(
        weight * (x0 * A0) <= gamma * unit * (z / 3 * (c - p_ / 24)),
        product,
        in_force["weight"],
        p.have(z / 3 * (c - p_ / 24) <= 0),
    )
    falls = p.have("the gradient at a₀", product, g0, constants)
    lead = p.have(x1 * A1 <= hat(a1), value, in_force["Q"], in_force["π̂"])
    rare = p.have(hat(a1) <= c * z, hat(a1), z, eq205["(204)"], p["t < t_ref"])
    slow = p.have(
        "(218)",
        p.have(g1 <= 14 * unit * hat(a1), lead, g1, in_force["weight"], in_force["π̂"]),
        rare,
    )
    both, least = p.have("both gradients", falls, slow), eta * rate / 112 * z
    drop = p.have(move <= -least, both, p.have("(215)", gradients["sum"]))
    short = p.have([eta <= 1, rate <= 1], p["(28)"])
    linear = p.use(linear_bounds(w=least), p.have(between(0, least, 1), short, share))
    p.have(
        "(216)", p.have(1 - exp(move) >= least / 2, drop, linear, exp_increases(x=move, y=-least))
    )

"""(10)–(13): the sets into which the states of the hard MDP are divided, and their sizes."""

from verify.papers.pg.theory import *

from .regime import instance, regimes

named = 2 * H - 1 + n1 + n2 + 2 * H * m


@RUN.theorem(
    "pg.eq10",
    title="The named sets make up the state space",
    lead="The left side counts the states in the sets of the partition (10).",
    given=regimes(7, 40),
    erratum=Erratum(
        ROUND,
        "The boosters make up a share 2c_h c_m < 0.38 of the states, and the buffers less than"
        " 0.601. So no constants that meet (28) fill the state space; the witness is one example.",
        "Nothing changes once the rest is filled with absorbing states that pay nothing.",
        cause=PARTITION,
    ),
)
def eq10() -> Stating:
    yield EQ28
    yield "(10)", named == N


@eq10.repairing(
    title="The named sets leave room for padding",
    reading="We take the other states to be absorbing, unrewarded and unreachable.",
    edges=[ROUND, instance("0.9621", 5, 10**12, b2=15)],
    foil=Foil("0.94 for 0.99", share=R("0.94")),
)
def eq10_repaired(share: Real = R("0.99")) -> Stating:
    yield EQ28
    yield "(10)", named < share * N
    p = yield proof
    p.know(signs)
    many = p.have(m >= 79776 * n1, sizes["m"], sizes["n1"], depth["buffers"])
    chain = p.have(2 * H - 1 <= 2 * H * m / 79776, many)
    most = 2 * H * m * (1 + R(1, 79776)) + n1 + n2
    p.calc(named, (prev <= most, chain), (prev < R("0.99") * N, p.use(share_named, depth), sizes))


@step(
    "pg.eq10.step1",
    step_of="pg.eq10",
    title="The share of the named sets",
    lead="The left side bounds that share, since a booster set has at least $79776$ states.",
    reading="This step is not in the paper.",
    over=PRINTED,
)
def share_named(gamma: Real, H: Real, c_m: Real, c_b1: Real, c_b2: Real) -> Stating:
    yield (2 * H * c_m * (1 + R(1, 79776)) + c_b1 + c_b2) * (1 - gamma) < R("0.99")

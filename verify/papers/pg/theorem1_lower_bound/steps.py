"""The proof of Theorem 1 from (43)."""

from verify.arithmetic import R, Real, log
from verify.claims import Conclusions
from verify.claims.proving import reals, step
from verify.papers.pg.ranges import PRINTED


@step(
    "pg.theorem1.step1",
    step_of="pg.theorem1",
    title="Accuracy 0.15 needs the last crossing",
    lead="A value within $0.15$ of $V^\\star(H)$ is at least $1/2$.",
    over=PRINTED,
)
def accuracy(gamma: Real, H: Real) -> Conclusions:
    yield gamma ** (2 * H) - R("0.15") >= R(1, 2)


@step(
    "pg.theorem1.step2",
    step_of="pg.theorem1",
    title="The exponent is exponential in the horizon",
    lead="Here $u = q^{1/3}$, and the second line gives $c_2 = 1/520$.",
    over={"u": reals(ge=R("1.1"))},
)
def exponent(u: Real) -> Conclusions:
    yield "the exponent", (2 + u**3) / 3 >= u
    yield "c_2", log(R(3, 2)) / 300 >= log(2) / 520

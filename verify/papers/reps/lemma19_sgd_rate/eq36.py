"""(36): Azuma's inequality at each time t, with a chance δ/(2t²) of failure."""

from verify.papers.reps.theory.concentration import *
from verify.theories.probability import *

from ..instances.walks import ONE_TOSS
from ..lemma13_bernstein import CENTRED, SIZED, Y

n = integer("n")


@tree.theorem(
    "reps.eq36",
    step_of="reps.lemma19",
    title="The noise terms cancel to within √T",
    lead=r"Here $Y_t$ is $-X_t$, and $c$ is $U_1$.",
    reading="The printed bound has t for the end of the sum.",
    edges=[ONE_TOSS],
    foil=Foil("U/2 for 2U", C=R(1, 2)),
)
def eq36(C: Any = 2) -> Stating:
    bound = summed(t, Y) <= C * c * sqrt(t * log(2 * t**2 / delta))
    yield from (CONFIDENT, assume(T >= 0, c > 0), CENTRED, SIZED)
    yield with_probability(T, 1 - delta, at_all_times(T, bound))
    p = yield proof
    at, level = of_history(bound, t), log(2 * n**2 / delta)
    with p.show(forall(n, n >= 1, level > 0)) as positive:
        p.calculus(level > 0, n >= 1, delta > 0, delta < 1)
    each_time = forall(n, between(1, n, T), with_probability(T, 1 - risk(n), at(n, omega)))
    with p.show(each_time) as each:
        small = p.have([risk(n) > 0, risk(n) < 1, 1 / risk(n) == 2 * n**2 / delta])
        spread, interval = 4 * c**2 * n, {"least": lambda t, h: -c, "width": lambda t, h: 2 * c}
        one = p.use(azuma(v=spread, delta=risk(n), **interval), small, CENTRED, SIZED)
        with given_events(p, each.goal, one) as event:
            same = p.have([log(1 / risk(n)) == level, level > 0], small, positive)
            less = p.have(sqrt(spread * level / 2) <= 2 * c * sqrt(n * level), same)
            p.qed(event.supposed(t=n), less, same, p.have(total(k, 1, n, (2 * c) ** 2) == spread))
    p.qed(p.use(union_bound(G=at, low=1, high=T, risk=risk), each(n=integer("i"))), risks)
    p.defined(positive(n=t))


def risk(t: Any) -> Formula:
    return delta / (2 * t**2)


@lemma
def risks() -> Stating:
    yield assume(delta > 0, T >= 0)
    yield total(t, 1, T, risk) <= delta
    p = yield proof
    goal = forall(n, n >= 1, total(t, 1, n, risk) <= delta - delta / (2 * n))
    with p.induction(goal, total(t, 1, 1, risk), total(t, 1, 0, risk)) as each:
        room = p.have(risk(n + 1) <= delta / (2 * n) - delta / (2 * (n + 1)))
        p.qed(each.hypothesis, total(t, 1, n + 1, risk), room)
    p.qed(each(n=T), total(t, 1, T, risk))

"""Appendix C.1: the proof of (31a). A buffer's parameter climbs at a nearly constant speed."""

from fractions import Fraction

from verify.arithmetic import Number, R, Real, chain, equal, log
from verify.claims import Conclusions, Foil, claim
from verify.claims.proving import reals, step
from verify.mdp import HardMDP
from verify.mdp.hard import a0, a1
from verify.papers.pg.ranges import PRINTED, tau
from verify.papers.pg.runs import ON_RUNS, START, Level, crossing, trajectory

_PART = "pg.lemma4.a"
_REWARD = {"g": reals(gt=0, lt=1)}
_G = r"Here $g$ is the buffer's reward, $\gamma^2$ or $\gamma^4$, and $x = \pi(a_1|s)$."


@step(
    "pg.eq90",
    step_of=_PART,
    title="The gradient at a buffer",
    lead=_G + r" The gradient is $d(s)/(1-\gamma)$ times the expression below.",
    over=_REWARD | {"x": reals(gt=0, lt=1)},
    uses=("pg.eq9b", "pg.lemma8.iv"),
    equations=("91",),
)
def eq90(g: Real, x: Real) -> Conclusions:
    yield equal(x * (g - (1 - x) * (-g) - x * g), 2 * g * x * (1 - x))
    yield 2 * g * x * (1 - x) > 0


@step(
    "pg.eq94",
    step_of=_PART,
    title="The policy at which a buffer comes within 1/4 of its optimum",
    lead=_G,
    over=_REWARD | {"x": reals(ge=0, le=1)},
    equations=("93",),
)
def eq94(g: Real, x: Real) -> Conclusions:
    yield "(93)", equal(-g * (1 - x) + g * x - (g - R(1, 4)), 2 * g * (x - (1 - 1 / (8 * g))))
    yield "(94)", 1 - 1 / (8 * g) <= R(7, 8)


@claim(
    "pg.eq95",
    step_of=_PART,
    title="A buffer's policy stays between 1/2 and 7/8",
    statement=r"""Assume (28), and let $s$ be 1 or 2. Then $\pi^{(t)}(a_0|s) \le \pi^{(t)}(a_1|s)$
    for all $t$. For $t < t_s(\gamma^{2s} - 1/4)$, $\pi^{(t)}(a_1|s) \le 7/8$ and
    $\theta^{(t)}(s,a_1) \le \frac12 \log(8\gamma^{2s} - 1) \le \frac12 \log 7$.""",
    foil=Foil("0.874 for 7/8", most=R("0.874")),
    uses=("pg.eq90", "pg.eq94"),
    equations=("92", "99"),
    **ON_RUNS,
)
def eq95(M: HardMDP, eta: Real, most: Number = Fraction(7, 8)) -> Conclusions:
    run = trajectory(M, eta)
    for s in 1, 2:
        yield "(92)", [x.dtheta(s, a0, a1) <= 0 for x in run.between(START)]
        for x in run.before(crossing(s, Level.HIGH)):
            place, limit = f"s = {s}, {x.place}", log(8 * M.gamma ** (2 * s) - 1) / 2
            yield "(95)", x.pi[s][a1] <= most, place
            yield "(99)", chain(x.theta[s][a1], limit, log(7) / 2), place


@step(
    "pg.eq96",
    step_of=_PART,
    title="The range of a buffer's gradient",
    lead=r"The gradient is $g\,d(s)/(1-\gamma)$ times $2x(1-x)$, where $x = \pi(a_1|s)$.",
    over={"x": reals(ge=R(1, 8), le=R(7, 8)), "y": reals(ge=0, le=1)},
    uses=("pg.eq95",),
    equations=("97a", "97b"),
)
def eq96(x: Real, y: Real) -> Conclusions:
    yield "below", 2 * x * (1 - x) >= R(7, 32)
    yield "above", 2 * y * (1 - y) <= R(1, 2)


@claim(
    "pg.eq98",
    step_of=_PART,
    title="A buffer's gradient is of order 1/|S|",
    statement=r"""Assume (28), let $s$ be 1 or 2, and write
    $g_s = \partial V^{(t)}(\mu)/\partial\theta(s,a_1)$. For $t < t_s(\gamma^{2s} - 1/4)$,
    $$g_s \ge \frac{7\gamma^{2s+1} c_m}{32 c_{b,s} |S|}.$$
    For $t < \min\{t_s(\tau_s), t_2(\tau_2)\}$, with $K_1 = 17$ and $K_2 = 8$,
    $$g_s \le \frac{\gamma^{2s} (1 + K_s c_m/c_{b,s})}{2|S|}.$$""",
    foil=Foil("7.1 for 7", C=R("7.1")),
    uses=("pg.eq96", "pg.lemma2", "pg.lemma3"),
    equations=("98a", "98b", "98c", "98d"),
    **ON_RUNS,
)
def eq98(M: HardMDP, eta: Real, C: Number = 7) -> Conclusions:
    run = trajectory(M, eta)
    for s, c_b, k, below, above in (
        (1, M.c_b1, 17, "(98a)", "(98c)"),
        (2, M.c_b2, 8, "(98b)", "(98d)"),
    ):
        g = M.gamma ** (2 * s)
        for x in run.before(crossing(s, Level.HIGH)):
            yield below, x.gradient[s][a1] >= C * g * M.gamma * M.c_m / (32 * c_b * M.N), x.place
        for x in run.before(run.earlier(crossing(s), crossing(2))):
            yield above, x.gradient[s][a1] <= g * (1 + k * M.c_m / c_b) / (2 * M.N), x.place


@step(
    "pg.lemma4.step1",
    step_of=_PART,
    title="The constant 15, and the order of each buffer's thresholds",
    lead=r"The first buffer needs $\gamma = x \ge 0.85$, and the second $\gamma = y \ge 0.95$.",
    over={"x": reals(ge=R("0.85"), lt=1), "y": reals(ge=R("0.95"), lt=1)},
)
def fifteen(x: Real, y: Real) -> Conclusions:
    for s, gamma in (1, x), (2, y):
        yield f"15 for S{s}", 32 * log(7) / (7 * gamma ** (2 * s + 1)) <= 15
        yield f"thresholds of S{s}", gamma ** R(2 * s, 3) / 2 < gamma ** (2 * s) - R(1, 4)


@claim(
    "pg.eq100",
    step_of=_PART,
    title="The buffers are learnt in time O(|S|/η)",
    statement=r"""Assume (28), and let $s$ be 1 or 2. Then
    $$t_s(\tau_s) \le t_s(\gamma^{2s} - 1/4)
    \le \frac{32 \log 7}{7\gamma^{2s+1}} \frac{c_{b,s}|S|}{c_m\eta}.$$""",
    foil=Foil("9.5 for 32", C=R("9.5")),
    uses=("pg.eq95", "pg.eq98", "pg.lemma4.step1"),
    **ON_RUNS,
)
def eq100(M: HardMDP, eta: Real, C: Number = 32) -> Conclusions:
    run = trajectory(M, eta)
    for s, c_b in (1, M.c_b1), (2, M.c_b2):
        high = crossing(s, Level.HIGH)
        bound = C * log(7) * c_b * M.N / (7 * M.gamma ** (2 * s + 1) * M.c_m * eta)
        yield "order", run.gap(crossing(s), high) >= 0, f"s = {s}"
        yield "(100)", run.time(high) <= bound, f"s = {s}"


@step(
    "pg.lemma4.step2",
    step_of=_PART,
    title="To cross, a buffer's odds must pass 3",
    lead=r"The odds $e^{2\theta(s,a_1)}$ at which $V(s) = \tau_s$ are on the left, for $s = 1, 2$.",
    over=PRINTED,
)
def odds_at_threshold(gamma: Real) -> Conclusions:
    for s in 1, 2:
        yield f"S{s}", 1 / (R(1, 2) - tau(gamma, s) / (2 * gamma ** (2 * s))) - 1 > 3


def _least_time(M: HardMDP, eta: Real, s: int, C: Number) -> Conclusions:
    time = trajectory(M, eta).time(crossing(s))
    boost = 17 * M.c_m / M.c_b1 if s == 1 else 8 * M.c_m / M.c_b2
    bound = C * M.N * log(3) / (eta * (1 + boost))
    yield "first link", time > bound / M.gamma ** (2 * s)
    yield "second link", bound / M.gamma ** (2 * s) > bound


@claim(
    "pg.eq101",
    step_of=_PART,
    title="The second buffer needs time Ω(|S|/η)",
    statement=r"""Under (28), $$t_2(\tau_2) > \frac{|S|\log 3}{\eta\gamma^4 (1 + 8c_m/c_{b,2})}
    > \frac{|S|\log 3}{\eta (1 + 8c_m/c_{b,2})}.$$""",
    foil=Foil("1.7 times the bound", C=R("1.7")),
    uses=("pg.eq98", "pg.lemma4.step2"),
    **ON_RUNS,
)
def eq101(M: HardMDP, eta: Real, C: Number = 1) -> Conclusions:
    return _least_time(M, eta, 2, C)


@step(
    "pg.eq102",
    step_of=_PART,
    title="The first buffer finishes before the second crosses",
    lead=r"With this proviso, (100) and (101) give $t_1(\gamma^2 - 1/4) < t_2(\tau_2)$.",
    over=PRINTED,
    uses=("pg.eq100", "pg.eq101"),
)
def eq102(c_m: Real, c_b1: Real, c_b2: Real) -> Conclusions:
    yield 15 * c_b1 / c_m <= log(3) / (1 + 8 * c_m / c_b2)


@claim(
    "pg.eq103",
    step_of=_PART,
    title="A lower bound on the first crossing",
    statement=r"""Under (28), $$t_1(\tau_1) > \frac{|S|\log 3}{\eta\gamma^2 (1 + 17c_m/c_{b,1})}
    > \frac{|S|\log 3}{\eta (1 + 17c_m/c_{b,1})}.$$""",
    foil=Foil("13 times the bound", C=13),
    reading="The first link is printed with ≥. The proof gives >, which is what we check.",
    uses=("pg.eq98", "pg.eq102", "pg.lemma4.step2"),
    **ON_RUNS,
)
def eq103(M: HardMDP, eta: Real, C: Number = 1) -> Conclusions:
    return _least_time(M, eta, 1, C)

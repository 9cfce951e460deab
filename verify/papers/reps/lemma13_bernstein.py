"""Lemma 13: a Bernstein bound on a martingale that holds at all times."""

from verify.logic.library.sums import sum_of_constant
from verify.theories.probability import *

from .instances.walks import SIX_TOSSES, f, on_walks, partial_zeta, with_zeta
from .theory.concentration import *

Y, V = family("Y", "Y_{#1}(#2, #3)", 3), family("V", "V_{#1}(#2)", 2)
i, n = integer("i"), integer("n")
S, x, y = map(real, "Sxy")
_S, _W = summed(t, Y), summed(t, lambda t, h, k: V(t, h))
_square = next_mean(t, h, lambda k: Y(t, h, k) ** 2)
CENTRED = assume("(mean)", at_each_draw(T, next_mean(t, h, lambda k: Y(t, h, k)) <= 0))
BOUNDED = assume("(range)", at_each_draw(T, forall(k, is_outcome(k), Y(t, h, k) <= c)))
SIZED = assume("(size)", at_each_draw(T, forall(k, is_outcome(k), abs(Y(t, h, k)) <= c)))
centred = tree.narrowed(CONFIDENT, assume(T >= 0, c > 0), CENTRED, facts=LEVELS)


@centred.theorem(
    "reps.lemma13",
    title="A Bernstein bound that holds at all times",
    reading="""The paper states this for every sub-Poisson process. Here it is for supermartingales
    whose increments take finitely many values, which covers each use of it.""",
    edges=[SIX_TOSSES],
    foil=Foil("0.59 of the boundary", share=R("0.59")),
)
def lemma13(share: Any = 1) -> Stating:
    r"""Draw $t$ adds $Y_t(h, k)$ if its outcome is $k$, after the history $h$."""
    yield from (assume(m > 0), BOUNDED)
    yield assume("(variance)", at_each_draw(T, _square <= V(t, h)))
    yield with_probability(T, 1 - delta, at_all_times(T, _S <= share * stitched(_W, m, c, delta)))
    p = yield proof
    line = at_all_times(T, _S < height(i, _W))
    with p.show(forall(i, i >= 0, with_probability(T, 1 - risk(i), line))) as each:
        p.use(bernstein_line(u=run(i, m, delta), delta=risk(i)), p.use(positive(k=i)), p.hypotheses)
    with p.show(forall(n, n >= 0, total(k, 0, n, risk) <= delta)) as chances:
        unit, two = delta / R("5.2") / log(2) ** R("1.4"), p.calculus(log(2) > 0)
        with p.each_term(total(k, 0, n, risk) == unit * partial_zeta(n), k) as shared:
            p.calculus(risk(k) == unit * (k + 1) ** R("-1.4"), delta > 0, k >= 0)
        p.qed(shared, stitching_constants["5.2"], two)
    lines = countable_union_bound(G=of_history(line, i), low=0, risk=risk)
    with given_events(p, "", p.use(lines, each, chances)) as event:
        p.use(below_the_boundary(S=_S, W=_W), event.supposed)


stitching = centred.lemma(lemma13.lemma.write)
"""The lemma's argument. A step cites that, and not the lemma that it serves."""


@on_walks.theorem(
    "reps.lemma13.walks",
    step_of="reps.lemma13",
    title="The boundary, on long random walks",
    foil=Foil("1.3 for 1.44", factor=R("1.3")),
)
def walks(factor: Any = R("1.44")) -> Stating:
    variance = draw_mean(lambda k: f(k) ** 2)
    yield from (CONFIDENT, assume(T >= 0, c > 0, m > 0))
    yield assume("(steps)", draw_mean(f) == 0, forall(k, is_outcome(k), f(k) <= c))
    below = sample_sum(t, f) <= boundary(t * variance, m, c, delta, factor)
    yield with_probability(T, 1 - delta, at_all_times(T, below))
    p = yield proof
    means = same_mean, same_mean(f=lambda k: f(k) ** 2), p["(steps)"]
    found = p.use(stitching(Y=lambda t, h, k: f(k), V=lambda t, h: variance), means)
    with given_events(p, "", found):
        p.qed(sum_of_constant(c=variance, low=1, high=t), stitched(t * variance, m, c, delta))
    p.defined(LEVELS)


@theorem(
    "reps.lemma13.step1",
    step_of="reps.lemma13",
    title="The constants of the stitched boundary",
    lead="The epochs double, and the exponent is $1.4$.",
    given=[{"n": n} for n in (0, 1, 10, 10**12)],
    bind=with_zeta,
    foil=Foil("5.18 for 5.2", odds=R("5.18")),
)
def stitching_constants(odds: Any = R("5.2")) -> Stating:
    yield assume(n >= 0)
    yield "1.44", (R(2) ** R(1, 4) + R(2) ** R(-1, 4)) / sqrt(2) <= R("1.44")
    yield "5.2", partial_zeta(n) / log(2) ** R("1.4") <= odds
    yield "0.41", chain((sqrt(2) + 1) / 2, R("1.21"), 3 * R("0.41"))
    p = yield proof
    p.calculus("1.44")
    p.defined(unit := p.calculus([log(2) > 0, log(2) ** R("1.4") >= R("0.5985")]))
    sums, tail = [total(k, 0, x, (k + 1) ** R("-1.4")) for x in (-1, 0, 1, i + 1)], _tail(x + 1)
    one = p.calculus(forall(x, x >= 0, x <= 0, (x + 1) ** R("-1.4") == 1))(x=0)
    two = p.calculus(forall(x, x >= 1, x <= 1, 1 + (x + 1) ** R("-1.4") + tail <= R("3.112")))(x=1)
    bound = forall(i, i >= 1, partial_zeta(i) + _tail(i + 1) <= R("3.112"))
    with p.induction(bound, sums[:3], one, two) as each:
        p.qed(each.hypothesis, sums[3], midpoint(x=i + 2))
    p.have("5.2", p.have(partial_zeta(n) <= R("3.112"), each(i=n), sums[:3], one), unit)


def _tail(x: Formula) -> Any:
    """The integral of y^−1.4 from x + 1/2 on."""
    return R("2.5") * (x + R(1, 2)) ** R("-0.4")


@centred.lemma
def steady() -> Stating:
    """Lemma 13 where each conditional variance is at most m."""
    yield from (BOUNDED, assume("(variance)", m > 0, at_each_draw(T, _square <= m)))
    yield with_probability(T, 1 - delta, at_all_times(T, _S <= reach(t, m, c, delta)))
    p = yield proof
    with given_events(p, "", p.use(lemma13(V=lambda t, h: m), p.hypotheses)) as event:
        whole = total(i, 1, t, m)
        z, same = maximum(whole / m, 1), p.termwise(whole == t * m)
        own = p.have(ell(delta, z) == ell(delta), p.have(z == t, same))
        under = p.have(maximum(whole, m) * ell(delta, z) == t * m * ell(delta), own, same)
        p.qed(event.supposed, under, own, stitched(whole, m, c, delta), reach(t, m, c, delta))


@centred.lemma
def bounded_steps() -> Stating:
    """Lemma 13 serves while its logarithm is at most t, and the steps' own bound after that."""
    root = sqrt(t * ell(delta))
    yield SIZED
    yield with_probability(T, 1 - delta, at_all_times(T, [_S <= t * c, _S <= R("1.85") * c * root]))
    p = yield proof
    with p.show(at_each_draw(T, _square <= c**2)) as spread:
        most = c**2 * total(k, 0, K - 1, chance(t, h, k))
        p.qed(p.termwise(_square <= most, SIZED, p["chances ≥ 0"]), p["chances sum to 1"])
    with given_events(p, "", p.use(steady(m=c**2), spread, SIZED, CENTRED)) as event:
        plain = p.termwise(_S <= t * c, p["(size)"](t=i, h=past(i - 1, omega), k=draw(i, omega)))
        mean = p.have([root >= 0, (ell(delta) <= root) | (t <= root)])
        scaled = p.have(sqrt(t * c**2 * ell(delta)) == c * root)
        p.qed(plain, event.supposed, reach(t, c**2, c, delta), mean, scaled)


@define(r"\ell_{#1}(#2)", k, delta)
def level(k: Any, delta: Any) -> Any:
    """The logarithm of the boundary where epoch k begins."""
    return confidence(delta) + R("1.4") * log((k + 1) * log(2))


@define("u_{#1}(#2, #3)", k, m, delta, opaque=True)
def run(k: Any, m: Any, delta: Any) -> Any:
    """The line of epoch k has the slope 1/(2u), which is best at the epoch's middle."""
    return sqrt(m * 2 ** (k + R(1, 2)) / (2 * level(k, delta)))


def risk(k: Any) -> Any:
    return exp(-level(k, delta))


def height(k: Any, W: Any) -> Any:
    """The line of epoch k, which is ever crossed with probability at most ``risk(k)``."""
    return (c / 3 + run(k, m, delta)) * log(1 / risk(k)) + W / (2 * run(k, m, delta))


@lemma
def positive() -> Stating:
    """An epoch's level and slope are positive."""
    yield from (CONFIDENT, assume(m > 0, k >= 0))
    own, u = level(k, delta), run(k, m, delta)
    yield [own > 0, u > 0, 2 * own * u**2 == m * 2 ** (k + R(1, 2)), log(1 / risk(k)) == own]
    p = yield proof
    logs = p.calculus([log(2) > 0, log((k + 1) * log(2)) >= R("-0.37")], k >= 0)
    p.defined(signs := p.have(own > 0, logs, levels(a=1)), logs)
    p.qed(signs, u, p.calculus(forall(x, log(1 / exp(-x)) == x))(x=own))


@lemma
def below_the_boundary() -> Stating:
    """What lies below the line of every epoch lies below the boundary."""
    yield from (CONFIDENT, assume(c > 0, m > 0))
    yield assume("(lines)", forall(i, i >= 0, S < height(i, W)))
    yield S <= stitched(W, m, c, delta)
    p = yield proof
    z, w = maximum(W / m, 1), maximum(W, m)
    scaled = p.have([z >= 1, w == m * z, w > 0])
    signs = p.calculus(forall(x, x >= 1, log(x) / log(2) >= 0))(x=z)
    e: Any = floor(log(z) / log(2))
    epoch, root = p.use(in_epoch(x=z, k=e), signs), p.use(positive(k=e), signs)
    own, u, middle = level(e, delta), run(e, m, delta), m * 2 ** (e + R(1, 2))
    near = p.have(between(R("0.7") * w, middle, R("1.42") * w), epoch, scaled)
    line = p.have(S <= c * own / 3 + own * u + w / (2 * u), p["(lines)"](i=e), root, signs)
    square = p.have((own * u + w / (2 * u)) ** 2 <= R("1.44") ** 2 * w * own, near, root, scaled)
    best = p.have(own * u + w / (2 * u) <= R("1.44") * sqrt(w * ell(delta, z)), square, epoch, root)
    p.qed(line, best, epoch, root, stitched(W, m, c, delta))
    p.defined(levels(a=z))


@lemma
def midpoint() -> Stating:
    """A convex function is at most its mean over the unit interval around x."""
    yield assume(x >= 3)
    yield x ** R("-1.4") <= _tail(x - 1) - _tail(x)
    p = yield proof
    e, h = R("-0.4"), 1 / (2 * x)
    scaled = 2 * y <= R("2.5") * ((1 - y) ** e - (1 + y) ** e)
    near = p.calculus(forall(y, y >= 0, y <= R(1, 6), scaled))
    split = p.calculus(forall(y, y > 0, (x * y) ** e == x**e * y**e))
    ends = [(x - R(1, 2)) ** e == x**e * (1 - h) ** e, (x + R(1, 2)) ** e == x**e * (1 + h) ** e]
    both = p.have(ends, split(y=[1 - h, 1 + h]))
    p.qed(near(y=h), both, p.calculus(x ** R("-1.4") == x**e / x, x >= 3))


@lemma
def in_epoch() -> Stating:
    """Where W/m = x lies in epoch k, that epoch's middle and level are near their best."""
    yield from (CONFIDENT, assume(x >= 1, k >= 0, between(k, log(x) / log(2), k + 1)))
    yield "middle", between(R("0.7") * x, 2 ** (k + R(1, 2)), R("1.42") * x)
    yield "level", level(k, delta) <= ell(delta, x)
    p = yield proof
    two, offset = p.calculus(log(2) > 0), k + R(1, 2) - log(x) / log(2)
    near = p.calculus(forall(y, y >= R(-1, 2), y <= R(1, 2), between(R("0.7"), 2**y, R("1.42"))))
    ratio = p.calculus(2 ** (k + R(1, 2)) == x * 2**offset, x >= 1)
    p.have("middle", ratio, near(y=offset), p.hypotheses)
    double, start = p.calculus(log(2 * x) == log(x) + log(2), x >= 1), (k + 1) * log(2)
    p.defined(below := p.have([start > 0, start <= log(2 * x)], two, double, p.hypotheses), two)
    p.have("level", below, log_increases(x=start, y=log(2 * x)))

"""Lemma 13: a Bernstein bound on a martingale that holds at all times."""

from flint import arb

from verify.arithmetic.real import wrap
from verify.papers.reps.theory.language import *
from verify.theories.probability import *

from .instances.walks import ONE_TOSS, WALKS, walk_exit
from .theory.concentration import *

Y, V = family("Y", "Y_{#1}(#2, #3)", 3), family("V", "V_{#1}(#2)", 2)
i, n = integer("i"), integer("n")
S, x, u, w, y = map(real, "Sxuwy")
_S, _W = summed(t, Y), summed(t, lambda t, h, k: V(t, h))
_square = next_mean(t, h, lambda k: Y(t, h, k) ** 2)
CENTRED = assume("(mean)", at_each_draw(T, next_mean(t, h, lambda k: Y(t, h, k)) <= 0))
BOUNDED = assume("(range)", at_each_draw(T, forall(k, is_outcome(k), Y(t, h, k) <= c)))
SIZED = assume("(size)", at_each_draw(T, forall(k, is_outcome(k), abs(Y(t, h, k)) <= c)))
ZETA = R("3.112")
"""Just above ζ(1.4)."""


@tree.theorem(
    "reps.lemma13",
    title="A Bernstein bound that holds at all times",
    lead=r"Draw $t$ adds $Y_t(h, k)$ if its outcome is $k$, after the history $h$.",
    reading="""The paper states this for every sub-Poisson process. Here it is for supermartingales
    whose increments take finitely many values, which covers each use of it.""",
    edges=[ONE_TOSS],
    foil=Foil("a third of the boundary", share=R(1, 3)),
)
def lemma13(share: Any = 1) -> Stating:
    yield from (CONFIDENT, assume(T >= 0, c > 0, m > 0), CENTRED, BOUNDED)
    yield assume("(variance)", at_each_draw(T, _square <= V(t, h)))
    yield with_probability(T, 1 - delta, at_all_times(T, _S <= share * stitched(_W, m, c, delta)))
    p = yield proof
    line = at_all_times(T, _S < height(i, _W))
    with p.show(forall(i, i >= 0, with_probability(T, 1 - risk(i), line))) as each:
        p.use(bernstein_line(u=run(i), delta=risk(i)), p.use(positive(k=i)), p.hypotheses)
    lines = countable_union_bound(G=of_history(line, i), low=0, risk=risk)
    with given_events(p, "", p.use(lines, each, chances)) as event:
        p.use(below_the_boundary(S=_S, W=_W), event.supposed)
    p.defined(boundary_exists(W=_W))


@claim(
    "reps.lemma13.walks",
    step_of="reps.lemma13",
    title="The boundary, on long random walks",
    statement=r"""Let $S_t$ sum independent, centred steps that take two values, of which the larger
    is $c$ and has probability $p$. It crosses the boundary with probability at most $\delta$.""",
    foil=Foil("1.3 for 1.44", k=R("1.3")),
    **WALKS,
)
def on_walks(
    p: Real, c: Real, m: Real, delta: Real, horizon: int, k: Real = R("1.44")
) -> Conclusions:
    variance = c**2 * p / (1 - p)
    failure = walk_exit(p, horizon, lambda t: boundary(t * variance, m, c, delta, k) / c)
    yield "failure probability", failure <= delta


@claim(
    "reps.lemma13.step1",
    step_of="reps.lemma13",
    title="The constants of the stitched boundary",
    statement=r"""With epochs that double and the exponent $1.4$,
    $$\frac{2^{1/4} + 2^{-1/4}}{\sqrt2} \le 1.44, \qquad \frac{\zeta(1.4)}{(\ln 2)^{1.4}} \le 5.2,$$
    and $(\sqrt2 + 1)/2 \le 1.21 \le 3 \cdot 0.41$.""",
    given=[{}],
    foil=Foil("5.18 for 5.2", odds=R("5.18")),
)
def stitching_constants(odds: Real = R("5.2")) -> Conclusions:
    s = R("1.4")
    yield "1.44", (R(2) ** R(1, 4) + R(2) ** R(-1, 4)) / sqrt(2) <= R("1.44")
    yield "5.2", wrap(arb.zeta(s.ball)) / log(2) ** s <= odds
    yield "0.41", chain((sqrt(2) + 1) / 2, R("1.21"), 3 * R("0.41"))


@tree.lemma
def steady() -> Stating:
    """Lemma 13 where each conditional variance is at most m."""
    yield from (CONFIDENT, assume(T >= 0, c > 0, m > 0), CENTRED, BOUNDED)
    yield assume("(variance)", at_each_draw(T, _square <= m))
    yield with_probability(T, 1 - delta, at_all_times(T, _S <= reach(t, m, c, delta)))
    p = yield proof
    with given_events(p, "", p.use(lemma13(V=lambda t, h: m), p.hypotheses)) as event:
        whole = total(i, 1, t, m)
        p.qed(event.supposed, p.use(by_time(W=whole), p.have(whole == t * m)))
    p.defined(levels)


@tree.lemma
def bounded_steps() -> Stating:
    """Lemma 13 serves while its logarithm is at most t, and the steps' own bound after that."""
    yield from (CONFIDENT, assume(T >= 0, c > 0), CENTRED, SIZED)
    bound = R("2.2") * c * sqrt(L(t, delta)) * sqrt(t)
    yield with_probability(T, 1 - delta, at_all_times(T, _S <= bound))
    p = yield proof
    with p.show(at_each_draw(T, _square <= c**2)) as spread:
        whole = total(k, 0, K - 1, chance(t, h, k))
        with p.each_term(_square <= c**2 * whole, k) as each:
            p.qed(p.have(Y(t, h, k) ** 2 <= c**2, p["(size)"]), p["chances ≥ 0"])
        p.qed(each, p["chances sum to 1"])
    with given_events(p, "", p.use(steady(m=c**2), spread, p["(size)"], CENTRED)) as event:
        step = p["(size)"](t=i, h=past(i - 1, omega), k=draw(i, omega))
        plain = p.have(_S <= t * c, p.termwise(_S <= total(i, 1, t, c), step, over=i))
        logs, root = p.use(levels), sqrt(t * ell(delta))
        square = p.have([root >= 0, root**2 == t * ell(delta)], logs)
        near = p.use(reach_at_most(m=c**2, b=c * root), square)
        p.use(_either(S=_S, x=ell(delta), y=L(t, delta)), plain, logs, near, event.supposed)
    p.defined(levels)


@lemma
def _either() -> Stating:
    root = sqrt(t * x)
    yield assume(t >= 1, c > 0, between(0, x, R("1.4") * y), S <= t * c)
    yield assume(S <= R("1.44") * (c * root) + R("0.41") * c * x)
    yield S <= R("2.2") * c * sqrt(y) * sqrt(t)
    p = yield proof
    mean = p.have([root >= 0, (x <= root) | (t <= root)], p.hypotheses[:3])
    either = p.have(S <= R("1.85") * c * root, mean, p.hypotheses)
    p.qed(either, mean, p.have(root <= R("1.185") * sqrt(y) * sqrt(t), p.hypotheses[:3]))


@define(r"\ell_{#1}(#2)", k, delta)
def level(k: Any, delta: Any) -> Any:
    return log(ZETA / delta) + R("1.4") * log(k + 1)


def _middle(k: Any) -> Any:
    return m * 2 ** (k + R(1, 2))


@define("u_{#1}(#2, #3)", k, m, delta, opaque=True)
def _run(k: Any, m: Any, delta: Any) -> Any:
    return sqrt(_middle(k) / (2 * level(k, delta)))


def run(k: Any) -> Any:
    return _run(k, m, delta)


def risk(k: Any) -> Any:
    return exp(-level(k, delta))


def height(k: Any, W: Any) -> Any:
    """The line of epoch k, which is ever crossed with probability at most ``risk(k)``."""
    return (c / 3 + run(k)) * log(1 / risk(k)) + W / (2 * run(k))


@lemma
def positive() -> Stating:
    yield from (CONFIDENT, assume(m > 0, k >= 0))
    yield [level(k, delta) > 0, run(k) > 0, 2 * level(k, delta) * run(k) ** 2 == _middle(k)]
    yield log(1 / risk(k)) == level(k, delta)
    p = yield proof
    signs = p.calculus([log(ZETA / delta) > 0, log(k + 1) >= 0], delta > 0, delta < 1, k >= 0)
    signs = p.have([level(k, delta) > 0, _middle(k) > 0], signs)
    p.qed(signs, run(k), p.calculus(forall(x, log(1 / exp(-x)) == x))(x=level(k, delta)))
    p.defined(signs)


@lemma
def below_the_boundary() -> Stating:
    yield from (CONFIDENT, assume(c > 0, m > 0))
    yield assume("(lines)", forall(i, i >= 0, S < height(i, W)))
    yield S <= stitched(W, m, c, delta)
    p = yield proof
    z, w = maximum(W / m, 1), maximum(W, m)
    scaled = p.have([z >= 1, w == m * z, w > 0])
    signs = p.use(from_one(a=z), scaled)
    e: Any = floor(log(z) / log(2))
    epoch, root = p.use(in_epoch(x=z, k=e), signs), p.use(positive(k=e), signs)
    own, u = level(e, delta), run(e)
    near = p.have(between(R("0.7") * w, _middle(e), R("1.42") * w), epoch, scaled)
    line = p.have(S <= c * own / 3 + own * u + W / (2 * u), p["(lines)"](i=e), root, signs)
    rest = one_epoch(x=_middle(e), w=w, u=u, b=own, y=ell(delta, z))
    p.qed(line, p.use(rest, near, root, epoch, scaled), epoch, stitched(W, m, c, delta))
    p.defined(boundary_exists)


@lemma
def one_epoch() -> Stating:
    """x is the middle of the epoch of w, and y is at least its level b."""
    yield assume(w > 0, u > 0, b > 0, b <= y, W <= w, 2 * b * u**2 == x)
    yield assume(between(R("0.7") * w, x, R("1.42") * w))
    yield b * u + W / (2 * u) <= R("1.44") * sqrt(w * y)
    p = yield proof
    near = p.have((x + w) ** 2 <= 2 * R("1.44") ** 2 * x * w)
    square = p.have((b * u + w / (2 * u)) ** 2 <= R("1.44") ** 2 * w * b, near, p.hypotheses)
    p.qed(p.have(b * u + w / (2 * u) <= R("1.44") * sqrt(w * y), square))
    p.defined(p.hypotheses)


@lemma
def midpoint() -> Stating:
    """A convex function is at most its mean over the unit interval around x."""
    yield assume(x >= 3)
    yield x ** R("-1.4") <= R("2.5") * ((x - R(1, 2)) ** R("-0.4") - (x + R(1, 2)) ** R("-0.4"))
    p = yield proof
    e, h = R("-0.4"), 1 / (2 * x)
    scaled = 2 * y <= R("2.5") * ((1 - y) ** e - (1 + y) ** e)
    with p.show(forall(y, y >= 0, y <= R(1, 6), scaled)) as near:
        p.calculus(scaled, y >= 0, y <= R(1, 6))
    with p.show(forall(y, y > 0, (x * y) ** e == x**e * y**e)) as split:
        p.calculus((x * y) ** e == x**e * y**e, x >= 3, y > 0)
    ends = [(x - R(1, 2)) ** e == x**e * (1 - h) ** e, (x + R(1, 2)) ** e == x**e * (1 + h) ** e]
    both = p.have(ends, split(y=[1 - h, 1 + h]))
    p.qed(near(y=h), both, p.calculus(x ** R("-1.4") == x**e / x, x >= 3))


@lemma
def chances() -> Stating:
    yield assume(delta > 0, n >= 0)
    yield total(k, 0, n, exp(-level(k, delta))) <= delta
    p = yield proof
    power = (k + 1) ** R("-1.4")

    def zeta(n: Any) -> Any:
        return total(k, 0, n, power)

    def tail(n: Any) -> Any:
        return R("2.5") * (n + R(3, 2)) ** R("-0.4")

    with p.each_term(total(k, 0, n, exp(-level(k, delta))) == delta / ZETA * zeta(n), k) as shared:
        p.calculus(
            exp(-log(ZETA / delta) - R("1.4") * log(k + 1)) == delta / ZETA * power,
            delta > 0,
            k >= 0,
        )
    start = [zeta(-1), zeta(0), zeta(1)]
    with p.show(forall(x, x >= 0, x <= 0, (x + 1) ** R("-1.4") == 1)) as one:
        p.calculus(one.goal, x >= 0, x <= 0)
    with p.show(forall(x, x >= 1, x <= 1, 1 + (x + 1) ** R("-1.4") + tail(x) <= ZETA)) as two:
        p.calculus(two.goal, x >= 1, x <= 1)
    j = integer("j")
    with p.induction(
        forall(j, j >= 1, zeta(j) + tail(j) <= ZETA), start, one(x=0), two(x=1)
    ) as each:
        p.qed(each.hypothesis, zeta(j + 1), midpoint(x=j + 2))
    p.qed(shared, p.have(zeta(n) <= ZETA, each(j=n), start, one(x=0)))


@lemma
def in_epoch() -> Stating:
    """x is w/m, and k its epoch."""
    yield assume(x >= 1, k >= 0, k <= log(x) / log(2), log(x) / log(2) <= k + 1)
    yield assume(delta > 0, delta < 1)
    yield "middle", between(R("0.7") * x, 2 ** (k + R(1, 2)), R("1.42") * x)
    yield "level", level(k, delta) <= R("1.4") * lnln(2 * x) + log(R("5.2") / delta)
    p = yield proof
    two = p.calculus(log(2) > 0)
    offset = k + R(1, 2) - log(x) / log(2)
    with p.show(forall(y, y >= R(-1, 2), y <= R(1, 2), between(R("0.7"), 2**y, R("1.42")))) as near:
        p.calculus(near.goal, y >= R(-1, 2), y <= R(1, 2))
    ratio = p.calculus(2 ** (k + R(1, 2)) == x * 2**offset, x >= 1)
    p.have("middle", ratio, near(y=offset), p.hypotheses)
    double = p.calculus(log(2 * x) == log(x) + log(2), x >= 1)
    below = p.have(
        [(k + 1) * log(2) > 0, (k + 1) * log(2) <= log(2 * x)], two, double, p.hypotheses
    )
    parts = p.calculus(log((k + 1) * log(2)) == log(k + 1) + lnln(2), k >= 0)
    odds = log(ZETA / delta) <= R("1.4") * lnln(2) + log(R("5.2") / delta)
    rounded = p.calculus([odds, log(ZETA / delta) > 0], delta > 0, delta < 1)
    rising = log_increases(x=(k + 1) * log(2), y=log(2 * x))
    p.have("level", below, parts, rounded, rising, p.calculus(log(k + 1) >= 0, k >= 0))
    p.defined(below)

"""Lemma 13: a Bernstein bound on a martingale that holds at all times."""

import math

from flint import arb

from verify.arithmetic.real import wrap
from verify.claims.proving.events import on_event
from verify.papers.reps.theory.language import *

from .theory.batches import VILLE, W, c, delta, from_one, m, stitched
from .theory.concentration import CONFIDENCE, boundary, deltas, lnln, walk_exit


def probabilities() -> st.SearchStrategy[Fraction]:
    return rationals(0, 1, open_low=True, open_high=True) | magnitudes(-4, -1)


@st.composite
def walks(draw: st.DrawFn) -> Instance:
    p, c = draw(probabilities()), draw(magnitudes(-2, 2))
    m = c**2 * p / (1 - p) * draw(magnitudes(-1, 3))
    return {"p": p, "c": c, "m": m, "delta": draw(deltas()), "horizon": 200}


def _walk(p: str, m: int, delta: str) -> Instance:
    scales = {"c": Fraction(1), "m": Fraction(m)}
    return {"p": Fraction(p), **scales, "delta": Fraction(delta), "horizon": 1500}


k, n = integer("k"), integer("n")
S, x, u, w, y, ell = real("S"), real("x"), real("u"), real("w"), real("y"), real("ell", r"\ell")
_EPOCHS = 20
ZETA = R("3.112")
"""Just above ζ(1.4)."""


@define(r"\ell_{#1}(#2)", k, delta)
def level(k: Any, delta: Any) -> Any:
    return log(ZETA / delta) + R("1.4") * log(k + 1)


def _middle(k: Any) -> Any:
    return m * 2 ** (k + R(1, 2))


@define(r"\lambda_{#1}(#2, #3, #4)", k, m, c, delta, opaque=True)
def slope(k: Any, m: Any, c: Any, delta: Any) -> Any:
    return 1 / (c / 3 + sqrt(_middle(k) / (2 * level(k, delta))))


def _exponent(lam: Any) -> Any:
    return lam * S - (exp(c * lam) - 1 - c * lam) / c**2 * W


@st.composite
def _points(draw: st.DrawFn) -> Instance:
    """A point of a path, at most as high as the lowest line."""
    c, m, delta = draw(magnitudes(-2, 2)), draw(magnitudes(-2, 3)), draw(deltas())
    W = m * draw(rationals(0, 4) | magnitudes(0, 4))

    def height(k: int) -> float:
        ell = math.log(3.112 / delta) + 1.4 * math.log(k + 1)
        lam = 1 / (c / 3 + math.sqrt(m * 2 ** (k + 0.5) / (2 * ell)))
        return (ell + (math.expm1(c * lam) - c * lam) / c**2 * W) / lam

    share = draw(st.just(Fraction(999, 1000)) | rationals(-1, "0.999"))
    S = share * Fraction(min(map(height, range(_EPOCHS))))
    return {"S": S, "W": W, "c": c, "m": m, "delta": delta, "n": draw(st.integers(0, 40))}


@theorem(
    "reps.lemma13.on_event",
    step_of="reps.lemma13",
    title="A path that crosses no line stays below the boundary",
    lead=r"""Write $S$ and $W$ for $S_t$ and $W_t$, at any time. By Ville's inequality, line $k$ is
    ever crossed with probability at most $e^{-\ell_k}$.""",
    given=_points(),
    bind=lambda: {k: range(_EPOCHS)},
    method=f"The test takes the first {_EPOCHS} lines, and a W within their epochs.",
    cost=5,
)
def below_the_boundary() -> Stating:
    yield assume(c > 0, m > 0, delta > 0, delta < 1, W >= 0, n >= 0)
    yield assume("(lines)", forall(k, k >= 0, _exponent(slope(k, m, c, delta)) <= level(k, delta)))
    yield "bound", S <= stitched(W, m, c, delta)
    yield "chances", total(k, 0, n, exp(-level(k, delta))) <= delta
    p = yield proof
    z, w = maximum(W / m, 1), maximum(W, m)
    scaled = p.have([z >= 1, w == m * z, w > 0])
    signs = p.use(from_one(a=z), scaled)
    e: Any = floor(log(z) / log(2))
    epoch = p.use(in_epoch(x=z, k=e), signs)
    ell, lam, middle = level(e, delta), slope(e, m, c, delta), _middle(e)
    u, printed = sqrt(middle / (2 * ell)), R("1.4") * lnln(2 * z) + log(R("5.2") / delta)
    near = p.have(between(R("0.7") * w, middle, R("1.42") * w), epoch, scaled)
    root = p.have([u > 0, 2 * ell * u**2 == middle], epoch)
    first = p.have(e >= 0, signs)
    line = p.use(one_line(x=lam, u=u, ell=ell), root, first, lam, p["(lines)"](k=e))
    rest = p.use(one_epoch(x=middle, w=w, u=u, ell=ell, y=printed), near, root, epoch, scaled)
    p.have("bound", line, rest, epoch, stitched(W, m, c, delta))
    p.have("chances", chances)
    p.defined(epoch, signs)


@claim(
    "reps.lemma13",
    title="A Bernstein bound that holds at all times",
    statement=r"""Let $S_t$ be a sub-Poisson process with scale $c > 0$ and variance process $W_t$,
    such as a martingale whose increments are at most $c$. Fix $m > 0$ and $\delta \in (0, 1)$, and
    let $$\ell_t = 1.4\ln\ln\Bigl(2\Bigl(\frac{W_t}{m} \vee 1\Bigr)\Bigr) + \ln\frac{5.2}{\delta}.$$
    With probability at least $1 - \delta$, for all $t$,
    $$S_t \le 1.44\sqrt{(W_t \vee m)\,\ell_t} + 0.41\,c\,\ell_t.$$""",
    method="""The processes are sums of independent steps that equal c with probability p, and are
    centred. The probability of crossing by the horizon (200 steps; 1,500 on the edge instances) is
    enclosed, with a bound on its rounding error. Nothing is sampled: there is no false alarm.""",
    proof=on_event(below_the_boundary, VILLE, "the event that no epoch's line is ever crossed"),
    given=walks(),
    hypotheses={
        **CONFIDENCE,
        "c > 0, m > 0": lambda c, m: [c > 0, m > 0],
        "0 < p < 1": lambda p: [p > 0, p < 1],
    },
    edges=[_walk("1/4", 300, "1e-30"), _walk("1/2", 30, "9/10")],
    foil=Foil("1.3 for 1.44", k=R("1.3")),
    cost=3,
)
def lemma13(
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


@lemma
def one_line() -> Stating:
    yield assume(c > 0, u > 0, W >= 0, x == 1 / (c / 3 + u), _exponent(x) <= ell)
    yield S <= c * ell / 3 + ell * u + W / (2 * u)
    p = yield proof
    psi = (exp(c * x) - 1 - c * x) / c**2
    small = p.have([x > 0, c * x > 0, c * x < 3, 1 - c * x / 3 == u * x])
    with p.show(forall(y, y > 0, y < 3, (2 - 2 * y / 3) * (exp(y) - 1 - y) <= y**2)) as series:
        p.calculus(series.goal, y > 0, y < 3)
    bound = p.have(psi <= x / (2 * u), small, series(y=c * x))
    p.qed(p.use(_divided(y=psi), small, bound, p.hypotheses))


@lemma
def _divided() -> Stating:
    yield assume(c > 0, u > 0, W >= 0, x == 1 / (c / 3 + u), x * S - y * W <= ell, y <= x / (2 * u))
    yield S <= c * ell / 3 + ell * u + W / (2 * u)
    p = yield proof
    p.qed(p.have(x * (S - W / (2 * u)) <= ell, p.hypotheses), p.have(x * (c / 3 + u) == 1))


@lemma
def one_epoch() -> Stating:
    """x is the middle of the epoch of w, and y is at least its level."""
    yield assume(w > 0, u > 0, ell > 0, ell <= y, W <= w, 2 * ell * u**2 == x)
    yield assume(between(R("0.7") * w, x, R("1.42") * w))
    yield ell * u + W / (2 * u) <= R("1.44") * sqrt(w * y)
    p = yield proof
    near = p.have((x + w) ** 2 <= 2 * R("1.44") ** 2 * x * w)
    square = p.have((ell * u + w / (2 * u)) ** 2 <= R("1.44") ** 2 * w * ell, near, p.hypotheses)
    p.qed(p.have(ell * u + w / (2 * u) <= R("1.44") * sqrt(w * y), square))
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
    ends = [(x - R(1, 2)) ** e == x**e * (1 - h) ** e, (x + R(1, 2)) ** e == x**e * (1 + h) ** e]
    p.qed(near(y=h), p.calculus([*ends, x ** R("-1.4") == x**e / x], x >= 3))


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
    yield "level", level(k, delta) > 0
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

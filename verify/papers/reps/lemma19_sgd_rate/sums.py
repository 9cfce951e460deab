"""The sums in the proof of Lemma 19, for any sequences."""

from verify.papers.reps.theory import *

from ..theory.sgd import L, T, delta, ell, t


@step(
    "reps.lemma19.step6",
    step_of="reps.lemma19",
    title="The step sizes sum to at most 2√T",
    lead=r"This is the induction step of $\sum_{t \le T} 1/\sqrt t \le 2\sqrt T$.",
    over={"t": integers(ge=1)},
)
def harmonic(t: Real) -> Conclusions:
    yield 2 * sqrt(t - 1) + 1 / sqrt(t) <= 2 * sqrt(t)


e, d, Y, n = sequence("e"), sequence("d"), sequence("Y"), integer("n")
a, K, W, early, scale = map(real, ("a", "K", "W", "early", "scale"))
x, y, z = map(real, "xyz")


@lemma
def _products() -> Stating:
    yield assume(a >= 0, x >= 0, between(0, y, z))
    yield between(0, a * y * x, a * z * x)


@lemma
def by_parts() -> Stating:
    """After the early steps, each is paid for by a fall in d, at a price that grows as √t."""
    fall = cases(t > early, a * sqrt(t) * (d(t) - d(t + 1)), 0)
    yield assume(T >= 0, a >= 0, K >= 0)
    yield assume("d", forall(t, between(1, t, T + 1), between(0, d(t), W)))
    yield assume("e", forall(t, between(1, t, T), e(t) <= fall + K / sqrt(t) + Y(t)))
    yield total(t, 1, T, e) <= (a * W + 2 * K) * sqrt(T) + total(t, 1, T, Y)
    p = yield proof
    credit = cases(n > early, a * sqrt(n) * (W - d(n + 1)), 0)
    so_far = total(t, 1, n, e) <= credit + 2 * K * sqrt(n) + total(t, 1, n, Y)
    empty = total(t, 1, 0, e), total(t, 1, 0, Y)
    with p.induction(forall(n, n >= 0, n <= T, so_far), empty) as each:
        roots = p.have(between(0, sqrt(n), sqrt(n + 1)))
        dearer = p.use(_products(x=W - d(n + 1), y=sqrt(n), z=sqrt(n + 1)), roots, p["d"](t=n + 1))
        rise = p.have(2 * sqrt(n) + 1 / sqrt(n + 1) <= 2 * sqrt(n + 1), harmonic(t=n + 1))
        rest = p.have(2 * K * sqrt(n) + K / sqrt(n + 1) <= 2 * K * sqrt(n + 1), rise)
        longer = total(t, 1, n + 1, e), total(t, 1, n + 1, Y)
        p.qed(each.hypothesis, longer, p["e"](t=n + 1), dearer, rest)
    left = p.use(_products(x=sqrt(T), y=W - d(T + 1), z=W), p["d"](t=T + 1))
    p.qed(each(n=T), left)


@lemma
def logarithms() -> Stating:
    yield assume(T >= 1, delta > 0, delta < 1)
    yield log(2 * T) > 0
    yield [L(T, delta) >= 1, between(0, ell(T, delta), R("1.4") * L(T, delta))]
    p = yield proof
    positive = p.calculus(log(2 * T) > 0, T >= 1)
    time = p.calculus(log(log(2 * T)) >= R("-0.4"), T >= 1)
    odds = p.calculus(log(R("5.2") / delta) >= R("1.6"), delta > 0, delta < 1)
    p.defined(positive)
    p.qed(positive, time, odds, L(T, delta), ell(T, delta))


@lemma
def martingale() -> Stating:
    """The boundary serves while its logarithm x is at most T, and the terms' bound after that."""
    yield assume(T >= 1, scale >= 0, between(0, x, R("1.4") * y))
    yield assume("terms", forall(t, between(1, t, T), Y(t) <= scale))
    yield assume("event", total(t, 1, T, Y) <= scale * (R("1.44") * sqrt(T * x) + R("0.41") * x))
    yield total(t, 1, T, Y) <= R("2.2") * scale * sqrt(y) * sqrt(T)
    p = yield proof
    whole, root = total(t, 1, T, Y), sqrt(T * x)
    terms = p.termwise(whole <= scale * total(t, 1, T, 1), p["terms"])
    plain = p.have(whole <= scale * T, terms, sum_of_constant(c=1, low=1, high=T))
    mean = p.have([root >= 0, (x <= root) | (T <= root)], p.hypotheses[:3])
    either = p.have(whole <= R("1.85") * scale * root, plain, p["event"], mean)
    larger = p.have(root <= R("1.185") * sqrt(y) * sqrt(T), p.hypotheses[:3])
    p.defined(p.hypotheses[:3])
    p.qed(either, larger, mean)


@lemma
def scaled() -> Stating:
    yield assume(a >= 0, x <= y)
    yield a * x <= a * y

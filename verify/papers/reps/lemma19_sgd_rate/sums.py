"""The sums in the proof of Lemma 19, for any sequences."""

from verify.papers.reps.theory import *

from ..theory.concentration import T, t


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
a, K, W, early = map(real, ("a", "K", "W", "early"))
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

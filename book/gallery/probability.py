"""Textbook results on probability."""

from verify import Paper
from verify.logic.library.elementary import exp_of_log, exp_sign
from verify.logic.library.sums import telescoping
from verify.theories.probability import *

gallery = Paper("gallery", "Gallery")
h, i, k, n, t, T = map(integer, "hikntT")
x, delta, f, q = real("x"), real("delta"), family("f", "f(#1)", 1), family("q", "q(#1)", 1)
Y = family("Y", "Y_{#1}(#2, #3)", 3)
UNIT = assume("(unit)", forall(k, is_outcome(k), between(0, f(k), 1)))
CONFIDENCE = assume(delta > 0, delta < 1)
COIN = {"laws": [[[R("0.715"), R("0.285")]]]}
"""One toss of this coin comes nearest to Hoeffding's bound."""

# fmt: off


@tree.theorem("gallery.chebyshev", foil=Foil("0.99 times the bound", c=R("0.99")))
def chebyshev(c=1):
    off = f(omega) - E(T, f(omega))
    yield assume(x > 0, T >= 0)
    yield Pr(T, abs(off) >= x) <= c * E(T, off**2) / x**2
    p = yield proof
    p.use(implied(A=of_history(abs(off) >= x), B=of_history(off**2 >= x**2)))
    p.use(markov(X=of_history(off**2), c=x**2))


@independent.theorem("gallery.hoeffding", foil=Foil("2.5 for 2", c=R("2.5")), effort=0.1,
                     edges=[COIN | {"f": (0, 1), "n": 1, "x": R("0.715")}])
def hoeffding_bound(c=2):
    yield from (UNIT, assume(n >= 1, x > 0))
    close, risk = sample_sum(n, f) / n < draw_mean(f) + x, exp(-c * n * x**2)
    yield Pr(n, ~close) <= risk
    p = yield proof
    odds = p.calculus([risk < 1, log(1 / risk) == 2 * n * x**2], n >= 1, x > 0)
    radius = p.have(sqrt(n * 1**2 * log(1 / risk) / 2) == n * x, odds)
    likely = p.use(hoeffding(T=n, a=0, c=1, delta=risk), odds, UNIT)
    with given_events(p, with_probability(n, 1 - risk, close), likely) as event:
        p.qed(event.supposed(t=n), radius)
    p.qed(complement(T=n, A=of_history(close)))


@tree.theorem("gallery.azuma", foil=Foil("2.5 for 2", c=R("2.5")), effort=0.1,
              edges=[COIN | {"Y": {1: [(0, 1)]}, "T": 1, "delta": R("0.284")}])
def adaptive_sum(c=2):
    def surprise(t, h, k):
        return Y(t, h, k) - next_mean(t, h, lambda k: Y(t, h, k))

    yield from (CONFIDENCE, assume(T >= 1))
    yield assume("(unit)", at_each_draw(T, forall(k, is_outcome(k), between(0, Y(t, h, k), 1))))
    radius = sqrt(T * log(1 / delta) / c)
    yield with_probability(T, 1 - delta, at_all_times(T, summed(t, surprise) < radius))
    p = yield proof
    fair = p.have(at_each_draw(T, next_mean(t, h, lambda k: surprise(t, h, k)) == 0),
                  p["chances sum to 1"])
    bound = azuma(Y=surprise, least=lambda t, h: surprise(t, h, 0) - Y(t, h, 0),
                  width=lambda t, h: 1, v=T)
    with given_events(p, "", p.use(bound, fair, p["(unit)"])) as event:
        p.qed(event.supposed)
    p.defined(p.have(log(1 / delta) > 0))


@independent.theorem("gallery.anytime", foil=Foil("4 for 2", c=4), effort=0.1,
                     edges=[COIN | {"f": (0, 1), "T": 1, "delta": R("0.284")}])
def confidence_sequence(c=2):
    def close(t, h=omega):
        return sample_sum(t, f, h) - t * draw_mean(f) < sqrt(t * log(t * (t + 1) / delta) / c)

    yield from (UNIT, CONFIDENCE, assume(T >= 1))
    yield with_probability(T, 1 - delta, at_all_times(T, close(t)))
    p = yield proof
    share = delta / (i * (i + 1))
    with p.show(forall(i, between(1, i, T), with_probability(T, 1 - share, close(i)))) as each:
        likely = p.use(hoeffding(n=i, a=0, c=1, delta=share), UNIT)
        with given_events(p, each.goal, likely) as event:
            p.qed(event.supposed(t=i), p.have(1 / share == i * (i + 1) / delta))
    union = p.use(union_bound(G=close, low=1, high=T, risk=lambda i: delta / (i * (i + 1))), each)
    parts = p.termwise(total(i, 1, T, share) == total(i, 1, T, -delta / (i + 1) - -delta / i))
    p.qed(union, parts, telescoping(f=lambda i: -delta / i, low=1, high=T))
    p.defined(p.have(forall(t, t >= 1, log(t * (t + 1) / delta) > 0)))


@independent.theorem("gallery.likelihood_ratio", foil=Foil("0.99δ", c=R("0.99")), effort=0.1,
                     edges=[COIN | {"q": (R("0.001"), R("0.999")), "T": 1, "delta": R("0.286")}])
def sequential_test(c=1):
    yield from (CONFIDENCE, assume(T >= 1, total(k, 0, K - 1, q) <= 1))
    yield assume("(support)", forall(k, is_outcome(k), [law(k) > 0, q(k) > 0]))
    evidence = sample_sum(t, lambda k: log(q(k) / law(k)))
    yield with_probability(T, 1 - c * delta, at_all_times(T, evidence < log(1 / delta)))
    p = yield proof
    ratio = next_mean(t, h, lambda k: exp(1 * log(q(k) / law(k))))
    with p.show(at_each_draw(T, ratio == total(k, 0, K - 1, q))) as fair:
        p.termwise(fair.goal, p["one law"], p["(support)"], exp_of_log(x=q(k) / law(k)))
    line = chernoff(Y=lambda t, h, k: log(q(k) / law(k)), V=lambda t, h: 0, lam=1, c=0)
    with given_events(p, "", p.use(line, fair, exp_sign(x=0))) as event:
        p.qed(event.supposed)


@step("gallery.coin", over={"x": reals()})
def coin(x):
    yield (exp(x) + exp(-x)) / 2 <= exp(x**2 / 2)

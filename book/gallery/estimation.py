"""A result that stands on two theories: an MDP, estimated from samples."""

from hypothesis import strategies as st

from verify import Paper, drawn, make_mdp, mdps, rationals
from verify.logic.library.sums import single_term
from verify.theories.mdp import *
from verify.theories.probability import *

gallery = Paper("gallery", "Gallery")
h, k, n, t = map(integer, "hknt")
delta = real("delta")
SMALL = drawn(M=mdps(states=(2, 2), actions=(1, 2)), n=st.integers(1, 2), delta=rationals(0, 1))
COINS = make_mdp(gamma="1/2", P=[[["0.7", "0.3"]]] * 2, r=[[0]] * 2)

# fmt: off


@tree.interpretation(discounted, {K: S, chance: lambda t, h, k: P(remainder(t - 1, N), k)})
def queries(p):
    p.know(some_pair, remainder_range)


@define(r"\hat P(#2 \mid #1; #3)", i, s, h)
def estimate(i, s, h):
    seen = indicator(remainder(t - 1, N) == i) * indicator(queries(draw(t, h)) == s)
    return total(t, 1, n * N, seen) / n


queried = Setting("a queried MDP", extends=discounted, given=SMALL, notation=queries.notation,
                  facts=[*queries.facts, some_pair])


@queried.theorem("gallery.model_error", foil=Foil("3.5 for 2", c=R("3.5")), effort=0.05,
                 lead=r"Draw $t$ is a next state of the pair $(t - 1) \bmod N$.",
                 edges=[{"M": COINS, "n": 3, "delta": R("0.053")}])
def model_error(c=2):
    def close(i, s, h=omega):
        return abs(estimate(i, s, h) - P(i, s)) < sqrt(log(2 * N * S / delta) / (c * n))

    def likely(risk, event):
        return queries(with_probability(n * N, 1 - risk, event))

    yield assume(n >= 1, delta > 0, delta < 1)
    yield likely(delta, forall(i, forall(s, close(i, s))))
    p = yield proof
    share = delta / (N * S)
    odds = p.have([share > 0, share < 1, 2 / share == 2 * N * S / delta, S * share == delta / N])
    with p.show(forall(i, likely(delta / N, forall(s, close(i, s))))) as rows:
        with p.show(forall(s, likely(share, close(i, s)))) as each:
            mean = p.use(single_term(f=lambda k: P(i, k), k=s, low=0, high=S - 1))
            one = subsample(T=n * N, chosen=lambda t: remainder(t - 1, N) == i,
                            f=lambda k: indicator(k == s), mu=P(i, s), delta=share)
            p.qed(p.use(queries(one), odds, mean, in_turn(m=n, n=N, k=i)), odds)
        row = equal_union_bound(T=n * N, n=S, G=lambda s, h: close(i, s, h), delta=share)
        p.qed(p.use(queries(row), each), odds)
    table = equal_union_bound(T=n * N, n=N, G=lambda i, h: forall(s, close(i, s, h)),
                              delta=delta / N)
    p.qed(p.use(queries(table), rows))
    p.defined(p.have(log(2 * N * S / delta) > 0, odds))

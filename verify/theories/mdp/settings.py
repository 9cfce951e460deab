"""The setting of rewards in [0, 1]."""

from verify.theories.mdp.simulation import *

unit_rewards = Setting(
    "any finite discounted MDP with rewards in [0, 1]",
    extends=discounted,
    hypotheses=[assume(r >= 0, r <= 1)],
    draws=partial(instances, mdps(rewards=(0, 1)), bind),
)


@unit_rewards.lemma
def unit_values() -> Stating:
    """With rewards in [0, 1], values lie in [0, 1/(1 − γ)]."""
    yield [V(pi) >= 0, V(pi) <= 1 / (1 - gamma)]
    p = yield proof
    with p.show(forall(s, between(0, mean(pi, r)(s), marginal(pi)(s)))) as paid:
        p.termwise(mean(pi, r)(s) >= 0, p[r >= 0])
        p.termwise(mean(pi, r)(s) <= marginal(pi)(s), p[r <= 1])
    p.use(value_between(rewards=r, low=0, high=1), paid)

"""Batches of samples whose counts stray about as far as the events of Lemma 13 allow."""

import math
from typing import Any

from hypothesis import strategies as st

from verify import MDP, About, rationals, vectors
from verify.arithmetic import convert
from verify.claims import Instance
from verify.logic import Real
from verify.logic.evaluation import Valuation
from verify.logic.kernel.terms import free
from verify.logic.statements import name_of

from ..theory.batches import t
from ..theory.concentration import first_time
from ..theory.settings import with_kl
from .samples import sampled_mdps


def _first(condition: Any, symbols: Instance) -> int:
    model = with_kl(symbols["M"], symbols["eta"])
    values = {x: symbols[name_of(x)] for x in free(condition) if x is not t}
    return first_time(lambda k: Valuation(model, values | {t: k}).holds(condition))


def _counts(M: MDP, time: int, delta: float, shares: Any) -> tuple[tuple[int, ...], ...]:
    chances: list[Any] = [
        M.q[s][a] * dict(M.successors[s][a]).get(s2, 0) for s, a in M.pairs for s2 in range(M.S)
    ]
    reach = time * (math.log(math.log(2 * time)) + math.log(5.2 / delta))
    strays = [round(float(z) * math.sqrt(reach * p)) for z, p in zip(shares, chances)]
    found = [max(0, round((time - sum(strays)) * p) + x) for p, x in zip(chances, strays)]
    found[found.index(max(found))] += time - sum(found)
    return tuple(tuple(found[k : k + M.S]) for k in range(0, len(found), M.S))


def batches(late: Any, **more: st.SearchStrategy[Any]) -> About:
    """The time is a multiple of the first at which the formula ``late()`` holds."""
    base = sampled_mdps(4, weighted=True)

    @st.composite
    def batch(draw: st.DrawFn, M: MDP) -> Instance:
        drawn = {**draw(base.on(M)), **draw(st.fixed_dictionaries(more))}
        del drawn["seed"]
        time = _first(late(), convert({**drawn, "M": M}, Real)) * draw(st.sampled_from([1, 2, 64]))
        shares = draw(vectors(rationals(-1, 1), len(M.pairs) * M.S))
        return drawn | {"t": time, "counts": _counts(M, time, float(drawn["delta"]), shares)}

    return About("M", base.subjects, batch)

"""The searches beside which ours is measured.

Run as a program, this file checks the cases with whichever ``verify`` is on the path.
"""

import importlib
import json
import sys
import time
from dataclasses import replace

SETS = {
    "tuned on": ("tuning_a", "tuning_b", "tuning_reach"),
    "held out, MDPs": ("held_out_mdps",),
    "held out, others": ("held_out_analysis",),
}


def cases(name):
    return [case for x in SETS[name] for case in importlib.import_module(f"planted.{x}").CASES]


def timed(search, name, k, seed):
    """What the search makes of the k-th error of a set, and its CPU time."""
    claim, start = cases(name)[k].false, time.process_time()
    return search(claim, seed), time.process_time() - start


def twin(claim, seed):
    """Whether the claim holds without its error, and after how many evaluations."""
    from verify import Budget, check

    result = check(replace(claim, constants={}), Budget(seed=seed))
    return result.verdict == "holds", result.evaluations


def default(claim, seed):
    from verify import Budget, check

    return check(claim, Budget(seed=seed)).verdict == "refuted"


def plain_climb(claim, seed, evaluations=5000):
    """A hill climb on a numpy vector, which feeds the same generators in the order of their draws.

    It changes one to three coordinates, keeps what is no worse, and restarts after a stall.
    """
    from random import Random

    import numpy as np

    from verify import Budget
    from verify.claims.evaluation import judge
    from verify.claims.slack import looseness
    from verify.search.hypothesis_internals import drawing
    from verify.search.search import generator_of
    from verify.search.tape import Rejected, Source, Style

    random, strategy = np.random.default_rng(seed), generator_of(claim.given, Budget())

    def cost(x):
        source, places = Source(Random(int(x[-1] * 2**32)), Style()), iter(x.tolist())
        source.fresh = lambda *_: next(places, 0.5)
        try:
            with drawing(strategy, source) as instance:
                outcome = judge(claim, instance, 50, scout=True)
        except Rejected:
            return (3, 0), 1
        orders = [looseness(line.comparison) for line in outcome.lines if outcome.status == "true"]
        order = min((order for order in orders if order[1]), default=(3, 0))
        return (-1, 0) if outcome.status == "false" else order, max(len(source.tape), 1)

    idle = np.inf
    for _ in range(evaluations):
        if idle > 200:
            x, best, used, idle = random.random(2000), (4, 0), 1, 0
        y = x.copy()
        for k in random.integers(min(used, len(x)), size=random.integers(1, 4)):
            y[k] = random.choice(
                [random.random(), y[k] + random.normal(0, 0.05), random.integers(2)]
            )
        y = y.clip(0, 1)
        new, length = cost(y)
        if new == (-1, 0):
            return True
        idle = 0 if new < best else idle + 1
        if new <= best:
            x, best, used = y, new, length
    return False


if __name__ == "__main__":
    print(json.dumps([timed(default, *run) for run in json.loads(sys.argv[1])]))

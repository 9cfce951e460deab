"""Our search, timed. Run as a program, it times whichever ``verify`` is on the path."""

import importlib
import json
import sys
import time
from dataclasses import replace

from verify import Budget, check, sharpen

SETS = {
    "tuned on": ("tuning_a", "tuning_b", "tuning_mdps", "tuning_analysis", "tuning_reach"),
    "held out": ("held_out",),
}


def cases(name):
    return [case for x in SETS[name] for case in importlib.import_module(f"planted.{x}").CASES]


def named(id):
    return next(case.false for case in cases("tuned on") if case.false.id == id)


def timed(search, *arguments):
    """What the search gives, and its CPU time."""
    start = time.process_time()
    return search(*arguments), time.process_time() - start


def default(claim, seed):
    return check(claim, Budget(seed=seed)).verdict == "refuted"


def twin(claim, seed=0):
    """Whether the claim holds without its error, and after how many evaluations."""
    result = check(replace(claim, constants={}), Budget(seed=seed))
    return result.verdict == "holds", result.evaluations


def exact_twin(claim):
    """A shorter search, kept out of lanes by a hypothesis that they cannot run."""

    def barred(**symbols):
        number = (
            symbols["M"].gamma if "M" in symbols else next(iter(symbols.get("x") or symbols["p"]))
        )
        return float(number) < float("inf")

    return twin(replace(claim, hypotheses={"floats": barred, **claim.hypotheses}, effort=0.3))


def sharpened(claim):
    found = sharpen(replace(claim, constants={"k": 0}), "c", against="1-gamma")
    return found.exponent, found.evaluations


if __name__ == "__main__":
    search, id = sys.argv[1:]
    # Loading is no part of a search.
    twin(replace(named(id), effort=0, cost=100))
    print(json.dumps(timed(globals()[search], named(id))))

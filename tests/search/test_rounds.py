"""Claims that share a pool take turns, so that a long search keeps little of it in memory."""

import gc
import time
import weakref
from functools import lru_cache

from verify import Budget, Claim, Foil, R
from verify.papers import catalogue
from verify.papers.pg.instances import runs
from verify.search.checking import check_shard, check_together
from verify.search.workers import teams
from verify.solvers.crossings.flow import follow

SHARED = """
from functools import lru_cache
from verify import Claim, R

@lru_cache(1)
def costly(seed):
    with open("computed", "a") as log:
        print(seed, file=log)
    return R(1)

def pool(budget):
    return [{"seed": budget.seed}]

CLAIMS = [
    Claim(id=id, statement="$x$", given=pool, conclusions=lambda seed: costly(str(seed)) <= 2,
          group="shared")
    for id in ("my.a", "my.b", "my.c")
]
"""


def pool(budget):
    return [{"n": 0}, *({"n": budget.seed * 1000 + k + 1} for k in range(budget.examples))]


def pooled(id, body, **fields):
    return Claim(id=id, statement="$x$", given=pool, conclusions=body, group="g", **fields)


def test_a_cache_of_one_round_computes_each_instance_once():
    costly = lru_cache(101)(lambda n: R(1))
    claims = [pooled(id, lambda n: costly(str(n)) <= 2) for id in "abc"]
    results = list(check_together(claims, Budget(450), 0))
    assert [(result.verdict, result.instances) for result in results] == [("holds", 451)] * 3
    assert costly.cache_info().misses == 451


def test_a_result_does_not_depend_on_the_other_claims():
    def small(n, most=10**40):
        yield R(n) <= most

    claims = [
        pooled("true", small, foil=Foil("false after the first round", most=1000)),
        pooled("false", lambda n: R(n) <= 1000),
        pooled("broken", lambda n: R(n) <= 1 // 0),
    ]
    together = {result.id: result for result in check_together(claims, Budget(300), 0)}
    assert together == {claim.id: check_shard(claim, Budget(300), 0) for claim in claims}
    assert [together[c.id].verdict for c in claims] == ["holds", "refuted", "undecided"]
    assert together["true"].foil == "refuted"


def test_the_time_limit_counts_all_of_a_claims_own_rounds():
    def slow(n):
        time.sleep(0.004)
        yield R(n) >= 0

    claims = [pooled("slow", slow), pooled("quick", lambda n: R(n) >= 0)]
    results = {result.id: result for result in check_together(claims, Budget(500, seconds=1), 0)}
    assert "time limit" in results["slow"].reason
    assert results["quick"].verdict == "holds"


def test_both_front_ends_take_turns(project):
    (project.path / "test_shared.py").write_text(SHARED)
    log = project.path / "computed"
    for command in (
        ("pytest", "test_shared.py", "--verify-examples=1000"),
        ("pytest", "test_shared.py", "--verify-examples=1000", "-n2", "--dist=loadgroup"),
        ("verify", "check", "test_shared.py", "--examples=1000", "--jobs=1"),
        ("verify", "check", "test_shared.py", "--examples=1000", "--jobs=2"),
    ):
        assert "3 claims: 3 holds" in project.run(*command).stdout
        seeds = log.read_text().split()
        assert len(seeds) == len(set(seeds)) == 10
        log.unlink()


def test_a_run_is_kept_through_one_round_and_forgotten_after_several():
    M, eta = runs.FIXED["least"]["M"], runs.FIXED["least"]["eta"] / 7
    run = weakref.ref(runs.trajectory(M, eta))
    claim = pooled("demo", lambda n: R(n) >= 0)
    check_shard(claim, Budget(100), 0)
    assert run() is runs.trajectory(M, eta)
    check_shard(claim, Budget(101), 0)
    assert run() is None


def test_a_dropped_run_frees_its_samples_at_once():
    run = follow(**runs.FIXED["least"])
    sample = weakref.ref(run.samples[-1])
    gc.disable()
    try:
        assert sample().t > 0
        del run
        assert sample() is None
    finally:
        gc.enable()


def test_a_papers_proofs_share_a_worker_only_while_that_leaves_none_idle():
    theorems = "pg.lemma11.i", "pg.theorem1.repaired", "reps.lemma9"
    two = teams(catalogue(), Budget(), 2)
    assert [two[id] for id in theorems] == ["pg", "pg", "reps"]
    for budget, workers in (Budget(), 3), (Budget(5000), 2):
        assert teams(catalogue(), budget, workers) == {
            c.id: c.group for c in catalogue() if c.group
        }

"""Checking many claims in worker processes, so that a claim that crashes takes no other with it."""

import contextlib
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import replace
from multiprocessing.connection import wait
from typing import Any

from verify.claims.record import EXAMPLES, Budget, Claim
from verify.claims.results import Result, merge
from verify.search.checking import blank, check_together, shards, takes_turns

Loader = Callable[[], Mapping[str, Claim]]
"""Gives the claims by id. A claim holds lambdas and cannot be pickled, so each worker loads it."""


def cores() -> int:
    """The processors that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def teams(claims: Sequence[Claim], budget: Budget, workers: int) -> dict[str, str]:
    """A name for each claim that shares work with others. Those of one name go to one worker.

    A proof replays all that it cites. So in a short run, while there are papers enough to keep the
    workers busy, each paper's theorems stay together. Its steps cite nothing, and go to whoever is
    free.
    """
    named = {claim.id: claim.group for claim in claims if claim.group}
    papers = {c.id: c.paper.id for c in claims if c.paper and _may_cite(c)}
    if budget.examples <= EXAMPLES and not budget.deep and len({*papers.values()}) >= workers > 1:
        joined = {named[id]: paper for id, paper in papers.items() if id in named}
        return papers | {id: joined.get(group, group) for id, group in named.items()}
    return named


def _may_cite(claim: Claim) -> bool:
    return hasattr(claim.proof, "cited") and not getattr(claim, "over", None)


def tidy() -> None:
    """Collect a finished check's garbage. What is left, such as its proofs, is kept to the end, so
    no later collection goes through it."""
    gc.collect()
    gc.freeze()


def check_shards(
    load: Loader, work: Sequence[tuple[str, int]], budget: Budget, jobs: int, subject: Any = None
) -> Iterator[Result]:
    """The result of each (id, shard), as it finishes. One that kills its worker is undecided."""
    claims = load()
    groups: dict[tuple[str, int], list[str]] = defaultdict(list)
    names = teams([claims[id] for id, _ in work], budget, jobs)
    for id, shard in work:
        groups[names.get(id, id), shard].append(id)
    listed = [(ids, shard) for (_, shard), ids in groups.items()]
    if jobs > 1:
        listed.sort(key=lambda task: -sum(claims[id].cost for id in task[0]))
    tasks = deque(listed)
    workers: dict[Any, _Worker] = {}
    try:
        while tasks or any(worker.ids for worker in workers.values()):
            while len(workers) < jobs and len(tasks) > sum(not w.ids for w in workers.values()):
                worker = _Worker(load, budget, subject)
                workers[worker.pipe] = worker
            for worker in workers.values():
                if tasks and not worker.ids:
                    worker.give(*tasks.popleft())
            for pipe in wait(list(workers)):
                worker = workers[pipe]
                if result := worker.take():
                    yield require_repair(result, claims)
                    continue
                ending, ids, shard = workers.pop(pipe).end(), worker.ids, worker.shard
                if len(ids) > 1:
                    # The claims of a group may take turns. The one to blame dies when it is alone.
                    tasks.extendleft([(ids[1:], shard), (ids[:1], shard)])
                elif ids:
                    yield blank(claims[ids[0]], shard, f"its worker process died ({ending})")
    finally:
        for worker in workers.values():
            worker.end()


def require_repair(result: Result, collected: Container[str]) -> Result:
    """An erratum is as recorded only if its repair is there to be checked."""
    if result.repair is None or result.repair in collected:
        return result
    reason = (
        f"its repair {result.repair} was never collected; state it with .repaired(…), and give it "
        "a name at top level"
    )
    return replace(result, repair=None, reason=result.reason or reason)


def all_shards(claims: Sequence[Claim], budget: Budget) -> list[tuple[str, int]]:
    """Every (id, shard) of a run."""
    return [(claim.id, shard) for claim in claims for shard in range(shards(claim, budget))]


def gather(pieces: Sequence[Result], expected: Mapping[str, int]) -> list[Result]:
    """Merge shards, in the order of ``expected``, which counts the shards of each claim.

    A claim with none is left out. One that lacks some is undecided, unless it is already refuted.
    """
    found: dict[str, list[Result]] = defaultdict(list)
    for piece in pieces:
        found[piece.id].append(piece)
    return [merge(found[id], expected[id]) for id in expected if id in found]


class _Worker:
    """A process, and the claims that it has been given and has not yet finished."""

    def __init__(self, load: Loader, budget: Budget, subject: Any) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.Process(target=_serve, args=(theirs, load, budget, subject))
        self.process.start()
        theirs.close()
        self.ids: list[str] = []
        self.shard = 0

    def give(self, ids: list[str], shard: int) -> None:
        self.ids, self.shard = list(ids), shard
        with contextlib.suppress(ConnectionError):  # `take` reports a death
            self.pipe.send((ids, shard))

    def take(self) -> Result | None:
        """The next result, or None if the process has died."""
        try:
            result: Result = self.pipe.recv()
        except (EOFError, ConnectionError):
            self.process.join(5)
            return None
        self.ids.remove(result.id)
        return result

    def end(self) -> str:
        """Stop the process, and say how it ended."""
        if not self.ids and self.process.is_alive():
            self.give([], 0)
            self.process.join(5)
        self.process.kill()
        self.process.join()
        self.pipe.close()
        status = self.process.exitcode or 0
        return f"exit status {status}" if status >= 0 else str(signal.strsignal(-status))


def _serve(pipe: Any, load: Loader, budget: Budget, subject: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_parent, daemon=True).start()
    sys.stdout = sys.stderr  # what a body prints is no part of a table, or of JSON
    claims = load()
    while (task := pipe.recv())[0]:
        ids, shard = task
        for result in check_together([claims[id] for id in ids], budget, shard, subject):
            pipe.send(result)
            if not takes_turns(claims[result.id], budget):
                tidy()


def _follow_parent() -> None:
    """A worker would otherwise outlive a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

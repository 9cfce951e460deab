"""Checking many claims, in several processes if asked."""

import multiprocessing
import os
import queue
import signal
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from verify.claims.checking import blank, check_together, shards
from verify.claims.record import Budget, Claim
from verify.claims.results import Result, merge

Loader = Callable[[], Mapping[str, Claim]]
"""Gives the claims by id. A claim holds lambdas and cannot be pickled, so each worker loads it."""

_worker: dict[str, Any] = {}


def cores() -> int:
    """The processors that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_shards(
    load: Loader, work: Sequence[tuple[str, int]], budget: Budget, jobs: int, subject: Any = None
) -> Iterator[Result]:
    """The result of each (id, shard), as it finishes. What a dead worker leaves is undecided."""
    claims = load()
    tasks: dict[tuple[str, int], list[str]] = defaultdict(list)
    for id, shard in work:
        tasks[claims[id].group or id, shard].append(id)
    if min(jobs, len(tasks)) <= 1:
        for (_, shard), ids in tasks.items():
            yield from check_together([claims[id] for id in ids], budget, shard, subject)
        return

    finished: multiprocessing.Queue[Result] = multiprocessing.Queue()
    waiting = set(work)
    longest_first = sorted(tasks.items(), key=lambda t: -sum(claims[id].cost for id in t[1]))
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(
        min(jobs, len(tasks)), initializer=_start, initargs=(load, budget, subject, finished)
    )
    try:
        futures = [pool.submit(_run, ids, shard) for (_, shard), ids in longest_first]
        while waiting:
            try:
                result = finished.get(timeout=1)
            except queue.Empty:
                if all(f.done() for f in futures) and any(f.exception() for f in futures):
                    break
                continue
            waiting.remove((result.id, result.shard))
            yield result
    finally:
        for child in set(multiprocessing.active_children()) - others if waiting else ():
            child.terminate()
        pool.shutdown()
    for id, shard in sorted(waiting):
        yield blank(claims[id], shard, "a worker process died before this check finished")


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


def _start(load: Loader, budget: Budget, subject: Any, finished: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_parent, daemon=True).start()
    _worker.update(claims=load(), budget=budget, subject=subject, finished=finished)


def _follow_parent() -> None:
    """A pool's workers would otherwise outlive a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(ids: list[str], shard: int) -> None:
    claims = [_worker["claims"][id] for id in ids]
    for result in check_together(claims, _worker["budget"], shard, _worker["subject"]):
        _worker["finished"].put(result)

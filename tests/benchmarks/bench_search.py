"""Planted errors: the search against the first release's, and against a plain climb.

``VERIFY_SEEDS=0,1,2`` chooses the seeds. The first release is taken from the repository's history.
"""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from planted.peers import SETS, cases, default, plain_climb, timed, twin

RELEASE = "5ae95aa"
HERE = Path(__file__).parent
SEEDS = [int(seed) for seed in os.environ.get("VERIFY_SEEDS", "0").split(",")]


def released(runs):
    """The first release's outcomes, or None in a clone without its history."""
    archive = subprocess.run(
        ["git", "archive", RELEASE, "verify"], cwd=HERE.parents[1], capture_output=True
    )
    if archive.returncode:
        return None
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder, filter="data")
        line = [sys.executable, "-m", "planted.peers", json.dumps(runs)]
        paths = {"PYTHONPATH": os.pathsep.join([folder, str(HERE)])}
        return json.loads(subprocess.check_output(line, cwd=folder, env=os.environ | paths))


def found(outcomes):
    return f"{sum(refuted for refuted, _ in outcomes)} of {len(outcomes)}"


def mean_time(outcomes):
    return sum(seconds for _, seconds in outcomes) / len(outcomes)


def errors(name, runs, tried):
    ours = tried(default)
    longest = max(seconds for _, seconds in ours)
    missed = [cases(name)[k].false.id for (_, k, _), (hit, _) in zip(runs, ours) if not hit]
    peers = {"a numpy climb": tried(plain_climb)}
    if name != "held out, MDPs":  # they use names that the first release lacks
        peers["the first release"] = released(runs)
    for peer, theirs in peers.items():
        note = f"we found {found(ours)}, in at most {longest:.1f} s; "
        note += f"it found {found(theirs)}" if theirs else f"{peer} is not in this clone"
        yield {
            "work": f"A planted error, {name}",
            "ours": mean_time(ours),
            "peer": theirs and peer,
            "peer_seconds": theirs and mean_time(theirs),
            "target": "95% found, in 15 s each",
            "met": len(missed) <= 0.05 * len(ours) and longest <= 15,
            "note": note + (f"; we missed {', '.join(dict.fromkeys(missed))}" if missed else ""),
        }


def twins(name, outcomes):
    results, times = zip(*outcomes)
    held, evaluations = map(sum, zip(*results))
    return {
        "work": f"A true twin, {name}",
        "ours": mean_time(outcomes),
        "peer": None,
        "target": "all hold, in 15 s each",
        "met": held == len(results) and max(times) <= 15,
        "note": f"{held} of {len(results)} hold, in at most {max(times):.1f} s; "
        f"{evaluations / sum(times):.0f} evaluations a second",
    }


def run():
    with ProcessPoolExecutor(2) as pool:
        for name in SETS:
            runs = [(name, k, seed) for k in range(len(cases(name))) for seed in SEEDS]

            def tried(search, runs=runs):
                return list(pool.map(partial(timed, search), *zip(*runs)))

            yield from errors(name, runs, tried)
            yield twins(name, tried(twin))

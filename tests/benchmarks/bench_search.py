"""Planted errors: the search against the first release's, and against a plain climb.

``VERIFY_SEEDS=0,1,2`` chooses the seeds. The first release is taken from the repository's history.
"""

import importlib
import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

from planted.peers import default, plain_climb, timed

from verify import check

RELEASE = "5ae95aa"
HERE = Path(__file__).parent
SEEDS = [int(seed) for seed in os.environ.get("VERIFY_SEEDS", "0").split(",")]


def released(half):
    """The first release's outcomes, or None in a clone without its history."""
    archive = subprocess.run(
        ["git", "archive", RELEASE, "verify"], cwd=HERE.parents[1], capture_output=True
    )
    if archive.returncode:
        return None
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder, filter="data")
        line = [sys.executable, "-m", "planted.peers", half, json.dumps(SEEDS)]
        paths = {"PYTHONPATH": os.pathsep.join([folder, str(HERE)])}
        return json.loads(subprocess.check_output(line, cwd=folder, env=os.environ | paths))


def found(outcomes):
    return f"{sum(refuted for refuted, _ in outcomes)} of {len(outcomes)}"


def mean_time(outcomes):
    return sum(seconds for _, seconds in outcomes) / len(outcomes)


def errors(half, cases):
    runs = [(case.false, seed) for case in cases for seed in SEEDS]
    ours = [timed(default, *run) for run in runs]
    longest = max(seconds for _, seconds in ours)
    missed = [claim.id for (claim, _), (refuted, _) in zip(runs, ours) if not refuted]
    peers = {
        "the first release": released(half),
        "a numpy climb": [timed(plain_climb, *run) for run in runs],
    }
    for peer, theirs in peers.items():
        note = f"we found {found(ours)}, in at most {longest:.1f} s; "
        note += f"it found {found(theirs)}" if theirs else f"{peer} is not in this clone"
        yield {
            "work": f"A planted error, {half.replace('_', ' ')}",
            "ours": mean_time(ours),
            "peer": theirs and peer,
            "peer_seconds": theirs and mean_time(theirs),
            "target": "95% found, in 15 s each",
            "met": len(missed) <= 0.05 * len(ours) and longest <= 15,
            "note": note + (f"; we missed {', '.join(dict.fromkeys(missed))}" if missed else ""),
        }


def twins(half, cases):
    times, results = [], []
    for case in cases:
        start = time.process_time()
        results.append(check(case.twin))
        times.append(time.process_time() - start)
    held = sum(result.verdict == "holds" for result in results)
    rate = sum(result.evaluations for result in results) / sum(times)
    return {
        "work": f"A true twin, {half.replace('_', ' ')}",
        "ours": sum(times) / len(times),
        "peer": None,
        "target": "all hold, in 15 s each",
        "met": held == len(cases) and max(times) <= 15,
        "note": f"{held} of {len(cases)} hold, in at most {max(times):.1f} s; "
        f"{rate:.0f} evaluations a second",
    }


def run():
    for half in "tuning", "held_out":
        cases = importlib.import_module(f"planted.{half}").CASES
        yield from errors(half, cases)
        yield twins(half, cases)

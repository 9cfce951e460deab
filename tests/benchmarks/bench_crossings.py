"""All crossing times of the hard MDP by the flow, error estimate included. No peer can run it."""

import json
import os
import subprocess
import sys
import tempfile

SECONDS, MEGABYTES, ERROR = 5, 300, 5e-7

# A process of its own, so that the peak memory is that of this work alone.
PROGRAM = """
import json, resource, sys, time
from verify.papers.pg.regime import instance
from verify.solvers.crossings.times import crossings

run = instance(sys.argv[1], int(sys.argv[2]), 10 ** int(sys.argv[3]))
found = crossings(**run, method="flow")
seconds = time.process_time()
unit = 1e6 if sys.platform == "darwin" else 1e3
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
print(json.dumps([seconds, peak, found.relative_error]))
"""


def measured(gamma, H, digits, env=None):
    words = [sys.executable, "-c", PROGRAM, gamma, str(H), str(digits)]
    return json.loads(subprocess.check_output(words, env=env))


def row(gamma, H, digits, target, met):
    seconds, megabytes, error = min(measured(gamma, H, digits) for _ in range(3))
    return {
        "work": f"All crossing times, γ = {gamma}, H = {H}, 10^{digits} states",
        "ours": seconds,
        "peer": None,
        "peer_seconds": None,
        "target": target,
        "met": met(seconds, error) and megabytes < MEGABYTES,
        "note": f"estimated relative error {error:.0e}; {megabytes:.0f} MB",
    }


def run() -> list[dict]:
    target = f"6 digits in {SECONDS} s and {MEGABYTES} MB"
    usual = row("0.99", 18, 100, target, lambda t, error: t <= SECONDS and error <= ERROR)
    with tempfile.TemporaryDirectory() as empty:
        seconds, megabytes, _ = measured("0.99", 18, 100, os.environ | {"NUMBA_CACHE_DIR": empty})
    usual["note"] += f"; a first run, which compiles, {seconds:.1f} s and {megabytes:.0f} MB"
    limit = usual["ours"]
    return [
        usual,
        row("0.99", 18, 1000, "at most 1.5 times as long", lambda t, _: t <= 1.5 * limit),
        row("0.999", 40, 300, "at most 5 times as long", lambda t, _: t <= 5 * limit),
    ]

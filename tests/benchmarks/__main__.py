"""Every benchmark, as a Markdown table: ``python tests/benchmarks [NAME…]``."""

import importlib
import os
import sys
from pathlib import Path

# One thread for us and for each peer, so that CPU time is a fair measure of both.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

NAMES = sorted(p.stem.removeprefix("bench_") for p in Path(__file__).parent.glob("bench_*.py"))


def digits(x):
    return f"{float(f'{x:.3g}'):,g}"


def shown(seconds):
    return f"{digits(seconds)} s" if seconds >= 0.1 else f"{digits(1000 * seconds)} ms"


if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"no benchmark {', '.join(unknown)}; there are {', '.join(NAMES)}")
print("| Work | Ours | Peer | Peer ÷ ours | Target | Note |\n|---|--:|---|--:|---|---|")
# A child inherits its parent's peak of memory, so those that measure it come before pg_step.
for name in sorted(sys.argv[1:]) or NAMES:
    for row in importlib.import_module(f"bench_{name}").run():
        peer = f"{row['peer']}: {shown(row['peer_seconds'])}" if row["peer"] else ""
        ratio = digits(row["peer_seconds"] / row["ours"]) if row["peer"] else ""
        target = f"{row['target']}: {'met' if row['met'] else '**missed**'}"
        cells = row["work"], shown(row["ours"]), peer, ratio, target, row["note"]
        print("| " + " | ".join(cells) + " |", flush=True)

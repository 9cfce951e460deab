"""Time and memory of whole commands, at ten times the usual states, steps and examples."""

import tempfile
from pathlib import Path

import numpy as np
from timing import command

MACHINE = Path(__file__).parent.parent / "data" / "machine.json"
CLAIMS = ("pg.lemma2", "pg.lemma9", "reps.lemma5")


def sparse_file(folder, S):
    """Four actions to a state, each with three next states anywhere."""
    draw, path = np.random.default_rng(0), Path(folder, f"{S}.csv")
    rows = (
        f"{s},{a},{t},1/3,{draw.integers(100)}"
        for s in range(S)
        for a in range(4)
        for t in draw.integers(S, size=3)
    )
    path.write_text("\n".join(["state,action,next_state,probability,reward", *rows]))
    return path


def growth(work, usual, words):
    small, large = (command("verify", *words(size)) for size in (usual, 10 * usual))
    factor = large.seconds / small.seconds
    return {
        "work": work.format(f"{10 * usual:,}"),
        "ours": large.seconds,
        "peer": None,
        "target": "at most 12 times a tenth's, 1 GB",
        "met": factor <= 12 and large.megabytes < 1000,
        "note": f"{factor:.1f} times; {large.megabytes:.0f} MB, from {small.megabytes:.0f}",
    }


def run():
    with tempfile.TemporaryDirectory() as folder:
        return [
            growth(
                "`solve optimal`, {} sparse states",
                500,
                lambda S: ["solve", "optimal", sparse_file(folder, S), "--gamma=0.99"],
            ),
            growth("`solve pg`, {} steps", 2000, lambda T: ["solve", "pg", MACHINE, "--steps", T]),
            growth(
                "`check`, three lemmas, {} examples",
                100,
                lambda n: ["check", *CLAIMS, "--jobs=1", "--examples", n],
            ),
        ]

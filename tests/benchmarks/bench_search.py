"""The search: planted errors, their true twins, three peers, and the last release.

``VERIFY_SEEDS=0,1,2`` chooses the seeds.
"""

import json
import math
import os
import subprocess
import sys
from pathlib import Path
from statistics import fmean, median

from planted import peers
from planted.searches import SETS, cases, default, exact_twin, named, sharpened, timed, twin
from timing import RELEASE, released

HERE = Path(__file__).parent
SEEDS = [int(seed) for seed in os.environ.get("VERIFY_SEEDS", "0").split(",")]
SMALL_MDPS = ["visitation_shift", "gradient_size", "ranges", "greedy_loss"]


def row(work, outcomes, target, met, note, peer=None, theirs=()):
    return {
        "work": work,
        "ours": fmean(seconds for _, seconds in outcomes),
        "peer": peer,
        "peer_seconds": peer and fmean(seconds for _, seconds in theirs),
        "target": target,
        "met": met,
        "note": note,
    }


def found(outcomes):
    return f"{sum(refuted for refuted, _ in outcomes)} of {len(outcomes)}"


def total(outcomes):
    return sum(seconds for _, seconds in outcomes)


def rate(outcomes):
    return sum(count for (_, count), _ in outcomes) / total(outcomes)


def planted(name):
    claims = [case.false for case in cases(name)]
    runs = [(claim, seed) for claim in claims for seed in SEEDS]
    ours = [timed(default, *run) for run in runs]
    missed = [claim.id for (claim, _), (hit, _) in zip(runs, ours) if not hit]
    note = f"found {found(ours)}, in at most {max(seconds for _, seconds in ours):.1f} s"
    note += f"; missed {', '.join(dict.fromkeys(missed))}" if missed else ""
    yield row(f"A planted error, {name}", ours, "99% found", len(missed) <= len(ours) / 100, note)
    twins = [timed(twin, claim) for claim in claims]
    failed = [claim.id for claim, ((held, _), _) in zip(claims, twins) if not held]
    note = f"median {median(seconds for _, seconds in twins):.2f} s and "
    note += f"{median(count for (_, count), _ in twins):,.0f} evaluations; "
    note += f"at most {max(seconds for _, seconds in twins):.1f} s"
    note += f"; {', '.join(failed)} did not hold" if failed else ""
    yield row(f"Its true twin, {name}", twins, "all hold", not failed, note)


def beside_peers():
    runs = [(named(id), seed) for id in peers.VECTORISED for seed in SEEDS]
    ours = [timed(default, *run) for run in runs]
    for peer, search in (
        ("a numpy climb", peers.numpy_climb),
        ("scipy's differential evolution", peers.evolution),
        ("Hypothesis's target()", peers.targeted),
    ):
        theirs = [timed(search, *run) for run in runs]
        met = sum(hit for hit, _ in ours) >= sum(hit for hit, _ in theirs)
        note = f"we found {found(ours)}; it found {found(theirs)}"
        yield row("One of six errors", ours, "as many found", met, note, peer, theirs)
    ours = [timed(twin, claim) for claim, _ in runs[:: len(SEEDS)]]
    theirs = [timed(peers.numpy_climb, claim, 0, math.inf) for claim, _ in runs[:: len(SEEDS)]]
    speed = peers.EVALUATIONS / fmean(seconds for _, seconds in theirs)
    note = f"{rate(ours):,.0f} evaluations a second, against {speed:,.0f}"
    met = rate(ours) >= speed
    yield row("Their twins", ours, "as many a second", met, note, "a numpy climb", theirs)


def beside_the_release():
    with released() as folder:

        def once(root, search, id):
            line = [sys.executable, "-m", "planted.searches", search.__name__, id]
            paths = {"PYTHONPATH": os.pathsep.join([root, str(HERE)])}
            return json.loads(subprocess.check_output(line, cwd=root, env=os.environ | paths))

        def both(search, *ids):
            """Ours and the release's in turn, so that a change in the machine's load hits both."""
            roots = str(HERE.parents[1]), folder
            return zip(*([once(root, search, id) for root in roots] for id in ids))

        for work, search, ids, factor in (
            ("A true claim on up to four states", twin, SMALL_MDPS, 50),
            ("The same, kept out of lanes", exact_twin, SMALL_MDPS, 2),
            ("A true claim on other strategies", exact_twin, ["pinsker", "dobrushin", "hardy"], 2),
        ):
            ours, theirs = both(search, *ids)
            note = f"{rate(ours):,.0f} evaluations a second, against {rate(theirs):,.0f}"
            met = rate(ours) >= factor * rate(theirs)
            yield row(work, ours, f"{factor} times as many", met, note, RELEASE, theirs)
            if search is twin:
                least = min(count for (_, count), _ in ours)
                met = 4 * total(ours) <= total(theirs) and least >= 100_000
                note = f"at least {least:,} evaluations"
                yield row("The time of each", ours, "4 times faster", met, note, RELEASE, theirs)
        ours, theirs = both(sharpened, "imitation")
        note = f"the exponent is {ours[0][0][0]}, against {theirs[0][0][0]}"
        met = 10 * total(ours) <= total(theirs)
        yield row("`sharpen --against`", ours, "10 times faster", met, note, RELEASE, theirs)


def run():
    for name in SETS:
        yield from planted(name)
    yield from beside_peers()
    yield from beside_the_release()

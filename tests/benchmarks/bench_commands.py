"""Whole commands: their start-up, and by the wall clock the default run on one core and two."""

import re

from timing import command


def startup(*words):
    seconds = min(command("verify", *words).seconds for _ in range(5))
    return {
        "work": f"`verify {' '.join(words)}`",
        "ours": seconds,
        "peer": None,
        "target": "1 s",
        "met": seconds <= 1,
        "note": "",
    }


def default_run():
    one, two = (command("pytest", "-q", f"-n{workers}") for workers in (0, 2))
    tables = [re.search(r"(?s)= verdicts =.*as recorded", run.output)[0] for run in (one, two)]
    assert tables[0] == tables[1]
    return {
        "work": "`pytest`, all claims, two cores",
        "ours": two.wall,
        "peer": "one core",
        "peer_seconds": one.wall,
        "target": "180 s, 1.7 times faster, 1 GB",
        "met": two.wall <= min(180, one.wall / 1.7) and two.megabytes < 1000,
        "note": f"the same table; {two.megabytes:.0f} MB a worker",
    }


def run():
    return [startup("list"), startup("--help"), default_run()]

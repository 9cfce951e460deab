"""Whole commands: their start-up, and by the wall clock the default run beside the release's."""

import re

from timing import RELEASE, command, released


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
    with released() as folder:
        theirs = command("pytest", "-q", "-n2", folder=folder)
    ours, alone = (command("pytest", "-q", f"-n{workers}") for workers in (2, 0))
    tables = [re.search(r"(?s)= verdicts =.*as recorded", run.output)[0] for run in (ours, alone)]
    assert tables[0] == tables[1]
    return {
        "work": "`pytest`, all claims, two cores",
        "ours": ours.wall,
        "peer": RELEASE,
        "peer_seconds": theirs.wall,
        "target": "0.6 of its time, 1 GB",
        "met": ours.wall <= 0.6 * theirs.wall and ours.megabytes < 1000,
        "note": f"{ours.megabytes:.0f} MB a worker",
    }


def run():
    return [startup("list"), startup("--help"), default_run()]

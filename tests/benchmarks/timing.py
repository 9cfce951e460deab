"""The two ways in which benchmarks are timed, and the release that some are timed against."""

import contextlib
import io
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

CHECKOUT, RELEASE = Path(__file__).parents[2], "ff2b0a6"


class Command(NamedTuple):
    output: str
    seconds: float
    """CPU time."""
    wall: float
    megabytes: float
    """The peak of its largest process."""


def best_time(work):
    """The answer, and the least CPU time of seven runs."""
    times = []
    for _ in range(7):
        start = time.process_time()
        answer = work()
        times.append(time.process_time() - start)
    return answer, min(times)


def command(*words, folder=CHECKOUT):
    """Run ``python -m`` in a folder."""
    line, start = [sys.executable, "-m", *map(str, words)], time.perf_counter()
    with subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE) as process:
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, output
    unit = 1e6 if sys.platform == "darwin" else 1e3
    wall = time.perf_counter() - start
    return Command(output, usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / unit)


@contextlib.contextmanager
def released():
    """A folder with the files of the release, from the repository's history."""
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=CHECKOUT)
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        yield folder

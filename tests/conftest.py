"""A user's project, in a folder of its own."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

DATA = Path(__file__).parent / "data"


class Project:
    def __init__(self, path):
        self.path = path
        shutil.copy(DATA / "lemmas.py", path / "test_lemmas.py")

    def start(self, *words, fault=""):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
        return subprocess.Popen(
            [sys.executable, "-m", *map(str, words)],
            cwd=self.path,
            env=inherited | {"FAULT": fault},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        )

    def run(self, *words, fault=""):
        """Run ``python -m`` with these words, and with a fault of data/lemmas.py switched on."""
        return self.finish(self.start(*words, fault=fault))

    def interrupt(self, *words):
        """Press Ctrl-C once the last claim hangs."""
        process = self.start(*words, fault="hangs")
        while process.poll() is None and not (self.path / "hanging").exists():
            time.sleep(0.1)
        os.killpg(process.pid, signal.SIGINT)
        return self.finish(process)

    @staticmethod
    def finish(process):
        with process:
            try:
                out, err = process.communicate(timeout=300)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                raise
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)

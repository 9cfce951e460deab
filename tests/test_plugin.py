import contextlib
import re
import shlex
import subprocess
import sys
from xml.etree import ElementTree

import pytest

SHARDED = ("pytest", "--verify-examples=1001")
SERVER = (sys.executable, "-u", "-m", "execnet.script.socketserver", "127.0.0.1:0")


def verdicts(output):
    return re.search(r"^claim +verdict.*? claims?: .*?$", output, re.DOTALL | re.MULTILINE)[0]


@pytest.fixture
def sockets(project):
    """Starts two socket workers on this machine, and gives the options that reach them."""
    with contextlib.ExitStack() as stack:

        def start(fault=""):
            options = ["--dist=loadgroup"]
            for _ in range(2):
                command = ["env", f"FAULT={fault}", *SERVER]
                server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
                stack.enter_context(server)
                stack.callback(server.kill)
                port = re.search(r"(\d+)\)", server.stdout.readline())[1]
                options.append(f"--tx=socket=127.0.0.1:{port}//chdir={project.path}")
            return options

        yield start


def test_pytest_prints_the_table_of_verify_check(project):
    done = project.run("pytest", "--junitxml=junit.xml")
    assert done.returncode == 0
    assert "3 passed, 1 xfailed" in done.stdout
    assert verdicts(done.stdout) == project.run("verify", "check", "test_lemmas.py").stdout.strip()
    cases = ElementTree.parse(project.path / "junit.xml").iter("testcase")
    carried = {case.get("name"): case.find(".//*[@name='verdict']").get("value") for case in cases}
    assert carried == dict.fromkeys(carried, "holds") | {"my.square": "refuted"}


def test_k_selects_claims(project):
    assert "1 passed, 3 deselected" in project.run("pytest", "-k", "peak").stdout


def test_socket_workers_give_the_same_table_as_one_process(project, sockets):
    alone, remote = project.run(*SHARDED), project.run(*SHARDED, *sockets())
    assert (alone.returncode, remote.returncode) == (0, 0)
    assert verdicts(alone.stdout) == verdicts(remote.stdout)


def test_a_counterexample_from_a_worker_replays_locally(project, sockets):
    done = project.run(*SHARDED, *sockets("false"))
    assert done.returncode == 1
    shown, replay = re.search(
        r"(  x = \S+\n  \(1\) is false.*\n)Replay: (.*)", done.stdout
    ).groups()
    assert shown in project.run(*shlex.split(replay), fault="false").stdout


def test_a_worker_that_dies_is_never_a_pass(project, sockets):
    done = project.run("pytest", "--max-worker-restart=0", *sockets("dies"))
    assert done.returncode != 0
    assert re.search(r"my\.tail +undecided .*worker died", done.stdout)


def test_a_local_worker_that_dies_is_replaced(project):
    done = project.run("pytest", "-n2", "--dist=loadgroup", fault="dies")
    assert done.returncode == 1
    assert re.search(r"my\.tail +undecided", done.stdout)
    assert re.search(r"my\.peak +holds", done.stdout)


def test_a_claim_past_its_time_limit_is_never_a_pass(project, sockets):
    done = project.run("pytest", "-k", "tail", "--verify-time-limit=1", *sockets("hangs"))
    assert done.returncode == 1
    assert re.search(r"my\.tail +undecided .*time limit", done.stdout)


def test_ctrl_c_prints_what_has_finished(project):
    done = project.interrupt("pytest")
    assert re.search(r"my\.peak +holds", done.stdout)
    assert re.search(r"my\.tail +undecided", done.stdout)

import contextlib
import re
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import pytest_verify_lemmas
from verify.report.options import add_budget_flags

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
    shown = re.search(r"  x = \S+\n  with c = \S+\n  \(1\) is false.*\n", done.stdout)[0]
    replay = re.search(r"Replay: (.*my\.peak.*)", done.stdout)[1]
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
    # A socket worker may run off the main thread, where the limit waits for one sleep to end.
    file = project.path / "test_lemmas.py"
    file.write_text(file.read_text().replace("time.sleep(600)", "while True: time.sleep(0.1)"))
    done = project.run("pytest", "-k", "tail", "--verify-time-limit=1", *sockets("hangs"))
    assert done.returncode == 1
    assert re.search(r"my\.tail +undecided .*time limit", done.stdout)


def test_ctrl_c_prints_what_has_finished(project):
    done = project.interrupt("pytest")
    assert re.search(r"my\.peak +holds", done.stdout)
    assert re.search(r"my\.tail +undecided", done.stdout)
    assert "All as recorded" not in done.stdout


def test_an_unrelated_project_is_left_alone(project):
    (project.path / "verify.py").write_text("MINE = True")
    (project.path / "test_lemmas.py").write_text(
        """
import sys
import verify

class Lazy:
    @property
    def __class__(self):
        raise RuntimeError("woken")

settings = [Lazy()]

def test_it(pytestconfig):
    assert verify.MINE
    assert not [name for name in sys.modules if name.startswith(("verify.", "flint", "mpmath"))]
    assert not [line for line in pytestconfig.getini("markers") if line.startswith("claim")]
"""
    )
    done = project.run("pytest", "-Werror")
    assert (done.returncode, "verdicts" in done.stdout) == (0, False)


def test_it_needs_no_xdist_and_keeps_claims_that_share_a_name(project):
    (project.path / "test_lemmas.py").write_text(
        """
from verify import R, claim

@claim("my.a", statement="", given=[{"x": R(1)}], group="g")
def lemma(x): yield x <= 0

@claim("my.b", statement="", given=[{"x": R(1)}], group="g")
def lemma(x): yield x <= 1
"""
    )
    done = project.run("pytest", "-p", "no:xdist", "--strict-markers", "-m", "claim")
    assert "1 failed, 1 passed" in done.stdout


def test_a_claim_of_ours_is_one_claim_wherever_it_is_imported_from(project):
    (project.path / "test_a.py").write_text(
        "from verify.papers.reps.lemma09_biased_step import lemma9"
    )
    (project.path / "test_b.py").write_text(
        "from verify.papers import catalogue\nCLAIMS = catalogue()"
    )
    done = project.run("pytest", "--collect-only", "-q", "test_a.py", "test_b.py")
    assert done.returncode == 0 and done.stdout.count("::reps.lemma9\n") == 1


def test_a_bad_flag_is_named(project):
    done = project.run("pytest", "--verify-seed=x")
    assert (done.returncode, "Traceback" in done.stderr) == (4, False)
    assert "--verify-seed" in done.stderr


def test_pytest_has_every_flag_of_a_budget():
    flags = []
    add_budget_flags(lambda flag, **_: flags.append(flag.removeprefix("--")))
    assert set(flags) <= set(pytest_verify_lemmas.FLAGS)


def test_a_crash_of_pytest_itself_names_the_claim(project):
    done = project.run("pytest", "-q", fault="dies")
    assert "pytest died during the check of my.tail" in done.stderr
    assert "died" not in project.run("pytest", "-k", "peak").stderr


def test_a_users_paper_has_the_same_overview_under_xdist(project):
    source = (Path(__file__).parents[1] / "data" / "third_paper.py").read_text("utf-8")
    source += (
        "\nstray = claim('doe.eq9', statement='', given=[{'x': R(0)}], step_of='doe.lema1')"
        "(lambda x: x <= 1)"
    )
    (project.path / "test_lemmas.py").write_text(source, "utf-8")
    alone, shared = (
        project.run("pytest", "--verify-examples=12", n).stdout.partition(" verdicts ")[2]
        for n in ("-n0", "-n1")
    )
    assert "rests on" in shared
    assert "doe.eq9 is a step of doe.lema1, but no claim has that id; nearest: doe.lemma1" in shared
    assert alone.splitlines()[:-1] == shared.splitlines()[:-1]


def test_a_flag_in_a_project_with_its_own_verify_is_refused_plainly(project):
    (project.path / "verify.py").write_text("")
    done = project.run("pytest", "--verify-seed=1")
    assert (done.returncode, "hides the package" in done.stderr) == (4, True)

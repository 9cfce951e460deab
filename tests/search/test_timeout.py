"""A check shares its process with the caller's alarm and with other threads."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import strategies as st

from verify import Budget, Claim, R, check
from verify.arithmetic import working_digits


def sleeping(seconds, given=({},)):
    def body():
        digits = working_digits()
        time.sleep(seconds)
        yield R(working_digits()) == digits

    return Claim(id="demo", statement="", given=given, conclusions=body)


@pytest.fixture
def alarm():
    previous = signal.getsignal(signal.SIGALRM), signal.getitimer(signal.ITIMER_REAL)

    def start(seconds, handler):
        signal.signal(signal.SIGALRM, handler)
        signal.setitimer(signal.ITIMER_REAL, seconds)

    yield start
    signal.setitimer(signal.ITIMER_REAL, *previous[1])
    signal.signal(signal.SIGALRM, previous[0])


def test_the_callers_alarm_is_still_set_afterwards(alarm):
    alarm(500, print)
    check(sleeping(0))
    assert signal.getsignal(signal.SIGALRM) is print
    assert 0 < signal.getitimer(signal.ITIMER_REAL)[0] < 500


def test_the_callers_alarm_rings_during_a_check(alarm):
    rung = []
    alarm(0.05, lambda *_: rung.append(True))
    assert (check(sleeping(0.2)).verdict, rung) == ("holds", [True])


def test_what_the_callers_alarm_raises_reaches_the_caller(alarm):
    def expire(*_):
        raise TimeoutError

    alarm(0.2, expire)
    with pytest.raises(TimeoutError):
        check(sleeping(60))


def test_a_time_limit_inside_a_draw_is_a_time_limit():
    slow = st.integers().flatmap(lambda n: time.sleep(0.3) or st.just({"n": n}))
    assert "time limit" in check(sleeping(0, slow), Budget(seconds=1)).reason


def test_threads_keep_their_own_precision_and_leave_the_callers():
    before = working_digits()
    with ThreadPoolExecutor(3) as pool:
        results = pool.map(lambda d: check(sleeping(d / 1000), Budget(digits=d)), (20, 40, 60))
    assert ([r.verdict for r in results], working_digits()) == (["holds"] * 3, before)


def test_the_time_limit_reaches_a_thread_and_leaves_it_usable():
    def endless():
        while True:
            time.sleep(0.01)
        yield

    never = Claim(id="never", statement="", given=({},), conclusions=endless)
    with ThreadPoolExecutor(1) as pool:
        stopped = pool.submit(check, never, Budget(seconds=1)).result()
        after = pool.submit(check, sleeping(0.5)).result()
    assert (stopped.verdict, after.verdict) == ("undecided", "holds")
    assert "time limit" in stopped.reason

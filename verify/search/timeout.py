"""The time that a check may take, spent in one piece or in several."""

import contextlib
import ctypes
import gc
import math
import os
import signal
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from types import FrameType

_AGAIN = 0.2
"""An alarm repeats, since an exception cannot leave a finaliser or Hypothesis's gc callback."""

_turn = threading.RLock()
"""flint keeps one precision for the whole process, so the checks of several threads take turns."""
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: globals().update(_turn=threading.RLock()))


class OutOfTime(BaseException):
    """The allowance is spent. A claim's body cannot catch this by accident."""


class Preempted(BaseException):
    """The caller's own alarm raised ``error``. It is no fault of the claim, and is the caller's."""

    def __init__(self, error: Exception) -> None:
        self.error = error


@dataclass
class Timeout:
    seconds: float

    @contextlib.contextmanager
    def spending(self) -> Iterator[None]:
        """Stop the block when the time is spent."""
        with _turn, _seldom_collecting():
            if self.seconds <= 0:
                raise OutOfTime
            main = threading.current_thread() is threading.main_thread()
            alarm = (_Alarm if main and hasattr(signal, "SIGALRM") else _Watch)(self.seconds)
            try:
                alarm.start()
                yield
            except (Exception, OutOfTime):
                # Code that is stopped midway may raise anything, as Hypothesis does in a draw.
                if not alarm.raised:
                    raise
            finally:
                alarm.wanted = False  # before any call, at which it could ring
                alarm.stop()
                self.seconds = alarm.deadline - time.monotonic()
            if alarm.raised:
                raise alarm.raised from None


@contextlib.contextmanager
def _seldom_collecting() -> Iterator[None]:
    """A check makes many objects that die with their instance. Frequent collections would take
    them for old ones, and then go through the whole heap again and again."""
    usual = gc.get_threshold()
    gc.set_threshold(usual[0] and max(usual[0], 500_000))
    try:
        yield
    finally:
        gc.set_threshold(*usual)


class _Watch(threading.Thread):
    """The alarm of a thread that no signal reaches. It waits for a blocking call to return."""

    wanted = True

    def __init__(self, seconds: float) -> None:
        super().__init__(daemon=True)
        self.deadline, self.watched = time.monotonic() + seconds, threading.get_ident()
        self.raised: BaseException | None = None
        self.over = threading.Event()

    def run(self) -> None:
        self.over.wait(min(_until(self.deadline), threading.TIMEOUT_MAX))
        while self.wanted:
            self.raised = OutOfTime()
            thread, error = ctypes.c_ulong(self.watched), ctypes.py_object(OutOfTime)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)
            self.over.wait(_AGAIN)

    def stop(self) -> None:
        self.over.set()
        self.join()


class _Alarm:
    """A process has one timer. This shares it with an alarm that the caller had set."""

    wanted = True

    def __init__(self, seconds: float) -> None:
        now = time.monotonic()
        delay, self.interval = signal.setitimer(signal.ITIMER_REAL, 0)
        self.deadline, self.theirs = now + seconds, now + delay if delay else math.inf
        self.handler = signal.getsignal(signal.SIGALRM) or signal.SIG_DFL
        self.raised: BaseException | None = None

    def start(self) -> None:
        signal.signal(signal.SIGALRM, self._ring)
        signal.setitimer(signal.ITIMER_REAL, _until(min(self.deadline, self.theirs)), _AGAIN)

    def stop(self) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, self.handler)
        if self.theirs < math.inf:
            signal.setitimer(signal.ITIMER_REAL, _until(self.theirs), self.interval)

    def _ring(self, number: int, frame: FrameType | None) -> None:
        now = time.monotonic()
        if not self.raised and now >= self.theirs:
            self.theirs = now + self.interval if self.interval else math.inf
            self._pass_on(number, frame)
        if not self.raised and now >= self.deadline:
            self.raised = OutOfTime()
        if not self.raised:
            self.start()
        elif self.wanted and not (frame and frame.f_code.co_name in ("gc_callback", "spending")):
            raise OutOfTime

    def _pass_on(self, number: int, frame: FrameType | None) -> None:
        try:
            if callable(self.handler):
                self.handler(number, frame)
            else:
                signal.signal(number, self.handler)
                signal.raise_signal(number)
        except BaseException as error:
            self.raised = Preempted(error) if isinstance(error, Exception) else error


def _until(moment: float) -> float:
    """A delay of zero would cancel the timer."""
    return max(moment - time.monotonic(), 1e-4)

"""The time that a check may take, spent in one piece or in several."""

import contextlib
import signal
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from types import FrameType


class OutOfTime(BaseException):
    """The allowance is spent. A claim's body cannot catch this by accident."""


@dataclass
class Allowance:
    seconds: float

    @contextlib.contextmanager
    def spending(self) -> Iterator[None]:
        """Only the main thread of a POSIX process can be interrupted; others have no limit."""
        main = threading.current_thread() is threading.main_thread()
        if not (main and hasattr(signal, "SIGALRM")):
            yield
            return
        if self.seconds <= 0:
            raise OutOfTime

        def expire(_: int, frame: FrameType | None) -> None:
            if not frame or frame.f_code.co_name != "gc_callback":
                raise OutOfTime

        start, previous = time.monotonic(), signal.signal(signal.SIGALRM, expire)
        # It repeats, since an exception cannot leave a finaliser or Hypothesis's gc callback.
        signal.setitimer(signal.ITIMER_REAL, self.seconds, 0.2)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, previous)
            self.seconds -= time.monotonic() - start

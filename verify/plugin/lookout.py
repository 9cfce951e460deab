"""Names the claim that was being checked if the process of pytest itself dies."""

import contextlib
import subprocess
import sys
from collections.abc import Iterator

import pytest

from verify.plugin.items import ClaimItem

_WATCH = """
import sys
last = b""
for last in sys.stdin.buffer:
    if last == b".\\n":
        sys.exit()
if last.strip():
    sys.stderr.buffer.write(b"\\nverify: pytest died during the check of " + last)
"""


class Lookout:
    """A second process, which reads each claim's id and speaks if its input breaks off."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Iterator[None]:
        if not isinstance(item, ClaimItem):
            return (yield)
        # Between tests nothing is captured, so it inherits the real stderr.
        self._process = self._process or subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _WATCH],
            stdin=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        self._say(item.claim.id)
        try:
            return (yield)
        finally:
            self._say("")

    def pytest_unconfigure(self) -> None:
        if self._process:
            self._process.communicate(b".\n")

    def _say(self, line: str) -> None:
        if self._process and self._process.stdin:
            with contextlib.suppress(OSError):
                self._process.stdin.write(f"{line}\n".encode())

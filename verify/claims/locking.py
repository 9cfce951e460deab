"""Taking turns at a file, so that two updates at once lose nothing."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def locked(target: Path) -> Iterator[None]:
    """Hold a lock on a file beside ``target``, and remove that file afterwards."""
    from filelock import FileLock

    path = target.with_name(f".{target.name}.lock")
    while True:
        with path.open("ab") as opened, FileLock(path):
            # Whoever waited for a file that has since been removed holds no lock on its successor.
            try:
                if not os.path.samestat(os.fstat(opened.fileno()), path.stat()):
                    continue
            except FileNotFoundError:
                continue
            try:
                yield
            finally:
                with contextlib.suppress(OSError):  # Windows keeps a file that is open
                    path.unlink()
            return

"""Updating a file, so that neither an interruption nor two updates at once lose anything."""

import contextlib
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path


@contextlib.contextmanager
def updating(target: Path) -> Iterator[Callable[[str], None]]:
    """Hold a lock on ``target``, and give a function that replaces its text whole."""
    from filelock import FileLock

    lock, draft = (target.with_name(f".{target.name}.{end}") for end in ("lock", "tmp"))

    def write(text: str) -> None:
        with draft.open("w", encoding="utf-8", newline="\n") as file:
            file.write(text + "\n")
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)

    lock.touch()  # a folder that does not exist is an error, and is not made
    with FileLock(lock):
        try:
            yield write
        finally:
            for path in draft, lock:
                with contextlib.suppress(OSError):  # Windows keeps a file that is open
                    path.unlink()

"""Writing a project into a folder, where only the files of an earlier export are replaced."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from verify.arithmetic import InputError

MARK = "# Written by verify export."
"""The first line of ``_CoqProject``."""


@contextmanager
def _reporting(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{error.filename or folder}: {error.strerror}") from None


def prepare(folder: Path) -> list[Path]:
    """Make the folder, or refuse one with other Coq files. Gives those of an earlier export."""
    with _reporting(folder):
        folder.mkdir(parents=True, exist_ok=True)
        index = folder / "_CoqProject"
        lines = index.read_text("utf-8", "replace").splitlines() if index.exists() else []
        ours = [*lines, index.name] if lines[:1] == [MARK] else []
        present = sorted([*folder.glob("*.v"), *folder.glob(index.name)])
    if others := [x for x in present if x.name not in ours]:
        raise InputError(f"{others[0]} is not from an export; choose another folder")
    return present


def write(folder: Path, files: Mapping[str, str]) -> None:
    """A file that has not changed is left alone, so that ``make`` does not check it again."""
    index = "\n".join([MARK, "-Q . Verify", *files, ""])
    with _reporting(folder):
        for path in prepare(folder):
            if path.suffix == ".v" and path.name not in files:
                path.unlink()
        for name, text in {"_CoqProject": index, **files}.items():
            path, data = folder / name, text.encode()
            if not path.exists() or path.read_bytes() != data:
                path.write_bytes(data)

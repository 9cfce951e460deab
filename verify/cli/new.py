"""``verify new``: a small project that works as it is written."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

from verify.arithmetic import InputError
from verify.cli.terminal import answer, note

_TEMPLATE = Path(__file__).parent / "project"
_DISTRIBUTION = "verify-lemmas"
_CLAIMS, _LEDGER = "test_claims.py", "ledger.json"
_OPTIONAL = {"README.md", ".gitignore"}
"""A folder may have these already: the project works without ours."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="it is made if it does not exist")


def run(args: argparse.Namespace) -> None:
    folder, source = args.folder, _installed_from()
    files = _template() | {"requirements.txt": f"{_DISTRIBUTION}[book] @ {source}\n".encode()}
    present = _present(folder, [*files, _LEDGER])
    files[_LEDGER] = _ledger(files[_CLAIMS])
    for name in (written := sorted(files.keys() - present)):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("xb") as file:
            file.write(files[name])
    if source.startswith(("file:", "git+file:")):
        note(
            "requirements.txt names a folder or file on this machine. For CI, put there the URL "
            "of a repository or a wheel of verify-lemmas."
        )
    lines = [*(f"wrote {name}" for name in written), *(f"kept your {name}" for name in present)]
    lines += ["", "Next:", f"  cd {shlex.quote(os.path.abspath(folder))}"]
    lines += [f"  verify check {_CLAIMS} --ledger {_LEDGER}", "  jupyter-book build book"]
    answer(args, {"written": written, "kept": present}, lines)


def _template() -> dict[str, bytes]:
    """Stored names are disguised, so that git and the linters do not act on these files."""
    paths = {path.relative_to(_TEMPLATE).as_posix(): path for path in _TEMPLATE.rglob("*.in")}
    return {x.replace("dot-", ".").removesuffix(".in"): paths[x].read_bytes() for x in paths}


def _present(folder: Path, names: list[str]) -> list[str]:
    """The optional files that are there already. Any other in the way stops the command."""
    present = sorted(name for name in names if os.path.lexists(folder / name))
    if taken := [name for name in present if name not in _OPTIONAL]:
        raise InputError(f"{folder} already has {', '.join(taken)}; nothing was written")
    for parent in sorted({parent for name in names for parent in (folder / name).parents}):
        if os.path.lexists(parent) and not parent.is_dir():
            raise InputError(f"{parent} is not a folder; nothing was written")
    return present


def _ledger(claims: bytes) -> bytes:
    """From a real run, made elsewhere so that it leaves nothing in the user's folder."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, _CLAIMS).write_bytes(claims)
        check = ["check", _CLAIMS, "--ledger", _LEDGER, "--update", "--jobs", "1"]
        command = [sys.executable, "-m", "verify", *check]
        subprocess.run(command, cwd=scratch, stdout=subprocess.DEVNULL, check=True)
        return Path(scratch, _LEDGER).read_bytes()


def _installed_from() -> str:
    """Where pip can get this package again. It is not on PyPI, so its name alone will not do."""
    record = json.loads(metadata.distribution(_DISTRIBUTION).read_text("direct_url.json") or "{}")
    if vcs := record.get("vcs_info"):
        return f"{vcs['vcs']}+{record['url']}@{vcs['commit_id']}"
    return record.get("url") or Path(__file__).parents[2].as_uri()

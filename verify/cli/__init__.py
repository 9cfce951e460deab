"""The ``verify`` command.

Each subcommand is a module with ``configure`` and ``run``, which may return an exit status.
"""

import argparse
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from verify.arithmetic import InputError
from verify.cli.terminal import note

# A module is imported only when its command runs, which keeps `verify --help` quick.
COMMANDS = {
    "list": "list claims",
    "show": "print a claim, its standing and the errata beneath it",
    "check": "check claims and print a verdict for each",
    "sharpen": "find how far a constant of a claim can be tightened",
    "report": "write a referee's report on the errata and gaps",
    "export": "write theorems and their proofs for Coq to check",
    "new": "start a project that checks a paper of your own",
    "solve": "solve an MDP of your own",
    "crossings": "crossing times of softmax PG on the hard MDP",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status: 0 if all is as recorded, 1 if not, 2 for bad input, 130 for Ctrl-C."""
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output on Windows is cp1252, which has no γ.
        sys.stdout.reconfigure(errors="backslashreplace")
    usual = gc.get_threshold()
    gc.set_threshold(200_000)  # loading the papers makes many objects, and no garbage
    try:
        status = _dispatch(words)
        sys.stdout.flush()
        return status
    except InputError as error:
        note(str(error))
        return 2
    except KeyboardInterrupt:
        note("interrupted")
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        note(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return 2
    finally:
        gc.set_threshold(*usual)


def _dispatch(words: list[str]) -> int:
    if not words or words[0] not in COMMANDS:
        top = _Parser(prog="verify", description="A referee that runs.")
        commands = top.add_subparsers(metavar="COMMAND", required=True)
        for name, summary in COMMANDS.items():
            commands.add_parser(name, help=summary)
        top.parse_args(words)
    name = words[0]
    command = importlib.import_module(f"{__name__}.{'listing' if name == 'list' else name}")
    parser = _Parser(prog=f"verify {name}", description=COMMANDS[name], allow_abbrev=False)
    command.configure(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON document")
    return command.run(parser.parse_intermixed_args(words[1:])) or 0

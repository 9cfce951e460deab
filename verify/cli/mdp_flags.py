"""The flags that go with an MDP file, for ``check`` and ``solve``."""

import argparse

from verify.cli.terminal import note
from verify.mdp import MDP
from verify.mdp.files import LAYOUTS, STARTS, read_mdp
from verify.report import options

FLAGS = ("gamma", "layout", "start", "outcome")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--gamma", type=options.number, metavar="G", help="the discount; it overrides the file's")
    add("--layout", choices=LAYOUTS, help="the axes of P in an npz file: P[a,s,s′] or P[s,a,s′]")
    add("--start", choices=STARTS, help="μ for gym:NAME: uniform, or the environment's own")
    add("--outcome", metavar="ID", help="the model to take from a CSV file with idoutcome")


def read(args: argparse.Namespace) -> MDP:
    """The MDP that ``args.mdp`` names. Notes on how it was read go to stderr."""
    flags = {flag: getattr(args, flag) for flag in FLAGS}
    return read_mdp(args.mdp, **flags, note=lambda text: note(f"note: {text}"))


def words(args: argparse.Namespace) -> list[str]:
    """The same flags again, for a command that replays a check."""
    given = {flag: getattr(args, flag) for flag in ("mdp", *FLAGS)}
    return [f"--{flag}={value}" for flag, value in given.items() if value is not None]

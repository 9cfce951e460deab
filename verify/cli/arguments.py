"""The positional arguments that several commands share. Reading them loads no claim."""

import argparse


def add_targets(parser: argparse.ArgumentParser, nargs: str = "*") -> None:
    parser.add_argument(
        "targets",
        nargs=nargs,
        metavar="ID",
        help="an id, which selects itself and all beneath it; or a .py file of your own claims",
    )

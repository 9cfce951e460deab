"""``verify list``."""

import argparse

from verify.claims.results import FORMAT
from verify.cli import targets, terminal

configure = targets.configure


def run(args: argparse.Namespace) -> int:
    claims = targets.Targets.of(args.targets).chosen()
    if args.json:
        from verify.report.claims import summary

        terminal.print_json({"format": FORMAT, "claims": [summary(claim) for claim in claims]})
        return 0
    width = max(len(claim.id) for claim in claims)
    for claim in claims:
        mark = "erratum" if claim.erratum else "step" if claim.step_of else ""
        print(f"{claim.id:{width}}  {mark:7}  {claim.title}".rstrip())
    return 0

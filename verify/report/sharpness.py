"""The account of how tight a constant is."""

from fractions import Fraction

from verify.claims import Claim
from verify.claims.instances import symbol
from verify.report.results import finding, paragraph, statement
from verify.search.sharpening import Sharpness


def account(claim: Claim, found: Sharpness) -> list[str]:
    name = symbol(found.constant)
    lines = [f"{claim.id}, with {name} = {_number(found.stated)}", *statement(claim), ""]
    if found.refuted_at is None or found.witness is None:
        return [*lines, f"No value of {name} was refuted."]
    if found.table:
        lines += [*_table(found), ""]
    verdict = f"Refuted at {name} = {_number(found.refuted_at)}."
    if found.refutes_claim:
        verdict += " So the claim is false as it is stated."
    if found.endless:
        verdict += f" That is as far as the search goes: no {found.looser} value seems to do."
    else:
        verdict += f" No {found.looser} value was refuted in {found.evaluations} evaluations."
    return [*lines, *paragraph(verdict), "Witness:", *finding(found.witness, "false")]


def _table(found: Sharpness) -> list[str]:
    name = symbol(found.constant)
    lines = [f"{found.against:>12}  {name} is refuted at"]
    lines += [f"{_number(row.value):>12}  {_number(row.refuted_at)}" for row in found.table]
    if found.exponent is not None:
        lines += [
            "",
            f"Fitted exponent: {found.exponent:g}, of {found.variable}. It is a conjecture.",
        ]
    return lines


def _number(x: Fraction | None) -> str:
    return "-" if x is None else f"{float(x):.6g}"

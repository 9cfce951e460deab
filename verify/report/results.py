"""The table of verdicts, and the account of one result."""

import shlex
import textwrap
from collections import Counter
from collections.abc import Sequence

from verify.claims import Budget, Claim, Result, Verdict
from verify.claims.checking import shards
from verify.claims.instances import describe
from verify.claims.results import Finding


def table(results: Sequence[Result]) -> list[str]:
    """One row to a claim, and a last line that counts the verdicts."""
    rows = [("claim", "verdict", "evidence", "instances", "slack", "")]
    rows += [
        (r.id, r.verdict, r.evidence, str(r.instances), str(r.slack or "-"), _remark(r))
        for r in results
    ]
    w = [max(len(row[k]) for row in rows) for k in range(5)]
    lines = [
        f"{a:{w[0]}}  {b:{w[1]}}  {c:{w[2]}}  {d:>{w[3]}}  {e:{w[4]}}  {remark}".rstrip()
        for a, b, c, d, e, remark in rows
    ]
    return [*lines, "", tally(results)]


def tally(results: Sequence[Result]) -> str:
    """Such as "3 claims: 2 holds, 1 refuted. All as recorded."."""
    counts = Counter(result.verdict for result in results)
    verdicts = ", ".join(f"{counts[v]} {v}" for v in Verdict if counts[v]) or "none finished"
    wrong = sum(not result.as_recorded for result in results)
    ending = f"{wrong} NOT as recorded." if wrong else "All as recorded."
    return f"{len(results)} claim{'s' * (len(results) != 1)}: {verdicts}. {ending}"


def _remark(result: Result) -> str:
    if not result.as_recorded:
        return f"FAILED: {textwrap.shorten(result.reason, 70)}" if result.reason else "FAILED"
    if result.verdict == Verdict.REFUTED:
        return "known erratum"
    if result.verdict == Verdict.NOT_APPLICABLE:
        return result.reason
    return f"{result.ties} tie{'s' * (result.ties != 1)}" if result.ties else ""


def statement(claim: Claim) -> list[str]:
    """The statement, wrapped and indented."""
    return paragraph(claim.text, "  ")


def paragraph(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(
        " ".join(text.split()),
        100,
        initial_indent=indent,
        subsequent_indent=indent or "  ",
        break_long_words=False,
        break_on_hyphens=False,
    )


def finding(case: Finding, truth: str) -> list[str]:
    """An instance in the paper's symbols, then both sides of its comparison."""
    lines = describe(case.instance, "  ")
    if case.comparison:
        where = " at ".join(filter(None, [case.label, case.place])) or "the conclusion"
        lines.append(f"  {where} is {truth}: {case.comparison}")
    return lines


def account(claim: Claim, result: Result, replay: str) -> list[str]:
    """What a reader needs to see why a claim failed, or how it passed."""
    lines = [f"{claim.id}: {result.verdict} ({result.evidence})", *statement(claim)]
    if result.reason:
        lines += paragraph(f"Why: {result.reason}")
    if result.method:
        lines += paragraph(f"Method: {result.method}")
    if result.witness:
        lines.append("Counterexample:" if result.verdict == Verdict.REFUTED else "Instance:")
        lines += finding(result.witness, "false")
    elif result.slack:
        lines += [f"Slack of {label or 'the bound'}: {x}" for label, x in result.slacks.items()]
        lines += ["Tightest instance:", *finding(result.slack.case, "true")]
    lines += [f"Measured {name}: {entry['value']}" for name, entry in result.measured.items()]
    lines += [f"{name}: {x['value']} ± {x['error']}" for name, x in result.figures.items()]
    return [*lines, f"Replay: {replay}"]


def replay_command(
    claim: Claim, budget: Budget, shard: int = 0, context: Sequence[str] = ()
) -> str:
    """The command that repeats a search. ``context`` names a user's file or MDP."""
    words = ["verify", "check", *context, claim.id, "--seed", str(budget.seed)]
    default = Budget()
    for flag in "examples", "digits":
        if getattr(budget, flag) != getattr(default, flag) or (flag == "examples" and budget.deep):
            words += [f"--{flag}", str(getattr(budget, flag))]
    if budget.deep:
        words.append("--deep")
    if shards(claim, budget) > 1:
        words += ["--shard", str(shard)]
    return shlex.join(words)

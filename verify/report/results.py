"""The table of verdicts, the account of one result, and that of a run against its ledger."""

import shlex
import textwrap
from collections import Counter
from collections.abc import Sequence

from verify.claims import Budget, Claim, Result, Verdict
from verify.claims.instances import describe, span, used
from verify.claims.ledger import Ledger
from verify.claims.ledger.changes import Differences
from verify.claims.results import Case
from verify.logic.printing.unicode import readable
from verify.report.document import aligned, counted, noted, some, wrapped
from verify.search.checking import shards

_NOTES_SHOWN = 10


def table(results: Sequence[Result], interrupted: bool = False) -> list[str]:
    """One row to a claim, and a last line that counts the verdicts."""
    rows = [("claim", "verdict", "evidence", "instances", "slack", "")]
    rows += [
        (r.id, r.verdict, r.evidence, str(r.instances), str(r.main_slack or "-"), remark(r))
        for r in results
    ]
    return [*aligned(rows, "<<<><<"), "", tally(results, interrupted)]


def tally(results: Sequence[Result], interrupted: bool = False) -> str:
    """Such as "3 claims: 2 holds, 1 refuted. All as recorded."."""
    counts = Counter(result.verdict for result in results)
    verdicts = ", ".join(f"{counts[v]} {v}" for v in Verdict if counts[v]) or "none finished"
    wrong = sum(not result.as_recorded for result in results)
    ending = f"{wrong} NOT as recorded." if wrong else "All as recorded."
    if interrupted:
        ending = f"{ending if wrong else ''} Interrupted, so the run is incomplete.".strip()
    return f"{counted(len(results), 'claim')}: {verdicts}. {ending}"


def remark(result: Result) -> str:
    """What a verdict needs beside it, such as "follows from …" or "no foil"."""
    if not result.as_recorded:
        return f"FAILED: {textwrap.shorten(readable(result.reason), 70)}".removesuffix(": ")
    if result.verdict == Verdict.REFUTED:
        return "known erratum"
    if result.verdict == Verdict.NOT_APPLICABLE:
        return result.reason
    notes = [f"follows from {', '.join(result.premises)}"] if result.premises else []
    if empty := [label for label, always in result.empty.items() if always]:
        notes.append(f"{', '.join(filter(None, empty))} empty wherever tried".strip())
    if result.premises is None and result.foil is None and not result.own_subject:
        notes.append("no foil")
    notes += [counted(result.ties, "tie")] * bool(result.ties)
    return "; ".join(notes + [f"{result.unsettled} unsettled"] * bool(result.unsettled))


def finding(case: Case, truth: str) -> list[str]:
    """What the claim used of an instance, in the paper's symbols; then both sides, by name."""
    lines = describe(used(case.instance, case.unused), "  ")
    if case.constants:
        lines.append(f"  with {', '.join(describe(case.constants))}")
    if case.comparison:
        where = " at ".join(filter(None, [case.label, case.place])) or "the conclusion"
        lines.append(f"  {where} is {truth}: {case.comparison}")
    for hand, side in zip(("left: ", "right:"), case.sides):
        if side["name"]:
            value = f" = {side['value']}" if side["value"] != side["name"] else ""
            lines.append(f"    {hand} {side['name']}{value}")
    return lines


def tested(result: Result) -> dict[str, str]:
    """How near the search came, how hard it tried and what it measured, each under its name."""
    notes = {}
    for label, slack in () if result.witness else result.slacks.items():
        apart = f", an equality; apart from equalities {slack.strict}" if slack.strict else ""
        notes[f"Slack of {label or 'the bound'}"] = f"{slack}{apart}"
    if result.evaluations > 1:
        ranges = ", ".join(span(name, *ends) for name, ends in result.searched.items())
        path = f"{result.lanes} of them in lanes" if result.lanes else "all exact"
        met = f"{result.instances} instances met the hypotheses{', with ' * bool(ranges)}{ranges}"
        notes["Searched"] = f"{result.evaluations} evaluations, {path}; {met}"
        notes["Not in lanes"] = result.obstacle
    for name, x in result.measured.items():
        notes[f"Measured {name}"] = f"at {'most' if x['largest'] else 'least'} {x['value']}"
    return notes


def account(claim: Claim, result: Result, replay: str) -> list[str]:
    """What a reader needs to see why a claim failed, or how it passed."""
    lines = [f"{claim.id}: {result.verdict} ({result.evidence})", *wrapped(claim.text, "  ", "  ")]
    # The report of a failed proof has one fact to a line.
    for line in f"Why: {result.reason}".splitlines() if result.reason else ():
        margin = " " * (len(line) - len(line.lstrip()))
        lines += wrapped(line, margin, " " * 12 if margin else "  ") or [""]
    lines += noted({"Method": result.method})
    if result.witness:
        lines.append("Counterexample:" if result.verdict == Verdict.REFUTED else "Instance:")
        lines += finding(result.witness, "false")
    elif leading := result.main_slack or result.slack:
        lines += ["Tightest instance:", *finding(leading.case, "true")]
    lines += noted({"Note": remark(result) * result.as_recorded, **tested(result)})
    lines += [f"{name}: {x['value']} ± {x['error']}" for name, x in result.figures.items()]
    return [*lines, f"Replay: {replay}"]


def replay_command(
    claim: Claim, budget: Budget, shard: int = 0, context: Sequence[str] = ()
) -> str:
    """The command that repeats a search. ``context`` names a user's file or MDP."""
    words = ["verify", "check", *context, claim.id, "--seed", str(budget.seed)]
    for flag in "examples", "digits", "corpus":
        if getattr(budget, flag) != getattr(Budget, flag) or (flag == "examples" and budget.deep):
            words += [f"--{flag}", str(getattr(budget, flag))]
    words += ["--deep"] * budget.deep + ["--shard", str(shard)] * (shards(claim, budget) > 1)
    return shlex.join(words)


def ledger_account(ledger: Ledger, differences: Differences) -> list[str]:
    failures, notes = differences.failures, differences.notes
    if ledger.update:
        changes = [x for x in failures if not x.endswith("is not in the ledger")]
        counts = f"{len(failures) - len(changes)} added, {len(changes)} changed or removed"
        return [f"Wrote {ledger.path}: {counts}.", *(f"  {change}" for change in changes)]
    lines = [f"The run {'DIFFERS from' if failures else 'agrees with'} {ledger.path}."]
    lines += [f"  {failure}" for failure in failures]
    if differences.uncompared:
        lines.append("The ledger is of an earlier format. These are compared only after an update:")
        lines += [f"  the {part} of {some(ids)}" for part, ids in differences.uncompared.items()]
    if notes:
        lines.append("These do not fail the run:")
        notes = sorted(notes, key=lambda note: ("recorded as" not in note, "its slack" in note))
        lines += [f"  {note}" for note in notes[:_NOTES_SHOWN]]
        lines += [f"  and {len(notes) - _NOTES_SHOWN} more"] * (len(notes) > _NOTES_SHOWN)
    return lines

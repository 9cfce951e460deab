"""How a claim differs from its entry in a ledger, of this format or of an earlier one."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from flint import arb

from verify.arithmetic import precision
from verify.claims.ledger.fingerprint import Entry

_PARTS = {
    "formula": "its formula changed",
    "binding": "the code that binds its symbols changed",
    "body": "its body changed, or a default, a helper or a global that the body uses",
    "hypotheses": "the code of its hypotheses changed",
    "constants": "its constants changed",
    "generator": "its generator changed",
    "edges": "its edges changed",
    "foil": "its foil changed",
}
"""The parts of a fingerprint, and what it means when each differs."""

_RIGOROUS = {"exact", "interval"}
"""Which of these a claim's evidence is depends on the instances drawn."""
_FINITE = re.compile(r"[-+]?\d+\.?\d*([eE][-+]?\d+)?")
_WIDER = 2
"""An error may grow by this factor, since an estimate of it varies from machine to machine."""


Change = tuple[bool, str]
"""Whether it fails the run, and what it is."""


@dataclass
class Differences:
    """``failures`` fail a run, and ``notes`` do not."""

    failures: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unwatched: list[str] = field(default_factory=list)
    """The ids whose entries have no fingerprint, so that only their words were compared."""
    uncompared: dict[str, list[str]] = field(default_factory=dict)
    """Under each part of a claim that an earlier format cannot vouch for, the ids that have it."""


def compare(id: str, old: Entry, new: Entry, differences: Differences) -> None:
    """Add to ``differences`` how the entry that a run makes differs from the recorded one."""
    for changes in _verdict, _words, _code, _search, _figures:
        for fails, change in changes(old, new):
            (differences.failures if fails else differences.notes).append(f"{id}: {change}")
    differences.unwatched += [id] * ("fingerprint" not in old)
    for part in _uncompared(old, new):
        differences.uncompared.setdefault(part, []).append(id)


def _format(entry: Entry) -> int:
    """An update of some claims leaves the entries of the others in the format that they had."""
    return 1 + ("fingerprint" in entry) + ("effort" in entry)


def _was(name: str, old: Entry, new: Entry) -> str:
    return f"its {name} was {old[name]} and is now {new[name]}"


def _changed(name: str, old: Entry, new: Entry) -> str:
    return f"its {name} changed\n    was: {old[name]}\n    now: {new[name]}"


def _verdict(old: Entry, new: Entry) -> Iterator[Change]:
    lowered = (old["verdict"], new["verdict"]) == ("proved", "holds") and new["has_proof"]
    now = new["premises"] or []
    # Before format 3 an axiom was no premise.
    unlisted = {*now} & {*new["aside"]["axioms"]} if _format(old) < 3 else set()
    axioms = sorted(unlisted - {*(old.get("premises") or ())})
    if axioms:
        yield False, f"the axioms of its proof now count as premises: {', '.join(axioms)}"
    if lowered and (axioms or _format(old) == 1):
        reach = "rests on premises" if now else "reaches only part of it"
        yield False, f"it was recorded as proved, but its proof {reach}, so it holds"
    elif old["verdict"] != new["verdict"]:
        yield True, _was("verdict", old, new)
    if old["evidence"] != new["evidence"]:
        rigorous = {old["evidence"], new["evidence"]} <= _RIGOROUS
        yield not rigorous and not (lowered and _format(old) == 1), _was("evidence", old, new)
    if old.get("has_proof") and not new["has_proof"]:
        yield True, "its proof is gone"
    others = new["premises"] and [name for name in now if name not in axioms]
    if "premises" in old and old["premises"] != others:
        yield True, _changed("premises", old, new)
    for name, digest in new["assumed"].items():
        if old.get("assumed", {}).get(name, digest) != digest:
            yield True, f"the formula of its premise {name} changed"
    if old["verdict"] == new["verdict"]:
        if old["slack"] != new["slack"]:
            yield False, _was("slack", old, new)
        if old["witness"] != new["witness"]:
            yield False, "its witness changed"


def _words(old: Entry, new: Entry) -> Iterator[Change]:
    """Words that we write from a formula change with our releases, so the formula decides."""
    is_formula = "formula" in new["fingerprint"]
    for name, fails in ("statement", new["aside"]["typed"]), ("hypotheses", not is_formula):
        if old[name] != new[name]:
            yield fails, _changed(name, old, new)


def _code(old: Entry, new: Entry) -> Iterator[Change]:
    was, now = old.get("fingerprint", {}), new["fingerprint"]
    if _format(old) < 3:
        now = {part: x for part, x in new["aside"]["format_2"].items() if part in was}
        was = {part: was[part] for part in now}
    for part, change in _PARTS.items():
        if was.get(part) != now.get(part):
            if part == "body" and "formula" in new["fingerprint"] and part in now:
                change = _PARTS["formula"]
            appeared = f"its {part} is {'new' if now.get(part) else 'gone'}"
            yield True, change if was.get(part) and now.get(part) else appeared


def _search(old: Entry, new: Entry) -> Iterator[Change]:
    # A claim has its paper's effort only in a run that loads the file of its ``Paper``.
    for name in "effort", "paper_effort", "cost":
        if None not in (old.get(name), new[name]) and old[name] != new[name]:
            yield True, _was(name, old, new).replace("_", "'s ")


def _uncompared(old: Entry, new: Entry) -> list[str]:
    if _format(old) == 3:
        return []
    compared = old.get("fingerprint", {}).keys() & new["aside"]["format_2"].keys()
    compared |= {"formula"} if "body" in compared else set()
    parts = [part for part, digest in new["fingerprint"].items() if digest and part not in compared]
    return [*parts, *["premises' formulas"] * bool(new["assumed"]), "effort and cost"]


def _figures(old: Entry, new: Entry) -> Iterator[Change]:
    for name in sorted({*old["figures"], *new["figures"]}):
        if how := _figure_change(old["figures"].get(name), new["figures"].get(name)):
            yield True, f"the figure {name} {how}"


def is_finite(figure: Mapping[str, str]) -> bool:
    """Whether both the value and the error of a figure are finite numbers."""
    return all(_FINITE.fullmatch(figure[part]) for part in ("value", "error"))


def _figure_change(was: Mapping[str, str] | None, now: Mapping[str, str] | None) -> str | None:
    if now and not is_finite(now):
        return "is not a finite number"
    if not was or not now or not is_finite(was):
        return "is new" if now else "is gone"
    shown = "from {value} ± {error}".format(**was) + " to {value} ± {error}".format(**now)
    # Unlike a Decimal, an enclosure has no largest exponent.
    with precision(40):
        (x, dx), (y, dy) = ((arb(f["value"]), arb(f["error"])) for f in (was, now))
        if abs(x - y) > dx + dy:
            return f"moved {shown}"
        return f"widened {shown}" if dy > _WIDER * dx else None

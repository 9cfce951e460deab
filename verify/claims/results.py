"""What a check found, as plain data that can cross between processes and merge."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from flint import arb, fmpq

from verify.arithmetic import Evidence
from verify.claims.slack import KINDS

FORMAT = 1
_COUNTS = ("instances", "tried", "ties", "evaluations", "lanes", "unsettled")


class Verdict(StrEnum):
    PROVED = "proved"
    HOLDS = "holds"
    REFUTED = "refuted"
    UNDECIDED = "undecided"
    VACUOUS = "vacuous"
    NOT_APPLICABLE = "not applicable"


@dataclass(frozen=True, repr=False)
class Case:
    """One comparison on one instance: a counterexample, or the tightest case."""

    instance: dict[str, Any]
    label: str = ""
    place: str = ""
    comparison: str = ""
    relation: str = ""
    sides: list[dict[str, str]] = field(default_factory=list)
    """The ``name`` and ``value`` of the left side and of the right. A name is source text."""
    unused: list[str] = field(default_factory=list)
    """The symbols, and parts such as ``M.q``, that the claim did not read."""
    draws: str = ""
    """The draws that give this instance, as a corpus keeps them."""
    constants: dict[str, str] = field(default_factory=dict)
    """For a counterexample, the values of the claim's keyword constants."""

    def __repr__(self) -> str:
        return f"<Case {self.comparison}>"


@dataclass(frozen=True)
class Slack:
    """The tightest case of one conclusion. ``value`` is a ratio (1 is equality) or a margin."""

    kind: str
    value: str
    distance: float
    case: Case
    strict: str | None = None
    """Where the tightest case is an equality: the tightest ratio among the other cases."""
    strict_draws: str = ""

    @property
    def order(self) -> tuple[int, float]:
        return KINDS.index(self.kind), self.distance

    def __str__(self) -> str:
        return {"ratio": self.value, "margin": f"margin {self.value}"}.get(self.kind, self.kind)

    def joined(self, other: Slack) -> Slack:
        """The tighter of two slacks of one clause."""
        best = min(self, other, key=lambda slack: slack.order)
        strict = [(s.strict, s.strict_draws) for s in (self, other) if s.strict]
        strict += [
            (s.value, s.case.draws) for s in (self, other) if s.order > (0, 0) and s.kind == "ratio"
        ]
        if best.distance or not strict:
            return best
        value, draws = max(strict, key=lambda pair: arb(pair[0]).mid())
        return replace(best, strict=value, strict_draws=draws)


@dataclass(frozen=True, repr=False)
class Result:
    """The outcome of checking a claim, or one shard of it."""

    id: str
    verdict: Verdict
    evidence: str = Evidence.EXACT.word
    instances: int = 0
    """How many distinct instances met the hypotheses."""
    tried: int = 0
    ties: int = 0
    slacks: dict[str, Slack] = field(default_factory=dict)
    witness: Case | None = None
    repair: str | None = None
    foil: str | None = None
    uses: tuple[str, ...] = ()
    method: str = ""
    reason: str = ""
    """Why the claim is undecided, vacuous or not applicable, or else not as recorded."""
    figures: dict[str, dict[str, str]] = field(default_factory=dict)
    measured: dict[str, dict[str, Any]] = field(default_factory=dict)
    own_subject: bool = False
    """Whether the check ran on a user's own MDP, where an erratum may or may not show."""
    shard: int = 0
    premises: tuple[str, ...] | None = None
    """What the machine-checked argument assumes without proof, or None if there is no argument."""
    evaluations: int = 0
    """How many instances the search looked at, repeats included."""
    lanes: int = 0
    """How many of those ran in lanes of floats. Such ones only steer the search."""
    obstacle: str = ""
    """If lanes were tried and none ran, the reason."""
    unsettled: int = 0
    """How many instances of the climb were left out, since no precision settled them."""
    searched: dict[str, list[str]] = field(default_factory=dict)
    """The least and the greatest value of each lone number, and size, that met the hypotheses."""
    foil_draws: str = ""
    """The draws that refute the foil, as a corpus keeps them."""
    main: str = ""
    """The label of the main clause."""
    empty: dict[str, bool] = field(default_factory=dict)
    """For each clause that says when its bound is empty: whether it was so wherever tried."""

    def __repr__(self) -> str:
        return f"<Result {self.id}: {self.verdict}, {self.evidence}>"

    @property
    def path(self) -> str:
        """How the search climbed: in ``lanes``, or on ``exact`` instances only."""
        return "lanes" if self.lanes else "exact"

    @property
    def main_slack(self) -> Slack | None:
        """The tightest case of the main clause."""
        return self.slacks.get(self.main)

    @property
    def slack(self) -> Slack | None:
        """The tightest case over all conclusions."""
        return min(self.slacks.values(), key=lambda slack: slack.order, default=None)

    @property
    def as_recorded(self) -> bool:
        """Whether a true claim holds and its foil falls, or an erratum is refuted."""
        if self.verdict == Verdict.REFUTED:
            return self.repair is not None
        if self.verdict in (Verdict.UNDECIDED, Verdict.VACUOUS):
            return False
        return self.own_subject or (self.repair is None and self.foil != "survived")

    def to_json(self) -> dict[str, Any]:
        slack = self.slack
        return dataclasses.asdict(self) | {
            "uses": list(self.uses),
            "premises": None if self.premises is None else list(self.premises),
            "slack": slack and slack.value,
            "slack_kind": slack and slack.kind,
            "main_slack": self.main_slack and self.main_slack.value,
            "path": self.path,
            "as_recorded": self.as_recorded,
        }

    @staticmethod
    def from_json(data: dict[str, Any]) -> Result:
        values = {f.name: data[f.name] for f in dataclasses.fields(Result) if f.name in data}
        values["verdict"], values["uses"] = Verdict(data["verdict"]), tuple(data["uses"])
        values["premises"] = None if data["premises"] is None else tuple(data["premises"])
        values["witness"] = data["witness"] and Case(**data["witness"])
        values["slacks"] = {
            label: Slack(**slack | {"case": Case(**slack["case"])})
            for label, slack in data["slacks"].items()
        }
        return Result(**values)


def merge(shards: Sequence[Result], expected: int) -> Result:
    """One result from the shards of a claim, the same in whatever order they finished."""
    shards = sorted(shards, key=lambda result: result.shard)
    if len(shards) < expected:
        reason = f"only {len(shards)} of its {expected} shards finished"
        shards.append(Result(shards[0].id, Verdict.UNDECIDED, reason=reason))
    slacks: dict[str, Slack] = {}
    measured: dict[str, dict[str, Any]] = {}
    searched: dict[str, list[str]] = {}
    empty: dict[str, bool] = {}
    for shard in shards:
        for name, ends in shard.searched.items():
            ends = sorted(searched.get(name, []) + ends, key=fmpq)
            searched[name] = [ends[0], ends[-1]]
        for label, always in shard.empty.items():
            empty[label] = empty.get(label, True) and always
        for label, slack in shard.slacks.items():
            slacks[label] = slacks.get(label, slack).joined(slack)
        for name, entry in shard.measured.items():
            best = max if entry["largest"] else min
            both = measured.get(name, entry), entry
            measured[name] = best(both, key=lambda x: arb(x["value"]).mid())
    # The first shard carries the proof, the foil and the figures; the gravest carries the verdict.
    gravity = {Verdict.REFUTED: 3, Verdict.UNDECIDED: 2, Verdict.VACUOUS: 1}
    gravest = max(shards, key=lambda result: gravity.get(result.verdict, 0))
    counts: dict[str, Any] = {k: sum(getattr(shard, k) for shard in shards) for k in _COUNTS}
    return replace(
        shards[0],
        verdict=gravest.verdict,
        witness=gravest.witness,
        reason=gravest.reason,
        shard=gravest.shard,
        evidence=gravest.evidence
        if gravest.verdict in (Verdict.REFUTED, Verdict.PROVED)
        else max(Evidence[shard.evidence.upper()] for shard in shards).word,
        slacks=slacks,
        measured=measured,
        searched=searched,
        empty=empty,
        **counts,
    )

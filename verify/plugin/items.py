"""The test that checks one claim, or one shard of it."""

import json
import os
from collections.abc import Container
from pathlib import Path
from typing import Any

import pytest

from verify.claims import Budget, Claim
from verify.claims.ledger import BUILT_IN
from verify.claims.results import Result, Verdict
from verify.report.results import account, replay_command
from verify.search.checking import check_shard, check_together, shards, takes_turns
from verify.search.workers import require_repair

_AHEAD = pytest.StashKey[dict[tuple[str, int], Result]]()
"""Results that came with those of an earlier test, by id and shard."""


class NotAsRecorded(Exception):
    """The verdict is not the one on record."""


class KnownErratum(Exception):
    """The stored witness refutes the printed claim, as it should."""


class ClaimItem(pytest.Item):
    """An erratum is a strict xfail: its witness must refute it, and nothing else will do."""

    def __init__(
        self,
        *,
        claim: Claim,
        budget: Budget,
        shard: int,
        entry: dict[str, Any],
        collected: Container[str],
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.claim, self.budget, self.shard = claim, budget, shard
        self.entry, self.collected = entry, collected
        why = "its worker died, or the run was interrupted"
        self.result = Result(
            claim.id, Verdict.UNDECIDED, repair=claim.repair, reason=why, shard=shard
        )
        self.add_marker(pytest.mark.claim)
        if claim.erratum:
            reason = f"erratum; the repair is {claim.repair}"
            self.add_marker(pytest.mark.xfail(raises=KnownErratum, strict=True, reason=reason))

    def runtest(self) -> None:
        result = self.result = require_repair(self._check(), self.collected)
        self.user_properties += [
            ("claim", result.id),
            ("verdict", str(result.verdict)),
            ("evidence", result.evidence),
            ("instances", result.instances),
            ("slack", str(result.slack or "")),
        ]
        if not result.as_recorded:
            file = [] if self.entry["source"] == BUILT_IN else [os.path.relpath(self.path)]
            replay = replay_command(self.claim, self.budget, self.shard, file)
            raise NotAsRecorded("\n".join(account(self.claim, result, replay)))
        if self.claim.erratum:
            raise KnownErratum(self.claim.erratum.explanation)

    def _check(self) -> Result:
        """Where claims take turns, a shard's first test checks all selected of its group."""
        if not takes_turns(self.claim, self.budget):
            return check_shard(self.claim, self.budget, self.shard)
        ahead = self.config.stash.setdefault(_AHEAD, {})
        if (self.claim.id, self.shard) not in ahead:
            peers = [
                item.claim
                for item in self.session.items
                if isinstance(item, ClaimItem)
                and (item.claim.group, item.shard) == (self.claim.group, self.shard)
                and takes_turns(item.claim, self.budget)
            ]
            for result in check_together(peers, self.budget, self.shard):
                ahead[result.id, self.shard] = result
        return ahead.pop((self.claim.id, self.shard))

    def message(self) -> str:
        """The result so far, for the controller. It is sent before the check too, so that a check
        that never ends still has a row."""
        count = shards(self.claim, self.budget)
        return json.dumps({"result": self.result.to_json(), "shards": count, **self.entry})

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, NotAsRecorded | KnownErratum):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"claim {self.name}"

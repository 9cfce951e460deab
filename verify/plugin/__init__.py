"""The pytest plugin: one test to each claim in a test module, and a table at the end.

pytest itself loads only ``pytest_verify_lemmas``, which calls on this when it meets a claim.
"""

import argparse
from collections.abc import Mapping
from types import ModuleType
from typing import Any

import pytest

from verify.arithmetic import InputError
from verify.claims import Budget, Claim
from verify.claims.ids import by_id
from verify.claims.ledger import BUILT_IN
from verify.claims.ledger.fingerprint import Fingerprints
from verify.claims.loading import collect
from verify.claims.neighbours import enter, mistaken, root_of
from verify.papers import catalogued
from verify.plugin.items import ClaimItem
from verify.plugin.lookout import Lookout
from verify.plugin.sketch import sketch
from verify.plugin.summary import Summary
from verify.report.options import add_budget_flags, budget_of
from verify.search.checking import shards
from verify.search.workers import teams, tidy


class Plugin:
    """``flags`` has those that were given, without their ``--verify-``."""

    def __init__(self, config: pytest.Config, flags: Mapping[str, Any]) -> None:
        self.collected: dict[str, Claim] = {}
        self.claims: dict[str, Claim] = {}
        """The same claims, each tied to its paper."""
        self._modules: dict[ModuleType, dict[str, Claim]] = {}
        self._only_claims = False
        self._fingerprints = Fingerprints() if "ledger" in flags else None
        config.addinivalue_line("markers", "claim: the check of a claim")
        config.pluginmanager.register(self)
        try:
            self.budget = _budget(flags)
            # Workers send their results with their reports; only the controller keeps the table.
            if not hasattr(config, "workerinput"):
                self.summary = Summary(config, flags, self.claims)
                config.pluginmanager.register(self.summary)
                config.pluginmanager.register(Lookout())
        except (InputError, argparse.ArgumentError) as error:
            raise pytest.UsageError(str(error)) from None

    def items(self, collector: Any, claims: list[Claim]) -> list[pytest.Item]:
        """The tests of those claims that no other name or module has given."""
        self.pytest_collectstart(collector)
        try:
            if why := mistaken(collector.path.resolve()):
                raise InputError(why)
            return [item for claim in claims for item in self._items(collector, claim)]
        except InputError as error:
            raise collector.CollectError(str(error)) from None

    def pytest_collectstart(self, collector: Any) -> None:
        if isinstance(collector, pytest.Module):
            enter(str(root_of(collector.path.resolve())))

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[Any]) -> None:
        if not hasattr(config, "workerinput"):
            return
        checks = [item for item in items if isinstance(item, ClaimItem)]
        # xdist reads the marks before -k has chosen, and it may choose a single paper.
        workers = len(checks) + 1 if config.option.keyword else config.workerinput["workercount"]
        names = teams([item.claim for item in checks], self.budget, workers)
        for item in checks:
            if name := names.get(item.claim.id):
                item.add_marker(pytest.mark.xdist_group(f"{name}-{item.shard}"))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Any:
        report = yield
        if isinstance(item, ClaimItem) and call.when != "teardown":
            report.verify_claim = item.message()
        return report

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._only_claims = all(isinstance(item, ClaimItem) for item in session.items)

    def pytest_runtest_teardown(self) -> None:
        if self._only_claims:
            tidy()

    def _items(self, collector: Any, stated: Claim) -> list[ClaimItem]:
        id, module, ours = stated.id, collector.module, catalogued(stated)
        stated = ours or stated
        if first := self.collected.get(id):
            by_id([first, stated])
            return []
        self.collected[id] = stated
        if not ours and module not in self._modules:
            self._modules[module] = collect([module])
        claim = self.claims[id] = ours or self._modules[module].get(id, stated)
        # A remote worker has the project in another folder, so a file is named from the root.
        source = BUILT_IN if ours else collector.nodeid.partition("::")[0]
        # Taken before any test runs, and so before any has filled a cache that a body reads.
        record = self._fingerprints and self._fingerprints.described(claim)
        entry = {"source": source, "record": record}
        if source != BUILT_IN and hasattr(collector.config, "workerinput"):
            entry["sketch"] = sketch(claim)
        count = shards(claim, self.budget)
        shared = {"claim": claim, "budget": self.budget, "collected": self.collected}
        return [
            ClaimItem.from_parent(
                collector,
                name=id if count == 1 else f"{id}[{shard}]",
                shard=shard,
                entry=entry,
                **shared,
            )
            for shard in range(count)
        ]


def _budget(flags: Mapping[str, Any]) -> Budget:
    parser = argparse.ArgumentParser(exit_on_error=False, allow_abbrev=False)
    add_budget_flags(parser.add_argument, "verify-")
    words = [f"--verify-{k}" if x is True else f"--verify-{k}={x}" for k, x in flags.items()]
    return budget_of(parser.parse_known_args(words)[0], "verify_")

"""The pytest plugin: one test to each claim in a test module, and a table at the end."""

from typing import Any

import pytest

from verify.arithmetic import InputError
from verify.claims import Claim
from verify.claims.checking import shards
from verify.plugin.items import ClaimItem
from verify.plugin.summary import Summary
from verify.report.options import add_budget_flags, budget_of

_SEEN = pytest.StashKey[dict[str, Claim]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("verify", "checking claims").addoption
    add_budget_flags(add, "verify-")
    add("--verify-ledger", metavar="FILE", help="compare the results with this ledger")
    add("--verify-update", action="store_true", help="record the results in the ledger")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "claim: the check of a claim")
    # Workers send their results with their reports; only the controller keeps the table.
    if not hasattr(config, "workerinput"):
        try:
            config.pluginmanager.register(Summary(config))
        except InputError as error:
            raise pytest.UsageError(str(error)) from None


def pytest_pycollect_makeitem(collector: pytest.Collector, obj: Any) -> list[pytest.Item] | None:
    held = obj if type(obj) in (list, tuple) else [obj]
    claims = [claim for claim in held if isinstance(claim, Claim)]
    if not claims:
        return None
    budget = budget_of(collector.config.option, "verify_")
    seen = collector.config.stash.setdefault(_SEEN, {})
    items: list[pytest.Item] = []
    for claim in claims:
        if seen.get(claim.id, claim) is not claim:
            raise collector.CollectError(f"two claims have the id {claim.id}")
        if claim.id not in seen:
            seen[claim.id] = claim
            count = shards(claim, budget)
            for shard in range(count):
                name = claim.id if count == 1 else f"{claim.id}[{shard}]"
                items.append(
                    ClaimItem.from_parent(
                        collector, name=name, claim=claim, budget=budget, shard=shard
                    )
                )
    return items


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Any:
    report = yield
    if isinstance(item, ClaimItem) and call.when != "teardown":
        report.verify = item.message()
    return report

"""What pytest loads, in every project of an environment that has verify-lemmas.

It lies outside the package, and imports nothing of it until a test module holds a claim or a flag
asks for it. A project may even have a ``verify.py`` of its own. The plugin is ``verify.plugin``.
"""

import sys
from typing import Any

import pytest

# The values stay text until the plugin reads them.
FLAGS = {
    "examples": ("N", "instances to draw for a claim"),
    "seed": ("N", "the seed of every search"),
    "digits": ("N", "the precision at which a comparison starts"),
    "time-limit": ("N", "seconds for one shard of one claim"),
    "deep": (None, "admit larger instances, and draw more"),
    "corpus": ("FILE", "replay, and keep, the tightest instances here"),
    "ledger": ("FILE", "compare the results with this ledger"),
    "update": (None, "record the results in the ledger"),
}


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("verify", "checking claims").addoption
    for flag, (value, text) in FLAGS.items():
        kind = {"metavar": value} if value else {"action": "store_true"}
        add(f"--verify-{flag}", default=None, help=text, **kind)


def pytest_configure(config: pytest.Config) -> None:
    guest = _Guest(config)
    config.pluginmanager.register(guest)
    if guest.flags:
        guest.wake()


class _Guest:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.plugin: Any = None
        given = {flag: config.getoption(f"--verify-{flag}") for flag in FLAGS}
        self.flags = {flag: value for flag, value in given.items() if value is not None}

    def wake(self) -> Any:
        if not self.plugin:
            try:
                from verify.plugin import Plugin
            except ModuleNotFoundError as error:
                if error.name != "verify.plugin":
                    raise
                hint = "this project's own module `verify` hides the package verify-lemmas"
                raise pytest.UsageError(hint) from None

            self.plugin = Plugin(self.config, self.flags)
        return self.plugin

    def pytest_pycollect_makeitem(self, collector: Any, name: str, obj: Any) -> Any:
        # No claim exists until the project itself has imported the module that defines one.
        loading = sys.modules.get("verify.claims.loading")
        claims = loading and loading.claims_under(name, obj, collector.module)
        return self.wake().items(collector, claims) if claims else None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # Under xdist the controller collects nothing, and first meets a claim in a report.
        if hasattr(report, "verify_claim") and not hasattr(self.config, "workerinput"):
            self.wake().summary.receive(report.verify_claim)

"""The controller's side of a run: it merges shards into one table and one ledger."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pytest

from verify.arithmetic import InputError
from verify.claims import Claim, Result, papers_of
from verify.claims.ids import order
from verify.claims.ledger import BUILT_IN, Ledger
from verify.claims.loading import strays
from verify.plugin.sketch import sketched
from verify.report.overview import overview
from verify.report.results import ledger_account, table
from verify.search import corpus
from verify.search.workers import gather
from verify.sources import load


class Summary:
    """Registered as a plugin of its own, in the one process that sees every report."""

    def __init__(
        self, config: pytest.Config, flags: Mapping[str, Any], claims: Mapping[str, Claim]
    ) -> None:
        self.config = config
        self.pieces: dict[tuple[str, int], Result] = {}
        self.messages: dict[str, dict[str, Any]] = {}
        self.claims = claims
        self.lines: list[str] = []
        self.corpus, path, update = flags.get("corpus"), flags.get("ledger"), "update" in flags
        if update and not path:
            raise InputError("--verify-update goes with --verify-ledger")
        self.ledger = Ledger(Path(path), update=update) if path else None

    def receive(self, text: str) -> None:
        """Take in what a claim's test sent with its report."""
        message = json.loads(text)
        result = Result.from_json(message["result"])
        self.messages[result.id] = message
        self.pieces[result.id, result.shard] = result

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        counts = {id: self.messages[id]["shards"] for id in sorted(self.messages, key=order)}
        results = gather(list(self.pieces.values()), counts)
        failed = not all(result.as_recorded for result in results)
        finished = session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
        finished &= not (session.shouldstop or session.shouldfail)
        if results:
            self.lines = self._verdicts(results) if finished else table(results, interrupted=True)
        if self.corpus and finished and results:
            try:
                corpus.keep(self.corpus, results)
            except InputError as error:
                self.lines.append(str(error))
                failed = True
        if self.ledger and finished:
            failed |= self._settle(self.ledger, results)
        if failed and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.lines:
            terminalreporter.section("verdicts")
            for line in self.lines:
                terminalreporter.line(line)

    def _verdicts(self, results: list[Result]) -> list[str]:
        if self.config.getoption("verbose") > 0 or self._is_filtered():
            return table(results)
        claims = self.claims or self._reported()
        papers = papers_of(claims[result.id] for result in results if result.id in claims)
        whole = all(id in self.messages for id, c in claims.items() if c.paper in papers.values())
        return [*strays(claims), *(overview(results, claims) if whole else table(results))]

    def _reported(self) -> dict[str, Claim]:
        """The claims that xdist's workers have checked."""
        messages = [self.messages[id] for id in sorted(self.messages, key=order)]
        ours = load([BUILT_IN]) if any(x["source"] == BUILT_IN for x in messages) else {}
        return ours | {x["sketch"]["id"]: sketched(x["sketch"]) for x in messages if "sketch" in x}

    def _is_filtered(self) -> bool:
        filters = ("keyword", "markexpr", "deselect", "lf", "ignore", "ignore_glob", "stepwise")
        named = any("::" in arg for arg in self.config.args)
        return named or any(self.config.getoption(name, None) for name in filters)

    def _settle(self, ledger: Ledger, results: list[Result]) -> bool:
        """Whether the ledger fails the run."""
        if self.config.getoption("collectonly"):
            return False
        entries = {}
        for result in results:
            source, words = (self.messages[result.id][key] for key in ("source", "record"))
            source = source if source == BUILT_IN else str(self.config.rootpath / source)
            entries[result.id] = ledger.entry(source, words, result)
        try:
            differences = ledger.settle(entries, self._selects)
        except InputError as error:
            self.lines.append(str(error))
            return True
        self.lines += ledger_account(ledger, differences)
        return bool(differences.failures) and not ledger.update

    def _selects(self, id: str, source: str) -> bool:
        """Whether this run should have met every claim of ``source``."""
        if self._is_filtered():
            return False
        if source == BUILT_IN:
            return any(message["source"] == BUILT_IN for message in self.messages.values())
        here = self.config.invocation_params.dir
        return any(Path(source).is_relative_to((here / arg).resolve()) for arg in self.config.args)

"""The benchmark of the search is fair: each error is real, and is its case's only one."""

import importlib
from dataclasses import replace
from pathlib import Path

import pytest

from verify import check

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"


@pytest.mark.parametrize("name", ["tuned on", "held out"])
def test_each_witness_refutes_the_error_and_not_its_twin(name, monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    for case in importlib.import_module("planted.searches").cases(name):
        false = replace(case.false, given=[case.witness])
        verdicts = check(false).verdict, check(replace(false, constants={})).verdict
        assert verdicts == ("refuted", "holds"), false.id

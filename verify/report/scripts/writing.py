"""One script to a finding: written, and then run before it is offered."""

import importlib.util
import subprocess
import sys
import textwrap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from verify.arithmetic import Real
from verify.claims import Budget, Claim
from verify.claims.instances import encode
from verify.claims.parameters import accepts, parameters
from verify.claims.proving.default_instances import Proposals, is_default
from verify.claims.proving.scalar_proofs import scalar_of
from verify.claims.results import Case
from verify.claims.theorems import Theorem
from verify.logic.printing.unicode import readable
from verify.report.document import filled
from verify.report.findings import GRAVE, Entry, Finding
from verify.report.scripts.bundle import Bundle
from verify.report.scripts.formulas import formula_check, variable
from verify.report.scripts.sources import Unavailable
from verify.report.statements import is_ours
from verify.report.witnesses import decoded
from verify.search.search import generator_of, redrawn

_DIGITS = 400
"""The precision of a script's intervals: the highest at which a check judges by default."""
_SECONDS = 120
_USAGE = (
    "It needs Python 3.10 and mpmath. It checks the hypotheses, prints both sides, and exits with "
    "0 only if the claim certainly fails. To try another instance, edit counterexample()."
)
_ALONE = """
import sys
class Alone:
    def find_spec(name, path, target=None):
        if name.partition(".")[0] not in sys.stdlib_module_names | {"mpmath"}:
            raise ModuleNotFoundError(f"it imports {name}")
sys.meta_path.insert(0, Alone)
exec(compile(sys.stdin.buffer.read(), "script", "exec"), globals())
"""


@dataclass(frozen=True)
class Script:
    """A file's name and source, or else the ``reason`` that a finding has none."""

    name: str | None = None
    source: str = ""
    reason: str = ""


def scripts(findings: Iterable[Finding], budget: Budget | None = None) -> dict[str, Script]:
    """For each finding of severity ``gap`` or graver that needs one, under its anchor.

    ``budget`` is that of the checks, whose counterexamples are drawn again.
    """
    wanted = (x for x in findings if x.severity in GRAVE and not _is_arithmetic(x))
    return {x.anchor: _first(x, budget or Budget()) for x in wanted}


def _is_arithmetic(finding: Finding) -> bool:
    """Whether it is a line of a proof about a few numbers, which the report shows in full."""
    claim = finding.entries[0].claim
    statement = isinstance(claim, Theorem) and claim.lemma.stated(claim.constants)
    return bool(finding.severity == "gap" and claim.step_of and statement and scalar_of(statement))


def run_alone(source: str) -> subprocess.CompletedProcess[str]:
    """Run a script where only the standard library and mpmath can be imported."""
    command = [sys.executable, "-I", "-X", "utf8", "-c", _ALONE]
    return subprocess.run(
        command, input=source, capture_output=True, encoding="utf-8", timeout=_SECONDS, check=False
    )


def _first(finding: Finding, budget: Budget) -> Script:
    """The script for the witness that the report shows."""
    entry = finding.entries[0]
    if not (witness := entry.witness):
        return Script(reason="the flaw is one of reasoning, and has no counterexample")
    if not witness.certain:
        return Script(reason=f"the witness is not certified: its evidence is {witness.evidence}")
    try:
        source = script(entry, _found(entry.claim, witness.case, budget))
        done = run_alone(source)
    except Unavailable as why:
        return Script(reason=str(why))
    except subprocess.TimeoutExpired:
        return Script(reason=f"the one that was written ran past {_SECONDS} s")
    if done.returncode or not done.stdout.endswith("FAILS.\n"):
        last = ["", *(done.stderr or done.stdout).splitlines()][-1]
        if done.stderr.startswith("Traceback"):
            return Script(reason=f"its code does not run on a script's short arithmetic ({last})")
        return Script(reason=f"the one that was written did not confirm the witness ({last})")
    return Script(finding.anchor.removeprefix("finding-").replace("-", "_") + ".py", source)


def _found(claim: Claim, case: Case, budget: Budget) -> Mapping[str, Any]:
    """The very objects on which the claim was refuted. A result keeps only their text."""
    if instance := claim.erratum.witness if claim.erratum else redrawn(claim, case, budget):
        return instance
    given = generator_of(claim.given, budget)
    listed = [*claim.edges, *(given if isinstance(given, list | tuple) else ())]
    listed += Proposals(claim).countermodels() if is_default(given) else ()
    return next((x for x in listed if encode(x) == case.instance), decoded(case.instance))


def own_check(claim: Claim) -> Callable[..., Any] | None:
    """The function in which one of our papers works out an erratum again, from the printed text."""
    module = f"verify.papers.{claim.id.partition('.')[0]}.scripts"
    has_some = is_ours(claim) and importlib.util.find_spec(module)
    return importlib.import_module(module).SCRIPTS.get(claim.id) if has_some else None


def script(entry: Entry, instance: Mapping[str, Any]) -> str:
    """The source of a script that tries the entry's claim on an instance."""
    claim, bundle = entry.claim, Bundle()
    bundle.use("R", "refute", "iv", "sys")
    if own := own_check(claim):
        data = decoded(encode({name: instance[name] for name in parameters(own)}))
        values = {k: SimpleNamespace(**x) if type(x) is dict else x for k, x in data.items()}
        body = f"refute(*{bundle.call(bundle.function(own), values, True, 0)})"
    else:
        define = _from_formula if isinstance(claim, Theorem) else _from_body
        body = bundle.call("check", define(claim, {**instance, **claim.constants}, bundle), True, 0)
        body += '\nsys.exit("The claim does not fail on this instance.")'
    example = "def counterexample():\n" + textwrap.indent(body, "    ")
    first = ["# ---- The definitions, the claim, and the instance.", *bundle.definitions, example]
    second = ["# ---- Exact and interval arithmetic. None of it is the paper's.", *bundle.prelude]
    remarks = [f"A counterexample to: {claim.citation or claim.id}", claim.text]
    if not (own or isinstance(claim, Theorem)):
        # A copied body's defaults may need the arithmetic, and it cannot name its sides as it runs.
        first, second = second, first
        remarks += [entry.witness.sentence] if entry.witness else []
    return "\n\n".join([_header(remarks, bundle), *first, *second, "counterexample()\n"])


def _from_formula(claim: Any, symbols: Mapping[str, Any], bundle: Bundle) -> dict[str, Any]:
    """Define ``check`` from a theorem's formula, and give its arguments."""
    statement = claim.lemma.stated(claim.constants)
    bundle.definitions.append(formula_check(statement, bundle))
    if missing := [name for name in statement.variables if name not in symbols]:
        raise Unavailable(f"{missing[0]} in its formula comes from a solver")
    values = {variable(name): symbols[name] for name in statement.variables}
    return {k: Real(x) if type(x) is int else x for k, x in values.items()}


def _from_body(claim: Claim, symbols: Mapping[str, Any], bundle: Bundle) -> dict[str, Any]:
    """The same, from a Python body and its hypotheses."""
    used: dict[str, Any] = {}

    def called(function: Callable[..., Any]) -> str:
        names = [name for name in symbols if accepts([function], name)]
        used.update((name, symbols[name]) for name in names)
        return f"{bundle.function(function)}({', '.join(f'{x}={x}' for x in names)})"

    bundle.use("each", *["assume"] * bool(claim.hypotheses))
    lines = []
    for wording, hypothesis in claim.hypotheses.items():
        lines.append(f"conditions = {called(hypothesis)}")
        lines.append(f"assume({readable(wording)!r}, *(x for _, x in each(conditions)))")
    lines += [
        f"for label_, line_ in each({called(claim.conclusions)}):",
        "    if line_.truth is False:",
        '        refute(f"{label_}left side", line_, f"{label_}right side")',
    ]
    bundle.definitions.append("\n    ".join([f"def check({', '.join(used)}):", *lines]))
    return used


def _header(remarks: list[str], bundle: Bundle) -> str:
    comments = ["\n".join(filled(readable(text), "# ", "# ")) for text in (*remarks, _USAGE)]
    # The first two lines are ours, since a comment there could name the file's encoding.
    opening = "#!/usr/bin/env python3\n# coding: utf-8\n" + "\n#\n".join(comments)
    imports = sorted(bundle.imports, key=lambda line: (line.startswith("from"), line))
    setup = f'iv.dps = {_DIGITS}\nsys.stdout.reconfigure(errors="backslashreplace")'
    # The annotations name types that the script does not define.
    return "\n\n".join([opening, "from __future__ import annotations", "\n".join(imports), setup])

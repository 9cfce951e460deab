"""From files and packages to claims that know their paper and all that their proofs use."""

import contextlib
import copy
import difflib
import importlib
import importlib.util
import pkgutil
import sys
import traceback
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

from verify.arithmetic import InputError
from verify.claims.ids import beneath, by_id, order
from verify.claims.neighbours import enter, mistaken, root_of
from verify.claims.origin import MEMORY
from verify.claims.paper import Paper
from verify.claims.record import Claim


def run_file(file: str) -> ModuleType:
    """Run a file beside its own neighbours, and in its package if it has one, unless a neighbour
    has imported it."""
    path = Path(file).resolve()
    if not path.is_file() or path.suffix != ".py":
        raise InputError(f"{file}: no such Python file")
    for folder in path.parent, root_of(path):
        enter(str(folder))
    try:
        with contextlib.redirect_stdout(sys.stderr):
            module = _imported(path)
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        place = f", line {lines[-1]}" if lines else ""
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise InputError(f"{file}{place}: {cause}") from None
    if why := mistaken(path):
        raise InputError(f"{file}: {why}")
    return module


def _imported(path: Path) -> ModuleType:
    words = path.relative_to(root_of(path)).with_suffix("").parts
    if words[1:] and all(word.isidentifier() for word in words):
        package = importlib.import_module(".".join(words[:-1]))
        if path.parent in (Path(x).resolve() for x in getattr(package, "__path__", ())):
            return importlib.import_module(".".join(words).removesuffix(".__init__"))
    if getattr(sys.modules.get(path.stem), "__file__", None) == str(path):
        return sys.modules[path.stem]
    name = path.stem if path.stem not in sys.modules else f"{path.stem}_{len(sys.modules)}"
    spec: Any = importlib.util.spec_from_file_location(name, path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def package_modules(name: str) -> list[ModuleType]:
    """A package and every module in it."""
    package = importlib.import_module(name)
    found = pkgutil.walk_packages(package.__path__, f"{name}.")
    return [package, *(importlib.import_module(module.name) for module in found)]


def held(value: Any, kind: type = Claim) -> list[Any]:
    """The value, or its items if it is a list or a tuple, as far as they are of this kind.

    It asks only for types, so that a lazy proxy is not woken.
    """
    items = value if issubclass(type(value), list | tuple) else [value]
    return [item for item in items if issubclass(type(item), kind)]


def claims_in(module: ModuleType) -> list[Claim]:
    """The claims that a module holds at top level, alone or in a list or tuple, and those whose
    name something else has since taken."""
    found = (c for name, value in vars(module).items() for c in claims_under(name, value, module))
    return list(dict.fromkeys(found))


def claims_under(name: str, value: Any, module: ModuleType) -> list[Claim]:
    """Those of a module's claims that one of its globals stands for."""
    if name != MEMORY:
        return held(value)
    space = vars(module)
    origins = {claim.origin for other in space.values() for claim in held(other)}
    named = filter(None, value.values())
    return [claim for had, claim in named if had in space and claim.origin not in origins]


def collect(modules: Sequence[ModuleType]) -> dict[str, Claim]:
    """The claims of these modules, in order, each tied to its paper and to its proof's steps."""
    claims = by_id(claim for module in modules for claim in claims_in(module))
    papers = _papers(modules, claims)
    steps = defaultdict(list)
    for claim in claims.values():
        if claim.step_of and not claim.is_repair:
            steps[claim.step_of].append(claim.id)
    tied = {}
    for id, claim in claims.items():
        # A copy by `replace` would derive a step afresh, and ask its proof what it cites.
        tied[id] = copy.copy(claim)
        fields = vars(tied[id])
        fields.update(_uses=cache(partial(_uses, claim, claims, steps)), _stated=as_stated(claim))
        if not claim.paper and (paper := papers.get(id.partition(".")[0])):
            fields.update(effort=claim.effort * paper.effort, corpus=claim.corpus or paper.corpus)
            fields.update(paper=paper, citation=claim.citation or paper.cite(id))
    return tied


def as_stated(claim: Claim) -> Claim:
    """The claim itself, or the one of which :func:`collect` made it a copy."""
    return vars(claim).get("_stated", claim)


def papers_of(claims: Iterable[Claim]) -> dict[str, Paper]:
    """The papers that these claims belong to, by id."""
    return {claim.paper.id: claim.paper for claim in claims if claim.paper}


def strays(claims: Mapping[str, Claim]) -> list[str]:
    """A warning for each id that is named and is no claim's. It may only be in another file."""
    stated = [id.split(".") for id, claim in claims.items() if not claim.step_of]
    known = {*claims, *(".".join(id[:k]) for id in stated for k in range(1, len(id)))}
    named = {}
    for id, claim in claims.items():
        flaws = (flaw for flaw in (claim.erratum, *claim.lapses) if flaw and flaw.cause)
        for head in (head for flaw in flaws for head in flaw.cause.changes):  # type: ignore[union-attr]
            named[head] = f"the cause of a flaw in {id} changes"
        named |= dict.fromkeys(claim.paper.main if claim.paper else (), "a main theorem is")
        if claim.step_of and not claim.is_repair:
            named[claim.step_of] = f"{id} is a step of"
    return [
        f"Warning: {role} {head}, but no claim has that id"
        + "".join(f"; nearest: {x}" for x in difflib.get_close_matches(head, known, 1))
        for head, role in named.items()
        if head not in known
    ]


def _papers(modules: Sequence[ModuleType], claims: Mapping[str, Claim]) -> dict[str, Paper]:
    papers: dict[str, Paper] = {}
    for paper in (p for m in modules for value in vars(m).values() for p in held(value, Paper)):
        if papers.setdefault(paper.id, paper) != paper:
            raise InputError(f"two papers have the id {paper.id}")
    if papers and not any(paper.has(id) for paper in papers.values() for id in claims):
        raise InputError(f"no claim's id begins with its paper's, {' or '.join(papers)}")
    for module in modules:
        if unchecked := vars(module).get("UNCHECKED"):
            ids = {claim.id.partition(".")[0] for claim in claims_in(module)}
            for id in papers if len(papers) == 1 else ids & papers.keys():
                papers[id] = replace(papers[id], unchecked=(*papers[id].unchecked, *unchecked))
    return papers


def _uses(claim: Claim, claims: Mapping[str, Claim], steps: Mapping[str, list[str]]) -> list[str]:
    used: set[str] = set()
    heads = list(claim.uses)
    if claim.is_statement and not claim.proof and (repair := claims.get(f"{claim.id}.repaired")):
        # Where only the repair has a proof, the printed statement rests on the printed lemmas.
        cited = (id.removesuffix(".repaired") for id in _uses(repair, claims, steps))
        heads += [id for id in cited if id != claim.id and id in claims and claims[id].is_statement]
    for head in heads:
        parts = () if head in claims else claims.values()
        used.update([c.id for c in parts if c.is_statement and beneath(c.id, head)] or [head])
    if not claim.step_of:
        words = claim.id.removesuffix(".repaired").split(".")
        used.update(id for k in range(len(words)) for id in steps.get(".".join(words[: k + 1]), ()))
    return sorted(used, key=order)

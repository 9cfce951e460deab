"""The papers that ship with the package. Each is a package here that names its ``Paper``."""

import pkgutil
from functools import cache
from pathlib import Path
from types import ModuleType

from verify.claims import Claim, Paper
from verify.claims.loading import collect, package_modules

PAPERS = tuple(module.name for module in pkgutil.iter_modules(__path__) if module.ispkg)
"""Their ids."""

_LETTERED = """9c 14c 16d 17b 18d 19b 20d 21d 22b 29d 30e 31b 35b 38c 47c 52b 55b 56b 57b 58b 59b
    62c 73c 74b 75b 76c 78c 79b 80b 97b 98d 105b 120b 134c 144c 164b 219b"""
_UNTIL_NAMED = {
    "pg": Paper(
        "pg",
        "Li, Wei, Chi, Gu and Chen (arXiv 2102.11270 v1)",
        title="Softmax PG",
        equations="1-223 " + " ".join(f"{x[:-1]}a-{x[-1]}" for x in _LETTERED.split()),
        effort=0.02,
        corpus=Path(__file__).parent / "pg" / "corpus.json",
    ),
    "reps": Paper(
        "reps",
        "Pacchiano, Lee, Bartlett and Nachum (NeurIPS 2021, appendix)",
        title="REPS",
        main=("reps.theorem4", "reps.theorem5"),
        equations="7-51",
        names={"kl_range": "KL range", "matrix_e": "matrix E"},
        effort=0.02,
        corpus=Path(__file__).parent / "reps" / "corpus.json",
    ),
}


@cache
def catalogue() -> tuple[Claim, ...]:
    """Every claim, in order, with its citation and with the steps of its proof among its uses."""
    return tuple(claim for paper in PAPERS for claim in claims_of_paper(paper).values())


@cache
def claims_of_paper(paper: str) -> dict[str, Claim]:
    """The claims of one paper, by id. The other papers are not imported."""
    return collect(modules(paper))


def modules(paper: str) -> list[ModuleType]:
    """Every module of a paper."""
    found = package_modules(f"{__name__}.{paper}")
    vars(found[0]).setdefault("PAPER", _UNTIL_NAMED[paper])
    return found


def name(id: str) -> str:
    """What its paper calls a claim, or a statement whose parts are claims."""
    head = id.partition(".")[0]
    return _UNTIL_NAMED.get(head, Paper(head)).name(id)

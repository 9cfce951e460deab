"""As much of a claim as the overview reads, as plain data.

Under xdist the process that prints has collected nothing, and must not run a user's test modules.
"""

from dataclasses import asdict, replace
from typing import Any

from verify.claims import Cause, Claim, Erratum, Lapse, Paper


def sketch(claim: Claim) -> dict[str, Any]:
    paper = claim.paper and {
        name: getattr(claim.paper, name) for name in ("id", "citation", "title", "main")
    } | {"names": dict(claim.paper.names)}
    return {
        **{name: getattr(claim, name) for name in ("id", "title", "step_of", "uses")},
        "paper": paper,
        "proof": bool(claim.proof),
        "erratum": claim.erratum and asdict(replace(claim.erratum, witness={})),
        "lapses": [asdict(lapse) for lapse in claim.lapses],
    }


def sketched(data: dict[str, Any]) -> Claim:
    """A claim that can be reported on, and cannot be checked."""

    def flaw(kind: Any, fields: dict[str, Any]) -> Any:
        return kind(**fields | {"cause": fields["cause"] and Cause(**fields["cause"])})

    rebuilt = {
        "paper": data["paper"] and Paper(**data["paper"]),
        "proof": _elsewhere if data["proof"] else None,
        "erratum": data["erratum"] and flaw(Erratum, data["erratum"]),
        "lapses": [flaw(Lapse, lapse) for lapse in data["lapses"]],
    }
    return Claim(statement="", conclusions=_elsewhere, given=(), **data | rebuilt)


def _elsewhere(*_: Any) -> Any:
    raise TypeError("only the worker that collected this claim can check it")

"""What a referee notes about a statement or its proof: errata, lapses, and what each costs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, get_args

from verify.arithmetic import InputError

Severity: TypeAlias = Literal["theorem", "statement", "gap", "slip", "reading"]
"""What a flaw costs, gravest first: a main theorem must change; a lemma, corollary or algorithm
must; only a proof must; the intent is plain; the fault may lie in our copy or our reconstruction.
"""

SEVERITIES: tuple[Severity, ...] = get_args(Severity)


@dataclass(frozen=True)
class Cause:
    """One flaw of a paper. The errata and lapses that share it are reported as one finding."""

    title: str
    severity: Severity
    downstream: str = ""
    """What it changes in the statements that rest on it."""
    repair: str = ""
    changes: tuple[str, ...] = ()
    """The ids of the other statements whose hypotheses or conclusions change with the repair."""

    def __post_init__(self) -> None:
        _require_known(self.severity)
        self.__dict__["changes"] = names(self.changes)


@dataclass(frozen=True)
class Erratum:
    """Why a claim is false as printed, and an instance that shows it on every run.

    ``consequence`` says whether what rests on the claim survives.
    """

    witness: Mapping[str, Any]
    explanation: str
    consequence: str = ""
    severity: Severity | None = None
    """For an erratum that stands alone. One that has a ``cause`` takes the cause's."""
    cause: Cause | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.witness, Mapping):
            raise InputError("an erratum begins with its witness, a dict from symbols to values")
        _require_one_severity(self)


@dataclass(frozen=True)
class Lapse:
    """A flaw of logic in a printed proof that no counterexample shows. Unmended, it is a gap."""

    flaw: str
    mending: str | None = None
    severity: Severity | None = None
    cause: Cause | None = None

    def __post_init__(self) -> None:
        _require_one_severity(self)


def names(given: Any) -> tuple[str, ...]:
    """Names as a tuple. ``("lemma1")``, with its comma forgotten, is one name and not six."""
    return (given,) if isinstance(given, str) else tuple(given)


def _require_known(severity: Any) -> None:
    if severity not in SEVERITIES:
        raise InputError(f"{severity!r} is not a severity: choose from {', '.join(SEVERITIES)}")


def _require_one_severity(flaw: Erratum | Lapse) -> None:
    if flaw.severity is not None:
        _require_known(flaw.severity)
    if flaw.cause is not None and not isinstance(flaw.cause, Cause):
        raise InputError(f"a cause is a Cause(title, severity), not {flaw.cause!r}")
    if flaw.cause and flaw.severity not in (None, flaw.cause.severity):
        raise InputError(
            f"a flaw takes the severity of its cause, {flaw.cause.severity!r} for "
            f"{flaw.cause.title!r}; drop severity={flaw.severity!r}"
        )

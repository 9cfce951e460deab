"""Keys, arrays and columns that no reader knows.

To pass over one that may change the problem would certify the wrong numbers, so that is refused.
Any other is left out, with a note.
"""

import difflib
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from verify.arithmetic import InputError
from verify.mdp.model import MDP
from verify.mdp.validation import TOLERANCE, Note, number

_LOOKS = {
    "mu": r"[dpsx]0|(?=mu|μ|rho|ρ|init|start)"
    r"(mu|μ|rho|ρ)?0?(init(ial)?|start(ing)?)?(mu|states?)?(dist(ribution)?|prob\w*)?",
    "q": r"q0|q?ref(erence)?(q|dist(ribution)?)?",
    "gamma": r"γ|beta|β|discount\w*",
    "end": r"(is)?(dones?|termin(als?|ated|ations?)|absorbing|final|goals?|end)"
    r"(states?|flags?|mask)?",
    "a horizon": r"h|\w*horizon|max(episode)?(steps|length)|timelimit|episodelength",
    "another objective": r"costs?|objective|sense|minimi[sz]e|criterion",
    "further rewards": r"r|\w*rewards?(scale)?",
    "a limit on the actions": r"(actions?)?mask|(valid|available|legal|feasible|allowed)(actions)?",
    "an order of the axes": r"layout|axes",
}
"""The names that people give to each thing that would change an MDP's values."""
_ROLES = {"mu": "an initial distribution", "q": "a reference distribution", "gamma": "a discount"}


def plain(name: str) -> str:
    """A name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name).casefold()


def meaning(name: str) -> str:
    """What a name looks like, as a key of ``_LOOKS``, or else ""."""
    found = [what for what, pattern in _LOOKS.items() if re.fullmatch(pattern, plain(name))]
    return [*found, *difflib.get_close_matches(plain(name), ["gamma"], cutoff=0.8), ""][0]


def is_set(flag: Any) -> bool:
    """Whether a cell or an entry says yes."""
    return plain(str(flag)).strip("0") not in ("", "false", "f", "no", "n")


def require_ended(M: MDP, name: str, states: Iterable[int]) -> None:
    """It changes no value to end an episode in a state that stays in place and pays nothing."""
    for s in states:
        if any(M.r[s]) or any(row != ((s, 1),) for row in M.successors[s]):
            raise InputError(
                f"{name!r} seems to end an episode in state {M.states[s]!r}, but the transitions "
                "go on; lead them to a state that stays in place and pays nothing, or remove it"
            )


def examine(M: MDP, strays: Mapping[str, Any], given: Mapping[str, Any], note: Note) -> None:
    """``given`` has what was read as mu and as q, and the discount that overrides the file's."""
    for name, value in strays.items():
        what = meaning(name) or _by_shape(M, value)
        if what == "end":
            require_ended(M, name, _marked(M, value))
        elif what in _ROLES:
            if given[what] is None and (what != "gamma" or _numbers([value]) != [M.gamma]):
                raise InputError(
                    f"{name!r} is unknown, but looks like {_ROLES[what]}; if it is, call it "
                    f"{what!r}, and if not, remove it"
                )
        elif what:
            raise unsupported(name, what)
    if data := [name for name, value in strays.items() if not isinstance(value, str)]:
        note(f"left out as unknown: {', '.join(map(repr, data))}")


def unsupported(name: str, what: str) -> InputError:
    return InputError(
        f"{name!r} looks like {_ROLES.get(what, what)}, which this format cannot give; "
        "remove it if the transitions and rewards say all that you mean"
    )


def _marked(M: MDP, value: Any) -> Iterable[int]:
    """The states that a mask or a list of numbers may name. What is neither may name any."""
    entries = value if isinstance(value, list) else [value]
    numbers = _numbers(x if type(x) is not bool else int(x) for x in entries)
    if len(numbers) == M.S and set(numbers) <= {0, 1}:
        return [s for s, x in enumerate(numbers) if x]
    if len(numbers) == len(entries) and set(numbers) <= set(range(M.S)) and value is not True:
        return [] if value is False else map(int, numbers)
    return range(M.S)


def _by_shape(M: MDP, value: Any) -> str:
    """A distribution over the states may be meant for mu, and one over the pairs for q."""
    if not isinstance(value, list) or len(value) != M.S:
        return ""
    is_table = all(type(row) is list for row in value)
    masses = _numbers([x for row in value for x in row] if is_table else value)
    if len(masses) < 2 or min(masses) < 0 or abs(sum(masses, Fraction(-1))) > TOLERANCE:
        return ""
    return "q" if is_table else "mu"


def _numbers(entries: Iterable[Any]) -> list[Fraction]:
    """The entries as numbers, or none if any is not one."""
    try:
        return [number(x, "") for x in entries]
    except InputError:
        return []

"""The tightest instances that searches have found, kept in a file as the draws that give them.

Draws are replayed through the claim's own generator, and judged afresh. So an entry is never
trusted, and it outlives any change to the claim that keeps its id and its generator.
"""

import base64
import json
import zlib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from verify.arithmetic import InputError
from verify.claims.locking import updating
from verify.claims.results import Result
from verify.search.tape import Draw, Script, Tape

FORMAT = 1
_KEPT = 8
"""The most entries for one claim."""
_LONGEST = 10**6


def packed(tape: Tape) -> str:
    """The places of a tape, as one word."""
    text = json.dumps([[*draw.name, _short(draw)] for draw in tape.values()], separators=(",", ":"))
    return base64.b85encode(zlib.compress(text.encode(), 9)).decode()


def _short(draw: Draw) -> float:
    """The shortest decimal that gives the draw's value."""
    places = (round(draw.place, digits) for digits in (1, 2, 3, 5, 7))
    return next((x for x in places if draw.axis.value(x) == draw.value), draw.place)


def unpacked(word: str) -> Script:
    text = zlib.decompressobj().decompress(base64.b85decode(word), _LONGEST)
    script = [(tuple(name), float(place)) for *name, place in json.loads(text)]
    if not all(0 <= place <= 1 for _, place in set(script)):
        raise ValueError("a place lies outside [0, 1]")
    return script


def entries(path: Path | str | None, id: str) -> list[Script]:
    """What the corpus keeps for a claim. A file that does not exist keeps nothing."""
    if path is None:
        return []
    try:
        return [unpacked(word) for word in read(Path(path)).get(id, [])]
    except (ValueError, TypeError, zlib.error) as error:
        if isinstance(error, InputError):
            raise
        raise _damaged(path, f"an entry of {id} cannot be read") from None


def require_sound(path: Path | str) -> None:
    """Refuse a damaged corpus, or one that has no folder, before any search begins."""
    if not Path(path).parent.is_dir():
        raise InputError(f"cannot keep the corpus {path}: there is no such folder")
    for id in read(Path(path)):
        entries(path, id)


def read(path: Path) -> dict[str, list[str]]:
    try:
        return _parsed(path, path.read_bytes())
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise InputError(f"cannot read the corpus {path}: {error.strerror}") from None


@lru_cache(8)
def _parsed(path: Path, content: bytes) -> dict[str, list[str]]:
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        raise _damaged(path, "it is not JSON") from None
    kept = document.get("corpus") if isinstance(document, dict) else None
    if not isinstance(kept, dict) or not all(isinstance(words, list) for words in kept.values()):
        raise _damaged(path, "it is some other JSON file")
    if document.get("format") != FORMAT:
        raise _damaged(path, f"its format is not {FORMAT}")
    return kept


def _damaged(path: Path | str, why: str) -> InputError:
    return InputError(f"{path} is no sound corpus: {why}; restore it, or delete it to start afresh")


def keep(path: Path | str, results: Iterable[Result]) -> None:
    """Record each result's counterexample and tightest instances. Other claims' entries stay."""
    path = Path(path)
    try:
        with updating(path) as write:
            kept = dict(read(path))
            for result in results:
                if words := _worth_keeping(result, kept.get(result.id, [])):
                    kept[result.id] = words
            write(json.dumps({"format": FORMAT, "corpus": dict(sorted(kept.items()))}, indent=1))
    except OSError as error:
        raise InputError(f"cannot write the corpus {path}: {error.strerror}") from None


def _worth_keeping(result: Result, old: list[str]) -> list[str]:
    """A search that passed has replayed the old entries, so its own are at least as tight."""
    slacks = [slack for slack in result.slacks.values() if slack.kind != "identity"]
    words = [result.foil_draws, *(s.strict_draws or s.case.draws for s in slacks)]
    if result.witness:
        words = [result.witness.draws, *old]
    return list(dict.fromkeys(filter(None, words)))[:_KEPT]

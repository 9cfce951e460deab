"""Propositions in English, with TeX between dollar signs: within a sentence, or set out.

The scope of "for all", "for some" and "if" ends with its sentence, its bracket or its item of a
list.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile
from typing import Any, TypeAlias

from verify.arithmetic.formula import Node, Proposition, Relation
from verify.logic.kernel.terms import free_in, parts
from verify.logic.printing.lettering import ATOM, NAMED, OPEN, SUM, unmarked, width
from verify.logic.printing.parsing import BULLET
from verify.logic.printing.tex import NARROW, chains, display, inline, introduced, marked, tex

Labelled: TypeAlias = tuple[str, Node]

NUMBER = re.compile(r"\(([A-Z]?\.?\d[\w.]*′?)\)(?:(?<=[a-z]\))–\([\w.]*([a-z])\))?")
"""An equation's number, or a range such as (38a)–(38c). Any other label is a name."""
_NOUN = re.compile(r"(.*) \\text\{ (?:is )?an? ([^{}]*)\}")


@dataclass(frozen=True)
class Governing:
    """The TeX of a definition that governs a proposition, as "with probability …" does.

    ``opening`` takes its arguments. It gives the words after the ``phrase`` and the proposition, or
    None if there is none.
    """

    tex: Callable[..., str]
    phrase: str
    opening: Callable[..., tuple[str, Node] | None]

    def __call__(self, *args: Any) -> str:
        return self.tex(*args)


def listed(items: Sequence[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def capitalised(text: str) -> str:
    """With a capital letter, if it begins with a word, marked or not."""
    first = rf"^({OPEN}[a-z0-9-]+{NAMED})?([a-z](?=[a-z]|(?<=a) [a-z]{{4}}))"
    return re.sub(first, lambda x: (x[1] or "") + x[2].upper(), text)


def conjuncts(x: Node) -> list[Any]:
    return [y for part in x.args for y in conjuncts(part)] if x.op == "and" else [x]


def has_scopes(x: Any) -> bool:
    each, scopes = conjuncts(x) if isinstance(x, Node) else (), ("forall", "exists", "implies")
    return any(y.op in scopes or (y.op == "defined" and opening(y)[0]) for y in each)


def words(x: Node, least: int = SUM) -> str:
    """A proposition as a clause. With ``least``, it is one among others."""
    if len(each := conjuncts(x)) > 1:
        return listed(_clauses(each, ATOM))
    lead, rest = opening(x)
    if lead:
        return f"{lead} {words(rest)}" if least == SUM else f"({lead} {words(rest)})"
    return f"${_asserting(each[0] if each else x, least)}$"


def _asserting(x: Node, least: int = SUM) -> str:
    """In TeX, with a verb if it is a name such as "s a key state"."""
    text = tex(x, least)
    return re.sub(r"\\text\{ (?=an? )", r"\\text{ is ", text) if x.op == "defined" else text


def _chained(each: Iterable[Any]) -> Iterator[list[str] | Node]:
    """The same propositions, with neighbouring relations joined in chains."""
    for plain, group in groupby(each, key=lambda x: isinstance(x, Relation)):
        yield from (chains if plain else iter)(group)


def _clauses(each: Iterable[Any], least: int = SUM) -> list[str]:
    return [f"${inline(x)}$" if isinstance(x, list) else words(x, least) for x in _chained(each)]


def opening(x: Node) -> tuple[str, Node]:
    """The words of its first quantifier or condition, if it has one, and what they govern."""
    match x.form:
        case "and", only:
            return opening(only)
        case "forall", *_:
            variables, conditions, x = _universal(x)
            word = "every" if any(map(_noun, conditions)) else "all"
            return f"for {word} {_ranges(variables, conditions)},", x
        case "implies", condition, consequence:
            least = ATOM if has_scopes(condition) else SUM
            return f"if {words(condition, least)}, then", consequence
        case "exists", *_:
            variables, conditions, x = _existential(x)
            return f"for some {_ranges(variables, conditions)},", x
        case "defined", head, *args if isinstance(head.tex, Governing):
            if found := head.tex.opening(*args):
                return f"{marked(head, head.tex.phrase)} {found[0]},", found[1]
    return "", x


def _universal(x: Node) -> tuple[list[Node], list[Any], Node]:
    """The leading variables, the conditions on them that go without an "if", and the rest."""
    variables, conditions = list[Node](), list[Any]()
    while x.op == "forall" and x.args[0] not in {*variables, *free_in(conditions)}:
        variables.append(x.args[0])
        x = x.args[1]
        if x.op == "implies":
            each = conjuncts(x.args[0])
            ranges = list(takewhile(lambda c: _is_range(c, variables), each))
            conditions += ranges
            rest = Proposition("implies", Proposition("and", *each[len(ranges) :]), x.args[1])
            x = rest if each[len(ranges) :] else x.args[1]
    return variables, conditions, x


def _existential(x: Node) -> tuple[list[Node], list[Any], Node]:
    """The same, where the conditions are those that come before another quantifier."""
    variables = list[Node]()
    while x.op == "exists" and x.args[0] not in set(variables):
        variables.append(x.args[0])
        x = x.args[1]
    each = conjuncts(x)
    ranges = list(takewhile(lambda c: _is_range(c, variables), each[:-1] * has_scopes(x)))
    return variables, ranges, Proposition("and", *each[len(ranges) :])


def _ranges(variables: list[Node], conditions: list[Any]) -> str:
    ranged = {tex(v) for v in variables if v in free_in(conditions)}
    if set(_subjects(conditions)) != ranged or any(introduced(v) != tex(v) for v in variables):
        letters = listed([f"${introduced(v)}$" for v in variables])
        return f"{letters} with {listed(_clauses(conditions))}" if conditions else letters
    named = [f"${tex(v)}$" for v in variables if tex(v) not in ranged]
    for noun, group in groupby(conditions, key=_noun):
        named += [noun] if noun else _clauses(group)
    return listed(named)


def _noun(x: Node) -> str:
    """The words "key state s", for a condition whose name is "s a key state"."""
    found = x.op == "defined" and _NOUN.fullmatch(unmarked(tex(x)))
    return f"{marked(x.args[0], found[2])} ${found[1]}$" if found else ""


def _subjects(conditions: Sequence[Any]) -> Iterator[str]:
    """What a reader takes to be quantified: t in t ≥ s and in s ≤ t ≤ u, and a in a ∈ A(s)."""
    for x in _chained(conditions):
        if isinstance(x, list):
            yield from x[2:-2:2] or [x[2] if x[0].isdigit() else x[0]]
        else:
            letters = [unmarked(tex(y)) for y in parts(x)]
            yield min(letters, key=(unmarked(tex(x)) + " ".join(letters)).find)


def _is_range(x: Node, variables: Sequence[Node]) -> bool:
    sides = x.args if isinstance(x, Relation) else x.args[1:] if x.op == "defined" else ()
    return any(side is v for side in sides for v in variables)


def set_out(lead: str, items: Sequence[Labelled], depth: int = 1) -> str:
    """Propositions that all hold, after the words ``lead``, with what they assert displayed.

    A quantifier or a condition that neighbours share is said once. Where they do not all share it,
    they make a list, whose items are this deep.
    """
    groups = list(map(_governed, runs(items)))
    if len(groups) > 1:
        texts = (capitalised(set_out(*group, depth + 1)) for group in groups)
        return lead.rstrip(",:") + ":" * bool(lead) + bulleted(list(texts), depth)
    more, rest = groups[0]
    if more:
        return set_out(f"{lead} {more}".strip(), rest, depth)
    if depth > 1 and not any(label or needs_display(x) for label, x in rest):
        lead += " we have" * lead.endswith("$,")
        return f"{lead} {words(Proposition('and', *(x for _, x in rest)))}.".strip()
    return " ".join([lead, *packed(row for item in rest for row in asserted(*item))]).strip()


def is_bulky(text: str) -> bool:
    """Whether a formula is too wide or too tall for a line of prose."""
    stacked = len(re.findall(r"\\(frac|sum)", text))
    return width(text) > NARROW or r"\begin" in text or len(unmarked(text)) * stacked > 70


def needs_display(x: Node) -> bool:
    return any(map(is_bulky, words(x).split("$")[1::2]))


def bulleted(items: Sequence[str], depth: int = 1) -> str:
    return "".join(f"\n\n{BULLET * depth} {item}" for item in items)


def _apart(item: Labelled) -> Iterator[Labelled]:
    """A conjunction with no label, as its parts that have scopes and the runs between them."""
    label, x = item
    if label or not has_scopes(x):
        yield item
        return
    for scoped, group in groupby(conjuncts(x), key=has_scopes):
        yield from (("", y) for y in (group if scoped else [Proposition("and", *group)]))


def runs(items: Sequence[Labelled]) -> Iterator[list[Labelled]]:
    """Neighbours that open alike, or that are all mere displays, taken together."""

    def key(numbered: tuple[int, Labelled]) -> object:
        k, (label, x) = numbered
        if not (lead := opening(x)[0]):
            return k if _is_name(label, x) else ""
        # Only these distribute over "and".
        return lead if lead.startswith(("for all ", "for every ", "if ")) else k

    apart = [part for item in items for part in _apart(item)]
    return ([item for _, item in run] for _, run in groupby(enumerate(apart), key))


def _governed(run: list[Labelled]) -> tuple[str, list[Labelled]]:
    """The words that govern a run, and what is left of it."""
    (label, x), *others = run
    if not others and _is_name(label, x):
        return label + ":" * (not label.endswith(")")), [("", x)]
    return opening(x)[0], [(label, opening(y)[1]) for label, y in run]


def _innermost(x: Node) -> Node:
    lead, rest = opening(x)
    return _innermost(rest) if lead else x


def _is_name(label: str, x: Node) -> bool:
    """Whether a label must stand before its proposition, since no one display can carry it."""
    return bool(label) and (has_scopes(_innermost(x)) or not NUMBER.fullmatch(label))


def asserted(label: str, x: Node) -> list[str]:
    """The displays of what a proposition finally asserts, with its label if that is a number."""
    each = conjuncts(x := _innermost(x)) or [x]
    least = ATOM if each[1:] else SUM
    rows = [display(y if isinstance(y, list) else [_asserting(y, least)]) for y in _chained(each)]
    return tagged(label, rows) if NUMBER.fullmatch(label) else rows


def tagged(label: str, rows: list[str]) -> list[str]:
    """Displays that share a number. A range of numbers goes to the last ones, one to each."""
    number = NUMBER.fullmatch(label)
    letters = range(ord(number[1][-1]), ord(number[2]) + 1) if number and number[2] else ()
    if number and 0 < len(letters) <= len(rows):
        last = zip(rows[-len(letters) :], (number[1][:-1] + chr(k) for k in letters))
        return [*rows[: -len(letters)], *(rf"{row[:-2]} \tag{{{n}}}$$" for row, n in last)]
    body = r" \\ ".join(row[2:-2] for row in packed(rows))
    body = rf"\begin{{gathered}} {body} \end{{gathered}}" if packed(rows)[1:] else body
    return [rf"$${body} \tag{{{label[1:-1]}}}$$"]


def packed(displays: Iterable[str]) -> list[str]:
    """The same displays, of which short neighbours without numbers share a line."""
    lines: list[str] = []
    for each in displays:
        shared = rf"{lines[-1][:-2]},\qquad {each[2:]}" if lines else ""
        fits = 0 < width(shared) <= NARROW + 8 and not re.search(r"\\tag|\\begin", shared)
        lines[-1:] = [shared] if fits else [*lines[-1:], each]
    return lines

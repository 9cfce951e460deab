"""A statement as a paper would print it: English, with TeX between dollar signs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import groupby
from typing import Any

from verify.arithmetic.formula import Node, Proposition
from verify.logic.kernel.terms import (
    BINDERS,
    Definition,
    free,
    free_in,
    proposition,
    sort,
    substitute,
    variable,
)
from verify.logic.printing.clashes import clash, nodes, notation_for
from verify.logic.printing.clauses import (
    NUMBER,
    Labelled,
    bulleted,
    capitalised,
    has_scopes,
    runs,
    set_out,
)
from verify.logic.printing.clauses import listed as listed
from verify.logic.printing.clauses import words as words
from verify.logic.printing.lettering import ATOM, SUM, unmarked, width
from verify.logic.printing.tex import applied, display, in_use, introduced, marked, tex, using
from verify.logic.statements import Assumption, Lemma, Statement


def notation_of(
    formulas: Sequence[Any], known: frozenset[Any] | None = None, **changes: Any
) -> AbstractContextManager[None]:
    """Print in the notation that these formulas need, with whatever marks are asked for."""
    found = notation_for(formulas, known or frozenset())
    return using(replace(found, mark=in_use().mark, **changes))


def known_in(lemma: Lemma) -> frozenset[Definition] | None:
    """The notation of a lemma's setting, if it has one."""
    setting = lemma.setting
    return frozenset(setting.inherited("notation")) if setting and setting.model.bind else None


def wording(statement: Statement, known: frozenset[Definition] | None = None) -> str:
    """The definitions that are not ``known``, the hypotheses, and the labelled conclusions.

    It says which letters are integers, unless a notation is ``known`` in which they are indices.
    """
    with notation_of(_written(statement), known=known):
        sentences = ["Here $e$ is not Euler's number."] * in_use().has_letter_e
        if whole := _integers(_written(statement), known):
            kind = "are integers" if whole[1:] else "is an integer"
            sentences.append(f"Throughout, {listed(whole)} {kind}.")
        sentences += _naming(_defined(_written(statement), known or frozenset()))
        assumed = _assuming(statement.assumptions)
        conclusions = set_out("Then" * bool(assumed), _in_order(statement.conclusions))
        if conclusions.startswith(("$$", "\n")):
            conclusions = "We have" + (":" if conclusions[0] == "\n" else " ") + conclusions
        return " ".join([*sentences, assumed + capitalised(conclusions)])


def _in_order(conclusions: Mapping[str, Node]) -> list[Labelled]:
    """Those that have numbers come in the order of the numbers. A lone one needs no name."""

    def place(label: str) -> list[Any]:
        return [int(x) if k % 2 else x for k, x in enumerate(re.split(r"(\d+)", label[1:-1]))]

    numbers = iter(sorted(filter(NUMBER.fullmatch, conclusions), key=place))
    labels = [next(numbers) if NUMBER.fullmatch(label) else label for label in conclusions]
    return [(x if labels[1:] or x.startswith("(") else "", conclusions[x]) for x in labels]


def _is_bulky(text: str) -> bool:
    """Whether a formula is too wide or too tall for a line of prose."""
    text = unmarked(text)
    stacked = len(re.findall(r"\\(frac|sum)", text))
    return width(text) > 44 or r"\begin" in text or len(text) * stacked > 70


def _assuming(assumptions: Sequence[Assumption]) -> str:
    """A sentence, or a list if several hypotheses are long. Either ends ready for the next."""
    given = [item for each in assumptions for item in _hypotheses(each)]
    if not given:
        return ""
    items: list[list[str]] = []
    for is_short, group in groupby(given, key=lambda item: isinstance(item, str)):
        run: list[Any] = list(group)
        items += [run] if is_short else [[_long(shared)] for shared in runs(run)]
    short = [x for x in given if isinstance(x, str)]
    verb = "Suppose" if unmarked(items[0][0]).startswith("Assum") else "Assume"
    sentence = listed([text for item in items for text in item])
    if (not items[1:] or items[:-1] == [short]) and "\n" not in sentence:
        return _stopped(f"{verb} {sentence}") + " "
    return f"{verb}:{bulleted([_stopped(capitalised(listed(item))) for item in items])}\n\n"


def _stopped(text: str) -> str:
    return text if text.endswith("$$") else f"{text}."


def _hypotheses(assumption: Assumption) -> Iterator[str | Labelled]:
    """The text of each that is short enough to share a line. Any other is left as a formula."""
    if not assumption.written_out:
        yield marked(assumption, assumption.label)
        return
    for name, x in assumption.parts.items():
        number = NUMBER.match(name)
        label = assumption.label or (number[0] if number else "")
        if label or has_scopes(x) or _needs_display(x):
            yield f"({label})" if label and not label.startswith("(") else label, x
        else:
            yield words(x, ATOM if x.op in ("or", "iff") else SUM)


def _needs_display(x: Node) -> bool:
    return any(map(_is_bulky, words(x).split("$")[1::2]))


def _long(shared: Sequence[Labelled]) -> str:
    """One hypothesis, or several under one quantifier or condition."""
    (label, x), *others = shared
    if others or NUMBER.fullmatch(label) or _needs_display(x):
        return set_out("", shared, 2)
    return f"{label} {words(x)}".strip()


def _naming(definitions: Sequence[Definition]) -> Iterator[str]:
    """Sentences that introduce these names, in their order."""
    for is_word, group in groupby(definitions, key=lambda x: isinstance(x.body, Proposition)):
        if is_word:
            yield from (f"{_means(x)} {words(proposition(x.body))}." for x in group)
            continue
        equations = [equation for each in group for equation in _equations(each)]
        if any(_is_bulky(" ".join(x)) for x in equations):
            yield f"Write {' '.join(map(display, equations))}"
        else:
            yield f"Write {listed(['$' + ' '.join(x) + '$' for x in equations])}."


def _means(definition: Definition) -> str:
    return f"“${applied(definition, definition.parameters)}$” means that"


def defining(definition: Definition) -> str:
    """A definition by itself, displayed. The names in its body are not written out."""
    with notation_of([definition.body], in_full=frozenset()):
        if isinstance(definition.body, Proposition):
            return set_out(_means(definition), [("", definition.body)])
        return " ".join(map(display, _equations(definition)))


def spelt_out(assumption: Assumption) -> list[str]:
    """Its parts. Each comes after its name, unless that is only a formula or repeats the label."""

    def part(name: str, x: Node) -> str:
        is_formula = re.search("[<≤=≥>]", name) and not re.search("[a-z]{3}", name)
        is_new = not is_formula and not name.startswith(assumption.label)
        return f"{name}: " * is_new + words(x)

    with notation_of(list(assumption.parts.values()), in_full=frozenset()):
        return [part(*item) for item in assumption.parts.items()]


def _written(statement: Statement) -> list[Any]:
    written = [x for each in statement.assumptions if each.written_out for x in each.parts.values()]
    return [*written, *statement.conclusions.values()]


def _indices(formulas: list[Any]) -> frozenset[Any]:
    """The variables that stand where only an integer may."""
    found = []
    for x in nodes(formulas):
        if x.op in ("apply", "defined"):
            head, *args = x.args
            takes = head.takes if x.op == "apply" else map(sort, head.parameters)
            found += [a for a, wanted in zip(args, takes) if wanted == "integer"]
        found += x.args[1:] if x.op == "entry" else x.args[2:] if x.op in BINDERS else []
        found += x.args[:1] * (x.op == "first")
    return free_in(found)


def _integers(formulas: list[Any], known: frozenset[Definition] | None) -> list[str]:
    """The integer unknowns. The index of a sum is plainly one."""
    found: dict[str, None] = {}
    unknown = free_in(formulas)
    plain = frozenset() if known is None else _indices(formulas)
    names = _defined(formulas, frozenset()) if known is None else []
    for x in nodes([*formulas, *(each.body for each in names)]):
        letter = x.args[0] if x.op in ("forall", "exists", "first") else x
        if (letter is not x or x in unknown) and sort(letter) == "integer" and letter not in plain:
            if x in unknown or x.op == "first" or introduced(letter) == tex(letter):
                found[f"${tex(letter)}$"] = None
        elif x.op == "apply" and sort(x) == "integer" and (known is None or x.args[0] in unknown):
            dots = [variable("dot", r"\cdot", each) for each in x.args[0].takes]
            found[f"${applied(x.args[0], dots)}$"] = None
    return list(found)


def lookalike(statement: Statement, known: frozenset[Definition] | None = None) -> str:
    """The TeX of two different things that the statement prints alike, if there are any."""
    written, known = _written(statement), known or frozenset()
    with using(notation_for(written, known)):
        # A definition is read as an equation that holds for all values of its parameters.
        for each in _defined(written, known):
            equation = Proposition("and", each(*each.parameters), each.body)
            for parameter in each.parameters:
                equation = Proposition("forall", parameter, equation)
            written.append(equation)
        return clash(written)


def _defined(formulas: list[Any], known: frozenset[Definition]) -> list[Definition]:
    """The definitions that must be written out, each after those that it uses."""
    found: dict[Definition, None] = {}
    for x in nodes(formulas):
        if x.op == "defined" and not (
            x.args[0] in found or x.args[0] in known or is_plain(x.args[0])
        ):
            found |= dict.fromkeys([*_defined([x.args[0].body], known | {*found}), x.args[0]])
    return list(found)


def is_plain(definition: Definition) -> bool:
    """That a term has a value needs no explaining."""
    return definition.name.endswith(" has a value")


def _equations(definition: Definition) -> list[list[str]]:
    """The chains that define a term."""
    name = applied(definition, definition.parameters)
    return _recurrence(definition) or [[name, "=", tex(definition.body)]]


def _recurrence(definition: Definition) -> list[list[str]]:
    """x₀ = … and xₜ₊₁ = …, if the definition is a recursion on one of its parameters."""
    if getattr(definition.body, "op", "") != "recursion":
        return []
    k, step, start, n = definition.body.args  # type: ignore[union-attr]
    parameters = definition.parameters
    others = free(start) | (free(step) - {k}) | {x for x in parameters if x is not n}
    if n not in set(parameters) or others & {k, n}:
        return []
    first, this, following = (
        definition(*(at if x is n else x for x in parameters)) for at in (0, k, k + 1)
    )
    rule = substitute(step.args[1], {step.args[0]: this})
    equations = [[tex(first), "=", tex(start)], [tex(following), "=", tex(rule)]]
    return equations if tex(first) != tex(this) else []

"""A statement as a paper would print it: English, with TeX between dollar signs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import groupby
from typing import Any

from verify.arithmetic.formula import Node, Proposition
from verify.logic.kernel import terms
from verify.logic.kernel.terms import Definition, free, free_in, sort, variable
from verify.logic.printing import clauses
from verify.logic.printing.clashes import clash, nodes, notation_for
from verify.logic.printing.clauses import NUMBER, bulleted, capitalised, listed, set_out, words
from verify.logic.printing.lettering import ATOM, SUM, unmarked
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
    Where names are marked, and so lead to their definitions, only two levels are written out,
    and no word that takes quantifiers to define.
    """
    written = written_in(statement)
    names = defined_in(written, known or frozenset())
    with notation_of(written, known=known):
        if in_use().mark:
            near = _heads([*written, *(x.body for x in _heads(written))])
            names = [x for x in names if x in near and not clauses.has_scopes(x.body)]
        sentences = ["Here $e$ is not Euler's number."] * in_use().has_letter_e
        if whole := _integers(written, known):
            kind = "are integers" if whole[1:] else "is an integer"
            sentences.append(f"Throughout, {listed(whole)} {kind}.")
        sentences += _naming(names)
        assumed = _assuming(statement.assumptions)
        conclusions = set_out("Then" * bool(assumed), _in_order(statement.conclusions))
        if conclusions.startswith(("$$", "\n")):
            conclusions = "We have" + (":" if conclusions[0] == "\n" else " ") + conclusions
        return " ".join([*sentences, assumed + capitalised(conclusions)])


def _in_order(conclusions: Mapping[str, Node]) -> list[clauses.Labelled]:
    """Those that have numbers come in the order of the numbers.

    A lone one needs no name. Nor does a book show a name that is only a symbol.
    """

    def place(label: str) -> list[Any]:
        return [int(x) if k % 2 else x for k, x in enumerate(re.split(r"(\d+)", label[1:-1]))]

    numbers = iter(sorted(filter(NUMBER.fullmatch, conclusions), key=place))
    labels = [next(numbers) if NUMBER.fullmatch(label) else label for label in conclusions]
    named = r"^\(" if not labels[1:] else r"^\(|[a-z]{3}" if in_use().mark else ""
    return [(x if re.search(named, x) else "", conclusions[x]) for x in labels]


def _assuming(assumptions: Sequence[Assumption]) -> str:
    """A sentence, or a list if several hypotheses are long. Either ends ready for the next."""
    given = [item for each in assumptions for item in _hypotheses(each)]
    if not given:
        return ""
    items: list[list[str]] = []
    for is_short, group in groupby(given, key=lambda item: isinstance(item, str)):
        run: list[Any] = list(group)
        items += [run] if is_short else [[set_out("", x, 2)] for x in clauses.runs(run)]
    short = [x for x in given if isinstance(x, str)]
    verb = "Suppose" if unmarked(items[0][0]).startswith("Assum") else "Assume"
    sentence = listed([text for item in items for text in item])
    if (not items[1:] or items[:-1] == [short]) and "\n" not in sentence:
        return _stopped(f"{verb} {sentence}") + " "
    return f"{verb}:{bulleted([_stopped(capitalised(listed(item))) for item in items])}\n\n"


def _stopped(text: str) -> str:
    return text + "." * (not text.endswith(("$$", ".")))


def _hypotheses(assumption: Assumption) -> Iterator[str | clauses.Labelled]:
    """The text of each that is short enough to share a line. Any other is left as a formula."""
    if not assumption.written_out:
        yield marked(assumption, assumption.label)
        return
    for name, x in assumption.parts.items():
        number = NUMBER.match(name)
        label = assumption.label or (number[0] if number else "")
        if label or clauses.has_scopes(x) or clauses.needs_display(x):
            yield f"({label})" if label and not label.startswith("(") else label, x
        else:
            yield words(x, ATOM if x.op in ("or", "iff") else SUM)


def _naming(definitions: Sequence[Definition]) -> Iterator[str]:
    """Sentences that introduce these names, in their order."""
    for is_word, group in groupby(definitions, key=lambda x: isinstance(x.body, Proposition)):
        if is_word:
            yield from (f"{_means(x)} {words(terms.proposition(x.body))}." for x in group)
            continue
        rows = [row for each in group for row in equations(each)]
        if any(map(clauses.is_bulky, rows)):
            yield " ".join(["Write", *clauses.packed(rows)])
        else:
            yield f"Write {listed([row[1:-1] for row in rows])}."


def _means(definition: Definition) -> str:
    return f"“${applied(definition, definition.parameters)}$” means that"


def defining(definition: Definition) -> str:
    """A definition by itself, displayed. The names in its body are not written out."""
    with notation_of([definition.body], in_full=frozenset()):
        if isinstance(definition.body, Proposition):
            return set_out(_means(definition), [("", definition.body)])
        return " ".join(equations(definition))


def spelt_out(assumption: Assumption) -> list[str]:
    """Its parts. Each comes after its name, unless that is only a formula or repeats the label."""

    def part(name: str, x: Node) -> str:
        is_formula = re.search("[<≤=≥>]", name) and not re.search("[a-z]{3}", name)
        is_new = not is_formula and not name.startswith(assumption.label)
        return f"{name}: " * is_new + words(x)

    with notation_of(list(assumption.parts.values()), in_full=frozenset()):
        return [part(*item) for item in assumption.parts.items()]


def written_in(statement: Statement) -> list[Any]:
    """Its conclusions, after the hypotheses that are written out."""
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
        found += x.args[1:] if x.op == "entry" else x.args[2:] if x.op in terms.BINDERS else []
        found += x.args[:1] * (x.op == "first")
    return free_in(found)


def _integers(formulas: list[Any], known: frozenset[Definition] | None) -> list[str]:
    """The integer unknowns. The index of a sum is plainly one."""
    found: dict[str, None] = {}
    unknown = free_in(formulas)
    plain = frozenset() if known is None else _indices(formulas)
    names = defined_in(formulas) if known is None else []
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
    written, known = written_in(statement), known or frozenset()
    with using(notation_for(written, known)):
        # A definition is read as an equation that holds for all values of its parameters.
        for each in defined_in(written, known):
            equation = Proposition("and", each(*each.parameters), each.body)
            for parameter in each.parameters:
                equation = Proposition("forall", parameter, equation)
            written.append(equation)
        return clash(written)


def defined_in(formulas: list[Any], known: frozenset[Any] = frozenset()) -> list[Definition]:
    """The definitions that must be written out, each after those that it uses."""
    found: dict[Definition, None] = {}
    for x in _heads(formulas):
        if not (x in found or x in known or is_plain(x)):
            found |= dict.fromkeys([*defined_in([x.body], known | {*found}), x])
    return list(found)


def _heads(formulas: list[Any]) -> list[Definition]:
    return [x.args[0] for x in nodes(formulas) if x.op == "defined"]


def is_plain(definition: Definition) -> bool:
    """That a term has a value needs no explaining."""
    return definition.name.endswith(" has a value")


def equations(definition: Definition) -> list[str]:
    """The displays that define a term: x₀ = … and xₜ₊₁ = …, for a recursion on a parameter."""
    parameters = definition.parameters
    match getattr(definition.body, "form", ()):
        case "recursion", k, step, start, n:
            n, low = n.args if getattr(n, "op", "") == "-" and not free(n.args[1]) else (n, 0)
            others = free(start) | (free(step) - {k}) | {x for x in parameters if x is not n}
            if n in set(parameters) and not others & {k, n}:
                times = low, k + low if tex(low) != "0" else k, k + (low + 1)
                first, this, then = (
                    definition(*(t if x is n else x for x in parameters)) for t in times
                )
                rule = terms.substitute(step.args[1], {step.args[0]: this})
                if tex(first) != tex(this):
                    return [
                        display([tex(a), "=", tex(b)]) for a, b in ((first, start), (then, rule))
                    ]
    return [display([applied(definition, parameters), "=", tex(definition.body)])]

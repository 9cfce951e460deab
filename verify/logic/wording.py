"""A statement as a paper would print it: English, with TeX between dollar signs."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from verify.arithmetic.formula import Node, Proposition, Relation
from verify.logic.statements import Statement
from verify.logic.terms import Definition, free, unfolded, walk
from verify.logic.tex import chains, display, filled, inline, tex


def listed(items: Sequence[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def words(x: Node, shown: bool = False) -> str:
    """A proposition as a clause. What it finally asserts is displayed, if it is to be ``shown``."""
    match x.form:
        case "forall", *_:
            ranges, x = _ranges(x)
            return f"for all {listed(ranges)}, {words(x, shown)}"
        case "implies", condition, consequence:
            return f"if {words(condition)}, then {words(consequence, shown)}"
        case "exists", variable, body:
            return f"for some ${tex(variable)}$, {words(body, shown)}"
        case "and", _, *_:
            clauses = list(_conjuncts(_flat(x), shown))
            plain = all(not clause.startswith(("for ", "if ")) for clause in clauses)
            return (
                " and ".join(clauses)
                if shown and plain
                else listed(clauses)
                if plain
                else "; and ".join(clauses)
            )
        case _ if isinstance(x, Relation):
            return next(_conjuncts([x], shown))
    return f"$${tex(x)}$$" if shown else f"${tex(x)}$"


def _flat(x: Node) -> list[Any]:
    return [y for part in x.args for y in _flat(part)] if x.op == "and" else [x]


def _conjuncts(conjuncts: Sequence[Any], shown: bool) -> Iterator[str]:
    for plain, group in groupby(conjuncts, key=lambda x: isinstance(x, Relation)):
        if plain:
            yield from (display(c) if shown else f"${inline(c)}$" for c in chains(group))
        else:
            yield from (words(x, shown) for x in group)


def _ranges(x: Node) -> tuple[list[str], Node]:
    """The leading variables, each with the conditions on it that go without an "if"."""
    variables, conditions = [], list[Any]()
    while x.op == "forall":
        variables.append(x.args[0])
        x = x.args[1]
        if x.op == "implies" and all(_is_range(c, variables) for c in _flat(x.args[0])):
            conditions += _flat(x.args[0])
            x = x.args[1]
    bare = [f"${tex(v)}$" for v in variables if not any(v in free(c) for c in conditions)]
    return [*bare, *_conjuncts(conditions, False)], x


def _is_range(x: Node, variables: Sequence[Node]) -> bool:
    sides = x.args if isinstance(x, Relation) else x.args[1:] if x.op == "defined" else ()
    return any(side is v for side in sides for v in variables)


def wording(statement: Statement, known: frozenset[Definition] = frozenset()) -> str:
    """The hypotheses, the definitions that are not ``known``, and the labelled conclusions."""
    assumed = [
        f"{each.label} {words(x)}".strip() if each.written_out else each.label
        for each in statement.assumptions
        for x in (each.parts.values() if each.written_out else [Proposition("and")])
    ]
    compound = any(", " in clause or " and " in clause for clause in assumed)
    sentences = [f"Assume {'; '.join(assumed) if compound else listed(assumed)}."] * bool(assumed)
    written = [x for each in statement.assumptions if each.written_out for x in each.parts.values()]
    if names := _definitions([*written, *statement.conclusions.values()], known):
        sentences.append(f"Write {listed(names)}.")
    for k, (label, x) in enumerate(statement.conclusions.items()):
        clause = words(x, True)
        opening = f"{label}{'' if label.endswith(')') else ':'} " if label else ""
        opening = ("Then " if assumed and not k else "") + opening
        sentence = opening + clause if opening or clause[0] != "$" else f"We have {clause}"
        sentences.append(sentence[0].upper() + sentence[1:] if sentence[0].isascii() else sentence)
    return " ".join(sentences)


def _definitions(formulas: list[Any], known: frozenset[Definition]) -> list[str]:
    found: dict[Definition, str] = {}
    for x in (node for formula in formulas for node in walk(formula) if node.op == "defined"):
        definition = x.args[0]
        if definition not in found and definition not in known:
            name, body = filled(definition.tex, definition.parameters), definition.body
            is_truth = isinstance(unfolded(x), Proposition)
            found[definition] = (
                f"${name}$ for “{words(body)}”" if is_truth else f"${name} = {tex(body)}$"
            )
            formulas.append(body)
    return list(found.values())

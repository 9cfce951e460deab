"""A statement as a paper would print it: English, with TeX between dollar signs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from verify.arithmetic.formula import Node, Proposition, Relation
from verify.logic.kernel.terms import (
    BINDERS,
    Definition,
    free,
    free_in,
    parts,
    sort,
    substitute,
    unfolded,
    variable,
    walk,
)
from verify.logic.printing.clashes import clash, nodes, notation_for
from verify.logic.printing.lettering import ATOM, SUM
from verify.logic.printing.tex import applied, chains, display, inline, introduced, tex, using
from verify.logic.statements import Lemma, Statement

_LOOSE = (", ", " and ", " or ", r"\Leftrightarrow", r"\Rightarrow", r"\forall", r"\exists")
"""What makes a hypothesis need a semicolon after it."""


def listed(items: Sequence[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def words(x: Node, shown: bool = False, least: int = SUM) -> str:
    """A proposition as a clause. What it finally asserts is displayed, if it is to be ``shown``.

    The scope of "for all", "for some" and "if" ends at the next semicolon, or with its bracket.
    """
    match x.form:
        case "forall", *_:
            ranges, x = _ranges(x)
            return f"for all {ranges}, {_within(x, shown)}"
        case "implies", condition, consequence:
            return f"if {_within(condition, False)}, then {_within(consequence, shown)}"
        case "exists", variable, body:
            return f"for some ${introduced(variable)}$, {_within(body, shown)}"
        case "and", *_ if _flat(x):
            # In a list, "a or b and c" would not say where the disjunction ends.
            least = ATOM if _flat(x)[1:] and not _has_scopes(x) else least
            clauses = list(_conjuncts(_flat(x), shown, least))
            if _has_scopes(x):
                return "; and ".join(clauses)
            return listed([" ".join(clauses[:-1]), clauses[-1]] if shown else clauses)
        case _ if isinstance(x, Relation):
            return next(_conjuncts([x], shown))
    return f"$${tex(x, least)}$$" if shown else f"${tex(x, least)}$"


def _has_scopes(x: Node) -> bool:
    return len(_flat(x)) > 1 and any(y.op in ("forall", "exists", "implies") for y in _flat(x))


def _within(x: Node, shown: bool) -> str:
    return f"({words(x, shown)})" if _has_scopes(x) else words(x, shown)


def _flat(x: Node) -> list[Any]:
    return [y for part in x.args for y in _flat(part)] if x.op == "and" else [x]


def _conjuncts(conjuncts: Sequence[Any], shown: bool, least: int = SUM) -> Iterator[str]:
    for plain, group in groupby(conjuncts, key=lambda x: isinstance(x, Relation)):
        if plain:
            yield from (display(c) if shown else f"${inline(c)}$" for c in chains(group))
        else:
            yield from (words(x, shown, least) for x in group)


def _ranges(x: Node) -> tuple[str, Node]:
    """The leading variables, with the conditions on them that go without an "if"."""
    variables, conditions = list[Node](), list[Any]()
    while x.op == "forall" and x.args[0] not in {*variables, *free_in(conditions)}:
        variables.append(x.args[0])
        x = x.args[1]
        if x.op == "implies" and all(_is_range(c, variables) for c in _flat(x.args[0])):
            conditions += _flat(x.args[0])
            x = x.args[1]
    ranged = {tex(v) for v in variables if v in free_in(conditions)}
    clauses = list(_conjuncts(conditions, False))
    if set(_subjects(conditions)) != ranged or any(introduced(v) != tex(v) for v in variables):
        letters = listed([f"${introduced(v)}$" for v in variables])
        return f"{letters} with {listed(clauses)}" if clauses else letters, x
    return listed([*(f"${tex(v)}$" for v in variables if tex(v) not in ranged), *clauses]), x


def _subjects(conditions: Sequence[Any]) -> Iterator[str]:
    """What a reader takes to be quantified: t in t ≥ s and in s ≤ t ≤ u, and a in a ∈ A(s)."""
    for plain, group in groupby(conditions, key=lambda x: isinstance(x, Relation)):
        if plain:
            for chain in chains(group):
                yield from chain[2:-2:2] or [chain[2] if chain[0].isdigit() else chain[0]]
        else:
            yield from (
                min(map(tex, parts(c)), key=(tex(c) + " ".join(map(tex, parts(c)))).find)
                for c in group
            )


def _is_range(x: Node, variables: Sequence[Node]) -> bool:
    sides = x.args if isinstance(x, Relation) else x.args[1:] if x.op == "defined" else ()
    return any(side is v for side in sides for v in variables)


def known_in(lemma: Lemma) -> frozenset[Definition] | None:
    """The notation of a lemma's setting, if it has one."""
    setting = lemma.setting
    return frozenset(setting.inherited("notation")) if setting and setting.model.bind else None


def wording(statement: Statement, known: frozenset[Definition] | None = None) -> str:
    """The hypotheses, the definitions that are not ``known``, and the labelled conclusions.

    It says which letters are integers, unless a notation is ``known`` in which they are indices.
    """
    notation = notation_for(_written(statement), known or frozenset())
    with using(notation):
        return "Here $e$ is not Euler's number. " * notation.has_letter_e + _worded(
            statement, known
        )


def _worded(statement: Statement, known: frozenset[Definition] | None) -> str:
    assumed = [
        f"{each.label} {words(x)}".strip() if each.written_out else each.label
        for each in statement.assumptions
        for x in (each.parts.values() if each.written_out else [Proposition("and")])
    ]
    compound = any(mark in clause for clause in assumed for mark in _LOOSE)
    verb = "Suppose" if any(clause.startswith("Assum") for clause in assumed) else "Assume"
    sentences = [f"{verb} {'; '.join(assumed) if compound else listed(assumed)}."] * bool(assumed)
    if whole := _integers(_written(statement), known):
        kind = "are integers" if whole[1:] else "is an integer"
        sentences.insert(0, f"Throughout, {listed(whole)} {kind}.")
    if names := list(map(_definition, _defined(_written(statement), known or frozenset()))):
        sentences.append(f"Write {listed(names)}.")
    for k, (label, x) in enumerate(statement.conclusions.items()):
        clause = words(x, True)
        opening = f"{label}{'' if label.endswith(')') else ':'} " if label else ""
        opening = ("Then " if assumed and not k else "") + opening
        sentence = opening + clause if opening or clause[0] != "$" else f"We have {clause}"
        is_word = sentence[:2].isascii() and sentence[1] != ":"
        sentences.append(sentence[0].upper() + sentence[1:] if is_word else sentence)
    return " ".join(sentences)


def unwritten(statement: Statement) -> dict[str, str]:
    """What each hypothesis says of which the statement gives only a label."""
    hidden = (each for each in statement.assumptions if not each.written_out)
    named = {name: x for each in hidden for name, x in each.parts.items()}
    with using(replace(notation_for([*_written(statement), *named.values()]), in_full=frozenset())):
        return {name: words(x) for name, x in named.items()}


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
    for x in (node for formula in formulas for node in walk(formula)):
        formulas += [unfolded(x)] * (x.op == "defined" and known is None)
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
    """The definitions that must be written out."""
    found: dict[Definition, None] = {}
    pending = list(formulas)
    for x in (node for formula in pending for node in walk(formula) if node.op == "defined"):
        if x.args[0] not in found and x.args[0] not in known:
            found[x.args[0]] = None
            pending.append(x.args[0].body)
    return list(found)


def _definition(definition: Definition) -> str:
    name, body = applied(definition, definition.parameters), definition.body
    if isinstance(body, Proposition):
        return f"${name}$ for “{words(body)}”"
    return f"${_recurrence(definition) or f'{name} = {tex(body)}'}$"


def _recurrence(definition: Definition) -> str:
    """x₀ = … and xₜ₊₁ = …, if the definition is a recursion on one of its parameters."""
    if getattr(definition.body, "op", "") != "recursion":
        return ""
    k, step, start, n = definition.body.args  # type: ignore[union-attr]
    parameters = definition.parameters
    others = free(start) | (free(step) - {k}) | {x for x in parameters if x is not n}
    if n not in set(parameters) or others & {k, n}:
        return ""
    first, this, following = (
        definition(*(at if x is n else x for x in parameters)) for at in (0, k, k + 1)
    )
    rule = substitute(step.args[1], {step.args[0]: this})
    equations = rf"{tex(first)} = {tex(start)},\ {tex(following)} = {tex(rule)}"
    return equations if tex(first) != tex(this) else ""

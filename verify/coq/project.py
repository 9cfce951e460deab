"""The files of a Coq project: the prelude, the statements, the proofs and the theorems."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from textwrap import TextWrapper
from typing import Any

from verify.arithmetic.formula import Node
from verify.coq.proofs import Hypothesis, Proof, Proofs
from verify.coq.sources import Source
from verify.coq.syntax import Names, Printer, comment, constants, prelude
from verify.logic.kernel.rules import Sequent, obligations
from verify.logic.kernel.terms import Definition, free
from verify.logic.statements import Statement

_FILE_SIZE = 400_000
"""About how many characters of proofs go into one file, which keeps Coq's memory small."""


@dataclass(frozen=True)
class Exported:
    """A theorem under its ``name`` in Coq, and the hypotheses that it was left with."""

    id: str
    name: str
    unchecked: Sequence[Hypothesis]


@dataclass(frozen=True)
class Project:
    files: dict[str, str]
    theorems: list[Exported]


def statements(stated: Iterable[tuple[str, Statement]]) -> str:
    """The text of ``Statements.v``, which needs no proof."""
    return _statements(Printer(Names(), set(), reader=True), list(stated))[0]


def project(sources: Sequence[Source], progress: Callable[[int], Any] = int) -> Project:
    names, known = Names(), set[Definition]()
    stated = [(x.id, x.statement) for x in sources]
    text, titles = _statements(Printer(names, known, reader=True), stated)
    proofs, theorems, exported = Proofs(Printer(names, known)), [], []
    for source, title in zip(sources, titles):
        theorem = source.theorem()
        both = theorem, theorem.step[2]
        whole = Proof("", hypotheses=proofs(both[0]).hypotheses | proofs(both[1]).hypotheses)
        exported.append(Exported(source.id, title[0], whole.given("goal", "premise")))
        theorems.append(_theorem(proofs, both, exported[-1], title[1:]))
        progress(len(exported))
    files = prelude() | {"Statements.v": text}
    files["Definitions.v"] = _file(
        "What only the proofs speak of.", "Export Rules Statements", proofs.write.definitions
    )
    last = "Definitions"
    for k, chunk in enumerate(_chunks(proofs.lemmas), 1):
        goals, lines = (
            [text for is_goal, text in chunk if is_goal == kind] for kind in (True, False)
        )
        files[f"Goals{k}.v"] = _file(
            "Goals of arithmetic, with their certificates.", "Export Certificates", goals
        )
        files[f"Lines{k}.v"] = _file("Steps of the proofs.", f"Export Goals{k} {last}", lines)
        last = f"Lines{k}"
    files["Theorems.v"] = _file(
        "Each statement, with whatever Coq must take as given.", f"Import {last}", theorems
    )
    asked = (f"Check {x.name}.\nPrint Assumptions {x.name}." for x in exported)
    files["Assumptions.v"] = _file(
        "What each theorem rests on.", "Import Statements Definitions Theorems", asked
    )
    return Project(files, exported)


def _file(remark: str, requires: str, items: Iterable[str]) -> str:
    return "\n\n".join([comment(remark), f"From Verify Require {requires}.", *items]) + "\n"


def _chunks(lemmas: Sequence[tuple[bool, str]]) -> Iterator[Sequence[tuple[bool, str]]]:
    start = size = 0
    for k, (_, text) in enumerate(lemmas, 1):
        size += len(text)
        if size > _FILE_SIZE or k == len(lemmas):
            yield lemmas[start:k]
            start, size = k, 0


def _statements(
    write: Printer, stated: Sequence[tuple[str, Statement]]
) -> tuple[str, list[list[str]]]:
    """The file; and for each theorem the names of it, of its statement and of its definedness."""
    names, titles = write.names, []
    model = names.ordered(frozenset().union(*(constants(x.formula) for _, x in stated)))

    def listed(parts: Iterable[tuple[str, Node]]) -> str:
        texts = [
            f"{write(x, level=75)}{f' {comment(label)}' * (label[:1] not in '$')}"
            for label, x in parts
        ]
        return "\n  /\\ ".join(texts) or "True"

    for id, statement in stated:
        variables = names.ordered(free(statement.formula))
        sides = (listed(side.items()) for side in (statement.hypotheses, statement.conclusions))
        says = write.closed(variables, "\n  ->\n  ".join(sides))
        defined = write.closed(variables, write(obligations(statement.formula)))
        titles.append([names.new(f"{id}{end}") for end in ("", " statement", " defined")])
        write.definitions += [
            f"{comment(id)}\nDefinition {titles[-1][1]} : Prop := {says}.",
            f"{comment('Under its hypotheses, each of its terms has a value.')}\n"
            f"Definition {titles[-1][2]} : Prop := {defined}.",
        ]
    context = "".join(f"\nContext{write.binders([x])}." for x in model)
    items = [f"Section model.{context}", *map(_wrapped, write.definitions), "End model."]
    return _file(
        "What the theorems say. Trust rests on this file and on Language.v.",
        "Import Language",
        items,
    ), titles


def _wrapped(text: str) -> str:
    wrapper = TextWrapper(
        100, subsequent_indent=" " * 6, break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(map(wrapper.fill, text.split("\n")))


def _theorem(
    proofs: Proofs, both: Sequence[Sequent], exported: Exported, titles: Sequence[str]
) -> str:
    write, formula = proofs.write, both[0].formula
    names, given = write.names, exported.unchecked
    model = names.ordered(constants(formula).union(*(x.symbols for x in given)))
    claims, terms = [], []
    for title, part in zip(titles, both):
        claims.append(" ".join([title, *map(names, names.ordered(constants(part.formula)))]))
        binders = write.binders(names.ordered(free(formula)))
        terms.append(
            f"(fun{binders} => {proofs.named(part).text})" if binders else proofs.named(part).text
        )
    head = f"Theorem {exported.name}{write.binders(model)}{''.join(x.binder for x in given)}"
    said = " /\\ ".join(claims)
    proof = f"Proof. exact_no_check (conj {' '.join(terms)}). Qed."
    return f"{head} :\n  {said}.\n{proof}"

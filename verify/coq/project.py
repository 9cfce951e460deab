"""The files of a Coq project: the prelude, the statements, the proofs and the theorems."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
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
_REMARKS = {
    "Statements": "What the theorems say.",
    "Definedness": "Under each theorem's hypotheses, each of its terms has a value.",
    "Definitions": "What only the proofs speak of.",
    "Goals": "Goals of arithmetic, with their certificates.",
    "Lines": "Steps of the proofs.",
    "Theorems": "Each statement, with whatever Coq must take as given.",
    "Assumptions": "What each theorem rests on.",
}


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


def statements(stated: Iterable[tuple[str, Statement]]) -> dict[str, str]:
    """``Statements.v`` and ``Definedness.v``, which need no proof."""
    return _statements(Names(), set(), list(stated))[0]


def project(sources: Sequence[Source], progress: Callable[[int], Any] = int) -> Project:
    names, known = Names(), set[Definition]()
    stated = [(x.id, x.statement) for x in sources]
    said, titles = _statements(names, known, stated)
    proofs, theorems, exported = Proofs(Printer(names, known)), [], []
    for source, title in zip(sources, titles):
        theorem = source.theorem()
        both = theorem, theorem.step[2]
        whole = Proof("", hypotheses=proofs(both[0]).hypotheses | proofs(both[1]).hypotheses)
        exported.append(Exported(source.id, title[0], whole.given("goal", "premise")))
        theorems.append(_theorem(proofs, both, exported[-1], title[1:]))
        progress(len(exported))
    files, last = prelude() | said, "Definitions"
    files |= _file(last, "Export Rules Statements Definedness", proofs.write.definitions)
    for k, chunk in enumerate(_chunks(proofs.lemmas), 1):
        files |= _file(f"Goals{k}", "Export Certificates", (x for goal, x in chunk if goal))
        files |= _file(f"Lines{k}", f"Export Goals{k} {last}", (x for goal, x in chunk if not goal))
        last = f"Lines{k}"
    files |= _file("Theorems", f"Import {last}", theorems)
    asked = (f"Check {x.name}.\nPrint Assumptions {x.name}." for x in exported)
    files |= _file("Assumptions", "Import Definitions Theorems", asked)
    return Project(files, exported)


def _file(name: str, requires: str, items: Iterable[str]) -> dict[str, str]:
    remark = comment(_REMARKS[name.rstrip("0123456789")])
    return {f"{name}.v": "\n\n".join([remark, f"From Verify Require {requires}.", *items]) + "\n"}


def _chunks(lemmas: Sequence[tuple[bool, str]]) -> Iterator[Sequence[tuple[bool, str]]]:
    start = size = 0
    for k, (_, text) in enumerate(lemmas, 1):
        size += len(text)
        if size > _FILE_SIZE or k == len(lemmas):
            yield lemmas[start:k]
            start, size = k, 0


def _statements(
    names: Names, known: set[Definition], stated: Sequence[tuple[str, Statement]]
) -> tuple[dict[str, str], list[list[str]]]:
    """The files; and for each theorem the names of it, of its statement and of its definedness."""
    titles = [[names.new(id + end) for end in ("", " statement", " defined")] for id, _ in stated]
    write = Printer(names, known, reader=True)
    model = names.ordered(frozenset().union(*(constants(x.formula) for _, x in stated)))

    def listed(parts: Mapping[str, Node]) -> str:
        labels = ("" if label[:1] in "$" else f" {comment(label)}" for label in parts)
        texts = (write(x, level=75) + label for x, label in zip(parts.values(), labels))
        return "\n  /\\ ".join(texts) or "True"

    for (id, statement), (_, title, _) in zip(stated, titles):
        sides = "\n  ->\n  ".join(map(listed, (statement.hypotheses, statement.conclusions)))
        says = write.closed(names.ordered(free(statement.formula)), sides)
        write.definitions.append(f"{comment(id)}\nDefinition {title} : Prop :=\n  {says}.")
    context = "".join(f"\nContext{write.binders([x])}." for x in model)
    section = [f"Section model.{context}", *map(_wrapped, write.definitions), "End model."]

    plain = Printer(names, known)
    for (_, statement), (*_, title) in zip(stated, titles):
        needs = obligations(statement.formula)
        says = plain.closed(names.ordered(free(statement.formula)), plain(needs))
        head = title + plain.binders(names.ordered(constants(needs)))
        plain.definitions.append(f"Definition {head} : Prop :=\n  {says}.")
    files = _file("Statements", "Import Language", section)
    return files | _file("Definedness", "Import Language Statements", plain.definitions), titles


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
        terms.append(proofs.closed(part, names.ordered(free(formula))))
    head = f"Theorem {exported.name}{write.binders(model)}{''.join(x.binder for x in given)}"
    said = " /\\ ".join(claims)
    proof = f"Proof. exact_no_check (conj {' '.join(terms)}). Qed."
    return f"{head} :\n  {said}.\n{proof}"

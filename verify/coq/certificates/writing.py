"""A refutation in the checker's syntax, with only the facts that it used."""

from collections import Counter
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeAlias

from verify.arithmetic.formula import Node
from verify.coq.certificates.cases import Search
from verify.coq.certificates.goals import Atom, Fact, Unknown, operation, plain_claim
from verify.coq.certificates.polynomials import Polynomial
from verify.coq.certificates.signs import NEGATIVE, POSITIVE, ZERO, Refutation, Signed
from verify.coq.syntax import listed, symbols

_CONNECTIVES = {"not": "Not", "and": "And", "or": "Or", "implies": "Implies", "iff": "Iff"}


@dataclass(frozen=True)
class Certificate:
    """``lemma`` is a statement and its proof, of nothing but numbered variables. Applied to the
    ``terms``, and then to proofs of the ``facts``, it gives the goal."""

    lemma: str
    terms: str
    facts: list[Fact]
    vectors: str
    """The list that ``vectors`` stands for, if the terms or the facts' proofs speak of it."""
    symbols: frozenset[Any]


Argument: TypeAlias = "Certificate | str | tuple[Argument, ...]"
"""A proof in Coq: a certificate, some text, or several of these side by side."""


def _number(c: Any) -> str:
    top = f"(Num {c.numerator})" if c >= 0 else f"(Num ({c.numerator}))"
    return top if c.denominator == 1 else f"(Over {top} {c.denominator})"


def _place(table: dict[Any, int], x: Any) -> int:
    return table.setdefault(x, len(table) + 1)


class Writer:
    def __init__(self, search: Search) -> None:
        self.search, self.goal = search, search.goal
        self.unknowns = list(self.goal.unknowns.values())
        self.products = {k: m for m, k in search.effort.products.items()}
        self.facts: dict[Fact, int] = {self.goal.conclusion: 0}
        self.atoms: dict[Atom, int] = {}
        self.variables: dict[Unknown, int] = {}
        self.claims: dict[Atom, int] = {}
        self.notes: dict[Any, int] = {}

    def certificate(self, refutation: Refutation) -> Certificate:
        tree, laws = self._tree(refutation), self._laws()
        facts = list(self.facts)[1:]
        formula = self._formula(self.goal.conclusion.formula)
        for fact in reversed(facts):
            formula = f"(Implies {self._formula(fact.formula)} {formula})"
        atoms = listed(map(self._atom, self.atoms))
        for *asked, given in laws:
            tree = f"(Decide {self.atoms[given]} (Rewrite {self.atoms[given]} {tree}) Evident)"
            for k in map(self.atoms.__getitem__, asked):
                tree = f"(Decide {k} {tree} (Absurd (Known {2 * k})))"
        write = self.goal.printer
        reals = listed(write.argument(x.node) for x in self.variables)
        terms = f"{reals} {listed(write.argument(x.node) for x in self.claims)}"
        numbered = any("vectors" in text for text in [terms, *(x.proof or "" for x in facts)])
        lemma = f"valid {atoms}\n  {formula}.\nProof. certify {tree}. Qed."
        nodes = [x.node for x in (self.unknowns if numbered else self.variables)]
        needed = symbols(*nodes, *(x.formula for x in self.facts))
        return Certificate(lemma, terms, facts, listed(self.goal.vectors) * numbered, needed)

    def _laws(self) -> list[list[Atom]]:
        """The equations of each law that gives a term here its value, the last first."""
        found = []
        for unknown in reversed(self.goal.rewritten):
            if unknown in self.variables and unknown.law:
                _place(self.facts, unknown.law[0])
                found.append(unknown.law[1])
                for atom in unknown.law[1]:
                    self._atom(atom)
        return found

    def _atom(self, atom: Atom) -> str:
        if atom.kind == "Claim":
            return f"Claim {_place(self.claims, atom)}"
        return f"{atom.kind} {' '.join(map(self._term, atom.node.args))}"

    def _formula(self, x: Node) -> str:
        x = plain_claim(x)
        if x.op not in _CONNECTIVES:
            return f"(Atom {_place(self.atoms, self.goal.atom(x))})"
        word, operands = _CONNECTIVES[x.op], [*map(self._formula, x.args)]
        if x.op == "not":
            return f"(Not {operands[0]})"
        empty = "Top" if x.op == "and" else "Bottom"
        return reduce(lambda rest, each: f"({word} {each} {rest})", operands[::-1] or [empty])

    def _term(self, x: Any) -> str:
        match operation(x):
            case "Var", node:
                return f"(Var {_place(self.variables, self.goal.unknown(node))})"
            case "Num", n:
                return _number(n)
            case "Over" | "Pow" as word, a, n:
                return f"({word} {self._term(a)} {n})"
        return f"({' '.join([operation(x)[0], *map(self._term, operation(x)[1:])])})"

    def _polynomial(self, p: Polynomial) -> str:
        """In Horner's form."""
        if not p.variables:
            return _number(p.constant)
        x = min(p.variables)
        factors = (self.unknowns[y].node for y in self.products.get(x, [x]))
        name = reduce(lambda a, b: f"(Times {a} {b})", map(self._term, factors))
        low = p.coefficients(x)[0]
        high = Polynomial({m[1:]: c for m, c in p.terms.items() if x in m})
        text = name if high.terms == {(): 1} else f"(Times {name} {self._polynomial(high)})"
        return f"(Plus {self._polynomial(low)} {text})" if low.terms else text

    def _key(self, case: Any) -> int:
        """The checker keeps what it knows of atoms under even keys."""
        if atom := self.search.atoms.get(case):
            return 2 * _place(self.atoms, atom)
        return 2 * _place(self.notes, case) - 1

    def _tree(self, refutation: Refutation) -> str:
        match refutation.step:
            case "Decide", case, yes, no:
                self._atom(self.search.atoms[case])  # so that the laws of its terms are cited
                return f"(Decide {self._key(case) // 2} {self._tree(yes)} {self._tree(no)})"
            case "Split", case, p, signs, yes, no:
                allowed = " ".join(str(bool(signs & s)).lower() for s in (NEGATIVE, ZERO, POSITIVE))
                head = f"Split {self._key(case)} {self._polynomial(p)} (Signs {allowed})"
                return f"({head} {self._tree(yes)} {self._tree(no)})"
            case "Absurd", absurd:
                return self._absurdity(absurd)
        _place(self.facts, refutation.step[1])
        return "Evident"

    def _absurdity(self, absurd: Signed) -> str:
        """A reason that is used twice is noted once."""
        uses, notes = Counter[Signed](), dict[Signed, str]()

        def count(x: Signed) -> None:
            uses[x] += 1
            for each in x.reason[1:] if uses[x] == 1 else ():
                if isinstance(each, Signed):
                    count(each)

        def reason(x: Signed | Polynomial) -> str:
            if isinstance(x, Polynomial):
                return self._polynomial(x)
            word, *operands = x.reason
            if word == "Known":
                return f"(Known {self._key(operands[0])})"
            if x not in notes:
                text = f"({word} {' '.join(map(reason, operands))})"
                if uses[x] == 1 or len(text) < 30:
                    return text
                notes[x] = text
            return f"(Known {self._key(x)})"

        count(absurd)
        last = f"(Absurd {reason(absurd)})"
        noted = "".join(f"(Note {self._key(x)} {text} " for x, text in notes.items())
        return noted + last + ")" * len(notes)

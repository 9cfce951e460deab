"""The kernel's log as Coq proofs: one term for each rule, and a certificate for each goal."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, Literal

from verify.arithmetic.formula import Node
from verify.coq.certificates.finding import of_analysis, of_arithmetic
from verify.coq.certificates.goals import Fact
from verify.coq.certificates.writing import Argument, Certificate
from verify.coq.syntax import ANY, TYPES, Printer, comment, symbols, type_of
from verify.logic.kernel.rules import Sequent
from verify.logic.kernel.terms import Definition, Family, build, free, sort
from verify.logic.replay import name_of

_LONG_PROOF, _LONG_FORMULA = 400, 80
"""What is longer than this, in characters, gets a name."""
_GRANTED = {
    "premise": ("premise {}", "A premise: {}."),
    "goal": ("unchecked", "Only {} checked this."),
}


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """What a proof takes as given. Only an ``assumed`` one is ever discharged."""

    kind: Literal["goal", "premise", "assumed"]
    number: int
    type: str
    symbols: frozenset[Any]
    label: str = ""
    """The premise's name, or the prover that closed the goal."""
    statement: str = ""

    @property
    def name(self) -> str:
        return self.type.split()[0]

    @property
    def binder(self) -> str:
        return f" (_h{self.number} : {self.type})"


@dataclass(frozen=True)
class Proof:
    """A Coq term, with the symbols and the hypotheses that occur free in it."""

    text: str
    symbols: frozenset[Any] = frozenset()
    hypotheses: frozenset[Hypothesis] = frozenset()

    def given(self, *kinds: str) -> list[Hypothesis]:
        return sorted((x for x in self.hypotheses if x.kind in kinds), key=lambda x: x.number)


def _applied(*parts: Proof | str) -> Proof:
    proofs = [Proof(x) if isinstance(x, str) else x for x in parts]
    return Proof(
        f"({' '.join(x.text for x in proofs)})",
        frozenset().union(*(x.symbols for x in proofs)),
        frozenset().union(*(x.hypotheses for x in proofs)),
    )


def _conjoined(proofs: Sequence[Proof]) -> Proof:
    return reduce(lambda rest, x: _applied("conj", x, rest), proofs[::-1] or [Proof("Logic.I")])


def _use(hypothesis: Hypothesis) -> Proof:
    return Proof(f"_h{hypothesis.number}", hypothesis.symbols, frozenset([hypothesis]))


@dataclass
class Proofs:
    """Call it on a sequent. The ``lemmas`` collect in the order of their use, each as a pair of
    whether it is a certificate and its text."""

    write: Printer
    lemmas: list[tuple[bool, str]] = field(default_factory=list)
    _done: dict[Sequent, Proof] = field(default_factory=dict)
    _certificates: dict[Any, Certificate | None] = field(default_factory=dict)
    _hypotheses: dict[Any, Hypothesis] = field(default_factory=dict)
    _named: dict[str, Any] = field(default_factory=dict)
    _analysed: dict[Node, Proof] = field(default_factory=dict)

    def __call__(self, theorem: Sequent) -> Proof:
        pending = [theorem]  # a long proof is deeper than Python's stack
        while pending:
            last = pending[-1]
            if last in self._done:
                pending.pop()
            elif missing := [x for x in self._sources(last) if x not in self._done]:
                pending += reversed(missing)
            else:
                proof = self._step(last)
                named = last.step[0] in ("follows", "establish") or len(proof.text) > _LONG_PROOF
                self._done[last] = self._lemma(last.formula, proof) if named else proof
        return self._done[theorem]

    def closed(self, theorem: Sequent, variables: Sequence[Any]) -> str:
        """Its proof for all values of the variables, as a lemma that takes no needless symbol."""
        return self._for_all(variables, self._lemma(theorem.formula, self(theorem))).text

    def _sources(self, theorem: Sequent) -> list[Sequent]:
        """The earlier sequents that its proof in Coq needs."""
        rule, *arguments = theorem.step
        if rule == "follows" and (found := self._certificate(theorem)):
            used = {fact.formula for fact in found.facts if fact.proof is None}
            return [x for x in arguments if x.formula in used]
        earlier = arguments[:1] if rule == "establish" else arguments
        return [x for x in earlier if isinstance(x, Sequent)]

    def _certificate(self, theorem: Sequent) -> Certificate | None:
        facts = tuple(dict.fromkeys(x.formula for x in theorem.step[1:]))
        if (key := (theorem.formula, facts)) not in self._certificates:
            self._certificates[key] = of_arithmetic(self.write, [*map(Fact, facts)], key[0])
        return self._certificates[key]

    def _step(self, theorem: Sequent) -> Proof:
        formula, done = theorem.formula, self._done
        match theorem.step:
            case ("postulate",):
                return self._premise(theorem)
            case ("assume",):
                return _use(self._assumption(formula))
            case "discharge", inner, assumption:
                return self._supposing(assumption, done[inner])
            case "modus_ponens", rule, case:
                return _applied(done[rule], done[case])
            case "conjoin", *each:
                return _conjoined([done[x] for x in each])
            case "conjunct", whole, k:
                count = len(whole.formula.args)
                path = ["proj2"] * (k % count) + ["proj1"] * (k % count < count - 1)
                return reduce(lambda proof, way: _applied(way, proof), path, done[whole])
            case "restate" | "establish", inner, *_:
                return done[inner]
            case "specialise", general, value:
                return _applied(done[general], self._term(value, sort(general.formula.args[0])))
            case "generalise", inner, x:
                return self._for_all([x], done[inner])
            case "instantiate", inner, values:
                return self._substituted(done[inner], values)
            case "interpret", inner, translation:
                return self._substituted(done[inner], translation.values)
            case ("entrywise",):
                return _applied("by_entries", *map(self._term, formula.args[0].args))
            case "exhibit", value:
                x, body = formula.args[1].args
                return _applied("ex_intro", self._function([x], body), self._term(value, sort(x)))
            case "induction", case, x, measure:
                size = self._function([x], measure, "integer")
                goal, turn = (
                    self._function([x], case.formula.args[1]),
                    self._for_all([x], done[case]),
                )
                return _applied("by_induction", type_of(x), size, goal, turn)
            case "meaning", x:
                return self._meaning(x)
            case "follows", *_:
                facts = {x.formula: done[x] for x in self._sources(theorem)}
                if found := self._certificate(theorem):
                    return self._certified(found, facts)
                return self._unchecked("z3", facts, formula)
        return self._analysis(formula)

    def _term(self, x: Any, of: Any = None) -> Proof:
        return Proof(self.write.argument(x, of), symbols(x))

    def _function(self, variables: Sequence[Node], body: Any, gives: Any = "truth") -> Proof:
        return Proof(self.write.function(variables, body, gives), symbols(body) - {*variables})

    def _for_all(self, variables: Sequence[Any], proof: Proof) -> Proof:
        text = f"(fun{self.write.binders(variables)} => {proof.text})" if variables else proof.text
        return Proof(text, proof.symbols - {*variables}, proof.hypotheses)

    def _supposing(self, assumption: Node, proof: Proof) -> Proof:
        own = self._assumption(assumption)
        text = f"(fun{own.binder} => {proof.text})"
        return Proof(text, proof.symbols | own.symbols, proof.hypotheses - {own})

    def _substituted(self, proof: Proof, values: Any) -> Proof:
        changed = [x for x in values if x in proof.symbols and values[x] is not x]
        terms = (
            self._function(new.parameters, new.body, x.gives)
            if isinstance(new := values[x], Definition)
            else self._term(new, sort(x))
            for x in changed
        )
        return _applied(self._for_all(changed, proof), *terms) if changed else proof

    def _meaning(self, x: Node) -> Proof:
        of = sort(x)
        if x.op == "defined":
            return _applied("iff_refl" if of == "truth" else "eq_refl", self._term(x))
        i, body, *ends = x.args
        if x.op == "recursion":
            view = "R real" if of == "integer" else f"{TYPES[of]} (fun v => v)"
            step = self._function([i, body.args[0]], body.args[1], of)
            start, n = self._term(ends[0], of), self._term(ends[1], "integer")
            return _applied("recursion_meaning", TYPES[of], view, start, n, step)
        before = (
            [TYPES[of], ANY[of]] if x.op == "some" else [self._term(n, "integer") for n in ends]
        )
        gives = "truth" if x.op in ("some", "first") else "real"
        return _applied(f"{x.op}_meaning", *before, self._function([i], body, gives))

    def _certified(self, found: Argument, facts: dict[Any, Proof]) -> Proof:
        if isinstance(found, str):
            return Proof(found)
        if isinstance(found, tuple):
            return _applied(*(self._certified(x, facts) for x in found))
        if found.lemma not in self._named:
            name = self._named[found.lemma] = self.write.names.new("goal")
            self.lemmas.append((True, f"Lemma {name} : {found.lemma}"))
        head = f"let vectors : list vector := {found.vectors} in " * bool(found.vectors)
        lemma = Proof(f"{head}{self._named[found.lemma]} {found.terms}", found.symbols)
        return _applied(lemma, *(x.proof or facts[x.formula] for x in found.facts))

    def _analysis(self, formula: Node) -> Proof:
        if formula not in self._analysed:
            given, conclusions = formula.args
            facts, proofs = {given: _use(self._assumption(given))}, []
            for x in conclusions.args:
                if found := of_analysis(self.write, given, x):
                    proof = self._certified(found, facts)
                else:
                    proof = self._unchecked("the scalar prover", facts, x)
                proof = replace(proof, symbols=proof.symbols | symbols(formula))
                proofs.append(self._lemma(x, proof))
            whole = self._supposing(given, _conjoined(proofs))
            self._analysed[formula] = self._lemma(formula, whole)
        return self._analysed[formula]

    def _lemma(self, formula: Node, proof: Proof) -> Proof:
        """The proof under a name. A symbol that only its middle speaks of is given some value."""
        write, given = self.write, proof.given("goal", "premise", "assumed")
        own = symbols(formula).union(*(x.symbols for x in given))
        order = write.names.ordered(own)
        values = "".join(
            f"let {write.names(x)} : {type_of(x)} := {_any(x)} in "
            for x in write.names.ordered(proof.symbols - own)
        )
        head = write.binders(order) + "".join(x.binder for x in given)
        text = f"{head} :\n  {write(formula)}.\nProof. exact_no_check ({values}{proof.text}). Qed."
        if text not in self._named:
            self._named[text] = write.names.new("line")
            self.lemmas.append((False, f"Lemma {self._named[text]}{text}"))
        used = _applied(self._named[text], *map(write.names, order), *map(_use, given))
        return replace(used, symbols=own)

    def _assumption(self, formula: Node) -> Hypothesis:
        if formula not in self._hypotheses:
            text, own = self.write(formula), symbols(formula)
            text = self._abbreviated("assumed", own, text) if len(text) > _LONG_FORMULA else text
            self._hypotheses[formula] = Hypothesis("assumed", len(self._hypotheses), text, own)
        return self._hypotheses[formula]

    def _abbreviated(self, wish: str, takes: Iterable[Any], text: str, remark: str = "") -> str:
        name, order = self.write.names.new(wish), self.write.names.ordered(takes)
        definition = f"Definition {name}{self.write.binders(order)} : Prop :=\n  {text}."
        self.write.definitions.append(f"{comment(remark)}\n{definition}" if remark else definition)
        return " ".join([name, *map(self.write.names, order)])

    def _granted(self, kind: Any, label: str, formula: Node, variables: frozenset[Any]) -> Proof:
        """A formula that is taken without proof, for all values of these variables."""
        order, own = self.write.names.ordered(variables), symbols(formula) - variables
        if (kind, formula) not in self._hypotheses:
            text, number = self.write.closed(order, self.write(formula)), len(self._hypotheses)
            wish, remark = (words.format(label) for words in _GRANTED[kind])
            name = self._abbreviated(wish, own, text, remark)
            self._hypotheses[kind, formula] = Hypothesis(kind, number, name, own, label, text)
        values = Proof(" ".join(map(self.write.names, order)), variables)
        return _applied(_use(self._hypotheses[kind, formula]), values)

    def _premise(self, theorem: Sequent) -> Proof:
        (source,) = theorem.rests_on
        return self._granted("premise", name_of(source), theorem.formula, free(theorem.formula))

    def _unchecked(self, prover: str, facts: dict[Any, Proof], goal: Node) -> Proof:
        formula = reduce(lambda rest, x: build("implies", x, rest), reversed(facts), goal)
        return _applied(self._granted("goal", prover, formula, symbols(formula)), *facts.values())


def _any(x: Node | Family) -> str:
    if isinstance(x, Family):
        return "fun _ => " * len(x.takes) + ANY[x.gives]
    return ANY[sort(x)]

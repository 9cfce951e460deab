"""The words in which a proof is written: one named fact to a line, with what it follows from."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from verify.arithmetic import InputError
from verify.arithmetic.formula import Formula, Node, Proposition
from verify.logic.kernel import rules
from verify.logic.kernel.definedness import defined
from verify.logic.kernel.language import FALSE, exists
from verify.logic.kernel.rules import Sequent
from verify.logic.kernel.terms import BINDERS, Term, build, proposition, substitute, unfolded
from verify.logic.printing.tex import tex
from verify.logic.statements import Citation, Statement, flattened, name_of
from verify.logic.tactics import schemas
from verify.logic.tactics.calculus import as_scalar
from verify.logic.tactics.context import Context, Fact, Scope
from verify.logic.tactics.transcript import Transcript


@dataclass(eq=False)
class Block(Fact):
    """A fact whose proof takes lines of its own. After them it is cited like any other."""

    goal: Proposition = FALSE
    """What is left to show, once the variables are fixed and the conditions supposed."""
    hypothesis: Any = None
    """The hypothesis of an induction."""
    supposed: Any = None
    """The conditions, which every line may use. Cite this to take a "for all" at other values."""


class Derivation:
    """The ``p`` of a proof. Each method that gives a ``Fact`` is a line.

    A line follows from what it cites, from the conditions of the blocks around it, and from the
    hypotheses and known facts that speak only of its own terms. It may cite a line, a lemma, a
    scalar step, or a term, which stands for its definition.
    """

    def __init__(self, statement: Statement, constants: Sequence[Node], log: Transcript) -> None:
        self.statement, self._log = statement, log
        names = {name_of(x): x for x in constants} | statement.variables
        self._context = Context(names, log.theorem_of, log.settle)
        self._hypotheses = statement.formula.args[0]
        top = self._context.scopes[0]
        top.record(rules.assume(self._hypotheses))
        self._context.know(self.hypotheses)
        self._goals: list[Proposition] = [statement.formula.args[1]]
        self._last: list[list[Fact]] = [[]]
        self._for_definedness: list[Any] = []

    def __getitem__(self, name: str) -> Fact:
        """A hypothesis of the statement, by its name."""
        groups = {each.label: each.parts.values() for each in self.statement.assumptions}
        found = {k: [x] for k, x in self.statement.hypotheses.items()} | groups
        if name not in found:
            raise InputError(f"no hypothesis is {name!r}; there are {list(filter(None, found))}")
        known = [self._context.scopes[0].shown[x] for x in found[name]]
        theorem = rules.conjoin(known) if len(known) > 1 else known[0]
        return Fact(name, theorem.formula, theorem)

    @property
    def hypotheses(self) -> list[Fact]:
        """All the hypotheses of the statement."""
        return [self[name] for name in self.statement.hypotheses]

    def know(self, *facts: Any) -> None:
        """Let later lines of this block use these facts, at each of their terms that they mention.

        It suits signs and ranges, such as π > 0.
        """
        cites = self._cited(facts)
        self._log.cite(cites)
        if self._log.live:
            self._context.know(cites)

    def have(self, goal: Any, *by: Any, witness: Term | None = None, name: str = "") -> Fact:
        """The goal follows by z3. If it says that something exists, give the ``witness``."""
        goal, cites = self._goal(goal), self._cited(by)
        fact = self._begin(Fact(name, goal), cites)
        return self._end(fact, self._derive(goal, cites, witness))

    def use(self, lemma: Any, *by: Any, name: str = "") -> Fact:
        """A lemma's conclusion. Its hypotheses, quantified ones too, follow from the citations."""
        cites = self._cited(by)
        rule, *others = self._context.theorems(lemma)
        if others or rule.formula.op != "implies":
            raise InputError("use takes a lemma with one value for each of its free variables")
        conditions, conclusion = rule.formula.args
        fact = self._begin(Fact(name, conclusion), [lemma, *cites])
        return self._end(fact, rules.modus_ponens(rule, self._derive(conditions, cites)))

    def calculus(self, goal: Any, *given: Any, name: str = "") -> Fact:
        """The goal follows by the scalar prover, which knows exp, log and powers.

        It assumes what is ``given``: earlier lines, and comparisons that hold without a citation.
        If that is too little, it adds those that speak only of the goal's terms.
        """
        goal, items = self._goal(goal), list(flattened(given))
        cites = [x for x in items if isinstance(x, Fact)]
        conditions = [x.formula if isinstance(x, Fact) else proposition(x) for x in items]
        fact = self._begin(Fact(name, goal), cites, "calculus")
        if not self._log.live:
            return self._end(fact, self._derive(goal, []))
        with self._context.scope():
            inner, close = self._context.open(goal)
            scalar, terms = as_scalar(conditions, inner)
            rule = self._log.analysis(scalar, needed=False) if conditions else None
            if not rule:
                wider = dict.fromkeys([*conditions, *self._context.ambient(inner)])
                scalar, terms = as_scalar(list(wider), inner)
                rule = self._log.analysis(scalar)
            rule = rules.instantiate(rule, terms)
            found = rules.modus_ponens(rule, self._derive(rule.formula.args[0], cites))
            settled = self._log.settle(inner, [found], True)
            assert settled
            whole = close(settled)
        return self._end(fact, whole)

    def choose(self, x: Node, condition: Any, *by: Any) -> tuple[Any, Fact]:
        """A value that meets the condition, where the citations show that there is one."""
        some = exists(x, condition)
        existence, value = self.have(some, *by), build("some", *some.args)
        rule = rules.meaning(value)
        fact = self._begin(Fact("", rule.formula.args[1]), [existence])
        assert existence.theorem
        return value, self._end(fact, rules.modus_ponens(rule, existence.theorem))

    def meaning(self, term: Node) -> Fact:
        """The definition of a name, a sum, a maximum or a first time. Citing the term does as well.

        A sum is 0 or a shorter sum and its last term. A maximum bounds each term, and is attained.
        A first time T is at most any t ≥ 0 that meets its condition, and then T meets it too.
        """
        found, body = [rules.meaning(term)], unfolded(term)
        if body is not term and getattr(body, "op", "") in BINDERS and isinstance(body, Formula):
            found.append(rules.meaning(body))
        theorem = rules.conjoin(found)
        return Fact("definition", theorem.formula, theorem)

    @contextmanager
    def show(self, goal: Any, *, name: str = "") -> Iterator[Block]:
        """Prove a goal in several lines, with its variables fixed and its conditions supposed."""
        block = self._begin(Block(name, self._goal(goal)), [])
        with self._inside(block, block.formula) as proved:
            yield block
        self._end(block, proved())

    @contextmanager
    def induction(
        self, goal: Any, *base: Any, downward: bool = False, name: str = ""
    ) -> Iterator[Block]:
        """Prove ``forall(t, t >= start, …)``. The case t = start follows from ``base``.

        The block shows the case t + 1 from ``block.hypothesis``, the case t. Going ``downward``, it
        starts from the upper end, and the block shows the case t − 1.
        """
        goal, step, cites = self._goal(goal), -1 if downward else 1, self._cited(base)
        start = schemas.start_of(goal, step)
        block = self._begin(Block(name, goal), cites, "induction")
        rule = schemas.induction_by_steps(goal, start, step) if self._log.live else None
        t, case = goal.args
        with self._context.scope() as scope:
            x = scope.names[name_of(t)] = self._context.unused(t, goal)
            past, now = step * (x - start) >= 0, substitute(case, {t: x})
            scope.supposed.append(rules.assume(past))
            block.hypothesis = Fact("the hypothesis of the induction", now, rules.assume(now))
            scope.inductive.append(block.hypothesis.theorem)
            with self._inside(block, substitute(case, {t: x + step})) as proved:
                yield block
        if not rule:
            self._end(block, self._derive(goal, []))
            return
        outside, first, onward = rule.formula.args[0].args
        stepped = rules.discharge(rules.discharge(proved(), now), past)
        self._log.turn_to(block, "in its first case,")
        with self._context.scope() as scope:
            none_before = self._derive(outside, [])
            scope.names[name_of(t)] = start
            cases = [none_before, self._derive(first, cites), rules.generalise(stepped, onward, x)]
        self._end(block, rules.modus_ponens(rule, rules.conjoin(cases)))

    @contextmanager
    def strong_induction(
        self, goal: Any, measure: Term | None = None, *, name: str = ""
    ) -> Iterator[Block]:
        """Prove ``forall(s, …)``, given the cases at which 0 ≤ measure < its value here.

        The measure is s itself unless another is given. ``block.hypothesis(s=s - 1)`` is a case.
        """
        goal = self._goal(goal)
        if goal.op != "forall":
            raise InputError("an induction needs a goal of the form forall(s, …)")
        block, (s, case) = self._begin(Block(name, goal), [], "strong induction"), goal.args
        with self._context.scope() as scope:
            x = scope.names[name_of(s)] = self._context.unused(s, goal)
            size = substitute(s if measure is None else measure, {s: x})
            smaller = rules.assume(rules.smaller_cases(goal, x, size))
            block.hypothesis = Fact("the hypothesis of the induction", smaller.formula, smaller)
            scope.inductive.append(smaller)
            with self._inside(block, substitute(case, {s: x})) as proved:
                yield block
        self._end(block, rules.induction(proved(), goal, x, size))

    @contextmanager
    def each_term(self, goal: Any, i: Formula | None = None, *, name: str = "") -> Iterator[Block]:
        """Compare multiples of sums over one range. The block compares their terms at index i.

        Whatever is added to the sums, such as n·c, is shared out equally among the terms.
        """
        block = self._begin(Block(name, self._goal(goal)), [], "term by term")
        rule = schemas.termwise(block.formula, i)
        with self._inside(block, rule.formula.args[0]) as proved:
            yield block
        self._log.turn_to(block, "as the sum of its terms,")
        whole = rules.modus_ponens(rule, proved())
        if (share := schemas.shared_out(block.formula)) is not None:
            from verify.logic.library.sums import sum_of_constant  # which is proved with this class

            counted = sum_of_constant(**dict(zip(("c", "low", "high"), share.args[1:])))
            self._log.cite([counted])
            cites = [Fact("", whole.formula, whole), counted]
            self._end(block, self._derive(block.formula, cites))
        else:
            self._end(block, self._log.settle(block.formula, [whole], True))

    def termwise(self, goal: Any, *by: Any, over: Any = None, name: str = "") -> Fact:
        """``each_term`` in one line. For nested sums, ``over`` lists an index for each level."""
        with ExitStack() as stack:
            blocks: list[Block] = []
            for i in flattened([over]):
                inner = blocks[-1].goal if blocks else goal
                blocks.append(stack.enter_context(self.each_term(inner, i, name=name)))
            self.qed(*by)
        self._log.fold(blocks[0], self._cited(by))
        return blocks[0]

    def qed(self, *by: Any, witness: Term | None = None) -> None:
        """The goal of this block, or the statement's conclusion, follows from the citations.

        A block that does not end so cites its last line.
        """
        goal = self._goals[-1]
        whole = len(self._goals) == 1
        for part in goal.args if whole else [goal]:
            if not self._context.shown(part):
                self.have(part, *by, witness=witness)

    def defined(self, *by: Any) -> None:
        """Cite what shows that the conclusion's quotients, logarithms and first times exist."""
        self._for_definedness += self._cited(by)

    def finish(self) -> tuple[Sequent, Sequent]:
        """The statement, and that its conclusion is defined."""
        goal = self._goals[0]
        self.qed(*self._last[0][-1:])
        whole = rules.conjoin([self._derive(part, []) for part in goal.args])
        self._log.turn_to(None, "that the conclusion is defined")
        self.know(*self._for_definedness)
        has_value = self._derive(defined(goal), self._for_definedness)
        return rules.discharge(whole, self._hypotheses), rules.discharge(
            has_value, self._hypotheses
        )

    @contextmanager
    def _inside(self, block: Block, goal: Proposition) -> Iterator[Callable[[], Sequent]]:
        proved: list[Sequent] = []
        with self._context.scope() as scope, self._log.nested():
            block.goal, close = self._context.open(goal)
            if block.goal.op == "not":
                close = self._refuting(block, scope, close)
            block.supposed = _conjoined("the conditions", scope.supposed)
            self._goals.append(block.goal)
            self._last.append([block.hypothesis] if block.hypothesis else [])
            yield lambda: proved[0]
            self.qed(*self._last[-1][-1:], *[block.hypothesis] * bool(block.hypothesis))
            proved.append(close(self._derive(block.goal, [])))
            del self._goals[-1], self._last[-1]

    def _refuting(self, block: Block, scope: Scope, close: Callable[..., Sequent]) -> Any:
        """To show that something is false, suppose it, and show a contradiction."""
        denial, block.goal = block.goal, FALSE
        scope.supposed.append(scope.record(rules.assume(denial.args[0])))
        return lambda absurd: close(
            self._log.settle(denial, [rules.discharge(absurd, denial.args[0])], True)
        )

    def _derive(self, goal: Proposition, by: Sequence[Any], witness: Any = None) -> Sequent:
        if self._log.live:
            return self._context.derive(goal, by, witness)
        return rules.postulate(goal, None)

    def _goal(self, goal: Any) -> Proposition:
        if not isinstance(goal, str):
            return proposition(goal)
        if goal not in self.statement.conclusions:
            raise InputError(f"no conclusion is {goal!r}: {list(self.statement.conclusions)}")
        return self.statement.conclusions[goal]

    def _cited(self, by: Sequence[Any]) -> list[Any]:
        if stated := [x for x in flattened(by) if isinstance(x, Proposition)]:
            raise InputError(f"${tex(stated[0])}$ is cited, but is no fact; show it with have")
        cites = [self.meaning(x) if isinstance(x, Node) else x for x in flattened(by)]
        for fact in (x.source if isinstance(x, Citation) else x for x in cites):
            if self._log.is_line(fact) and not self._context.shown(fact.formula):
                raise InputError(f"line {fact.name} is in a block that has ended, or has yet to")
        return cites

    def _begin(self, fact: Any, cites: Sequence[Any], rule: str = "") -> Any:
        self._log.begin(fact, cites, rule)
        return fact

    def _end(self, fact: Fact, theorem: Sequent | None) -> Fact:
        assert theorem
        fact.theorem = self._context.scopes[-1].record(theorem)
        self._last[-1].append(fact)
        return fact


def _conjoined(name: str, theorems: Sequence[Sequent]) -> Fact:
    theorem = rules.conjoin(theorems)
    return Fact(name, theorem.formula, theorem)

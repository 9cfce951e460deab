"""The words in which a proof is written: one named fact to a line, with what it follows from."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from typing import Any, TypeAlias

from verify.arithmetic import InputError
from verify.arithmetic.formula import Formula, Node, Proposition, Relation
from verify.logic.kernel import rules
from verify.logic.kernel.definedness import defined, finite
from verify.logic.kernel.language import FALSE, TRUE, Clause, exists, real
from verify.logic.kernel.rules import Sequent
from verify.logic.kernel.terms import Term, build, free, proposition, substitute
from verify.logic.printing.tex import tex
from verify.logic.statements import (
    Assumption,
    Citable,
    Scope,
    Stated,
    Statement,
    citation,
    flattened,
    name_of,
)
from verify.logic.tactics import schemas
from verify.logic.tactics.citations import meaning_of
from verify.logic.tactics.failures import Stuck
from verify.logic.tactics.matching import is_opaque
from verify.logic.tactics.methods import Prover
from verify.logic.tactics.transcript import Block, Fact, Transcript

prev = real("the term before", r"\ldots")
"""In a link of a chain, the term that the link before it ended with."""
Goal: TypeAlias = Clause | str
"""A proposition, or the label of one of the statement's conclusions."""
Reason: TypeAlias = "Citable | Assumption | Node | Sequence[Any]"
"""A line, a lemma, a hypothesis, a term, which stands for its definition, or a list of those."""


class Derivation:
    """The ``p`` of a proof. Each method that gives a ``Fact`` is a line.

    A line follows from what it cites, from the conditions of the blocks around it, and from the
    hypotheses and known facts that speak only of its own terms. If those are too little, it is
    tried with the earlier lines as well.
    """

    def __init__(self, statement: Statement, scope: Scope | None, log: Transcript) -> None:
        self.statement, self._log = statement, log
        constants = scope.inherited("constants") if scope else []
        self._context = Prover({name_of(x): x for x in constants} | statement.variables, log)
        self._hypotheses = statement.formula.args[0]
        self._context.frames[0].record(rules.assume(self._hypotheses))
        self._context.hypotheses = self.hypotheses
        self._context.know(self.hypotheses)
        self._context.frames[0].goal = statement.formula.args[1]
        self._for_definedness: list[Any] = []
        self.know(scope.inherited("facts") if scope else [])

    def __getitem__(self, name: str | Proposition) -> Fact:
        """A hypothesis of the statement, by its name or as its formula."""
        if not isinstance(name, str):
            return self._shown(name)
        groups = {each.label: each.parts.values() for each in self.statement.assumptions}
        found = {k: [x] for k, x in self.statement.hypotheses.items()} | groups
        if name not in found:
            raise InputError(f"no hypothesis is {name!r}; there are {list(filter(None, found))}")
        known = [self._context.frames[0].shown[x] for x in found[name]]
        return Fact.of(rules.conjoin(known) if len(known) > 1 else known[0], name)

    @property
    def hypotheses(self) -> list[Fact]:
        """All the hypotheses of the statement."""
        return [self[name] for name in self.statement.hypotheses]

    def know(self, *facts: Reason) -> None:
        """Let later lines of this block use these facts, at each of their terms that they mention.

        It suits signs and ranges, such as π > 0.
        """
        cites = self._cited(facts)
        self._log.cite(cites)
        if self._log.live:
            self._context.know(cites)

    def have(self, goal: Goal, *by: Reason, witness: Term | None = None, name: str = "") -> Fact:
        """The goal follows. If it says that something exists, give the ``witness``.

        z3 is asked first. Then sums are compared term by term, and exp, log and powers go to the
        scalar prover for a few short tries; ``calculus`` tries harder.
        """
        goal, cites = self._goal(goal), self._cited(by)
        fact = self._log.begin(Fact(name, goal), cites)
        return self._end(fact, self._derive(goal, cites, witness))

    def calc(self, start: Term, *links: Proposition | tuple[Any, ...], name: str = "") -> Fact:
        """A chain of comparisons from ``start``, which gives that of its two ends.

        A link is ``prev <= x``, or ``(prev <= x, *reasons)``; ``prev`` is the term before.
        """
        steps, term = [], start
        for link, *reasons in (x if isinstance(x, tuple) else [x] for x in links):
            if not isinstance(link, Relation) or link.lhs is not prev or prev in free(link.rhs):
                raise InputError(
                    "a link of a chain is written as prev <= x, or as (prev <= x, reason)"
                )
            steps.append((proposition(Relation(term, link.op, link.rhs)), reasons))
            term = link.rhs
        signs = {link.op for link, _ in steps} - {"="}
        if not steps or not (signs <= {"<", "≤"} or signs <= {">", "≥"}):
            raise InputError("a chain needs links, all of which point the same way")
        fact = self._log.begin(
            Fact(name, Relation(start, min(signs, default="="), term)), [], "calc"
        )
        with self._context.frame(), self._log.nested():
            found = [self.have(link, *reasons).theorem for link, reasons in steps]
        self._log.current = fact, "as the sum of its links,"
        return self._end(fact, self._follows(fact.formula, found))

    def use(self, lemma: Citable, *by: Reason, name: str = "") -> Fact:
        """A lemma's conclusion. Its hypotheses, quantified ones too, follow from the citations."""
        cites = self._cited(by)
        rule, *others = self._context.theorems(lemma)
        if others or rule.formula.op != "implies":
            raise InputError("use takes a lemma with one value for each of its free variables")
        conditions, conclusion = rule.formula.args
        fact = self._log.begin(Fact(name, conclusion), [lemma, *cites])
        return self._end(fact, rules.modus_ponens(rule, self._derive(conditions, cites)))

    def calculus(self, goal: Goal, *given: Fact | Clause | Sequence[Any], name: str = "") -> Fact:
        """The goal follows by the scalar prover, which knows exp, log and powers.

        It assumes what is ``given``: earlier lines, and comparisons that hold without a citation.
        If that is too little, it adds those that speak only of the goal's terms.
        """
        goal, items = self._goal(goal), list(flattened(given))
        cites = [x for x in items if isinstance(x, Fact)]
        conditions = [x.formula if isinstance(x, Fact) else proposition(x) for x in items]
        fact = self._log.begin(Fact(name, goal), cites, "calculus")
        return self._end(fact, self._or_fail(self._context.by_calculus, goal, cites, conditions))

    def choose(self, x: Node, condition: Clause, *by: Reason) -> tuple[Any, Fact]:
        """A value that meets the condition, where the citations show that there is one."""
        some = exists(x, condition)
        existence, value = self.have(some, *by), build("some", *some.args)
        rule = rules.meaning(value)
        fact = self._log.begin(Fact("", rule.formula.args[1]), [existence])
        assert existence.theorem
        return value, self._end(fact, rules.modus_ponens(rule, existence.theorem))

    def meaning(self, term: Node) -> Fact:
        """The definition of a term. Citing the term does as well.

        A sum is 0 or a shorter sum and its last term. A maximum bounds each term, and its argmax
        attains it. A first time T is at most any t ≥ 0 that meets its condition, and then T meets
        it too. A recursion is its start, or a step from the term before. A supremum is the least
        upper bound.
        """
        return Fact.of(meaning_of(term), "definition")

    @contextmanager
    def show(self, goal: Goal, *, name: str = "") -> Iterator[Block]:
        """Prove a goal in several lines, with its variables fixed and its conditions supposed."""
        block = self._log.begin(Block(name, self._goal(goal)))
        with self._inside(block, block.formula) as proved:
            yield block
        self._end(block, proved())

    @contextmanager
    def induction(
        self, goal: Goal, *base: Reason, downward: bool = False, name: str = ""
    ) -> Iterator[Block]:
        """Prove ``forall(t, t >= start, …)``. The case t = start follows from ``base``.

        The block shows the case t + 1 from ``block.hypothesis``, the case t. Going ``downward``, it
        starts from the upper end, and the block shows the case t − 1.
        """
        goal, step, cites = self._goal(goal), -1 if downward else 1, self._cited(base)
        start = schemas.start_of(goal, step)
        block = self._log.begin(Block(name, goal), cites, "induction")
        rule = schemas.induction_by_steps(goal, start, step) if self._log.live else None
        t, case = goal.args
        with self._context.frame() as frame:
            x = self._context.fix(t, goal)
            past, now = step * (x - start) >= 0, substitute(case, {t: x})
            frame.supposed.append(rules.assume(past))
            with self._inside(block, substitute(case, {t: x + step}), now) as proved:
                yield block
        if not rule:
            self._end(block, self._derive(goal, []))
            return
        outside, first, onward = rule.formula.args[0].args
        stepped = rules.discharge(rules.discharge(proved(), now), past)
        self._log.current = block, "in its first case,"
        with self._context.frame() as frame:
            none_before = self._derive(outside, [])
            frame.names[name_of(t)] = start
            cases = [none_before, self._derive(first, cites), rules.generalise(stepped, onward, x)]
        self._end(block, rules.modus_ponens(rule, rules.conjoin(cases)))

    @contextmanager
    def strong_induction(
        self, goal: Goal, measure: Term | None = None, *, name: str = ""
    ) -> Iterator[Block]:
        """Prove ``forall(s, …)``, given the cases at which 0 ≤ measure < its value here.

        The measure is s itself unless another is given. ``block.hypothesis(s=s - 1)`` is a case.
        """
        goal = self._goal(goal)
        if goal.op != "forall":
            raise InputError("an induction needs a goal of the form forall(s, …)")
        block, (s, case) = self._log.begin(Block(name, goal), [], "strong induction"), goal.args
        with self._context.frame():
            x = self._context.fix(s, goal)
            size = substitute(s if measure is None else measure, {s: x})
            smaller = rules.smaller_cases(goal, x, size)
            with self._inside(block, substitute(case, {s: x}), smaller) as proved:
                yield block
        self._end(block, rules.induction(proved(), goal, x, size))

    @contextmanager
    def each_term(self, goal: Goal, i: Formula | None = None, *, name: str = "") -> Iterator[Block]:
        """Compare multiples of sums over one range. The block compares their terms at index i.

        Whatever is added to the sums, such as n·c, is shared out equally among the terms.
        """
        block = self._log.begin(Block(name, self._goal(goal)), [], "term by term")
        rule, shares = schemas.termwise(block.formula, i)
        with self._inside(block, rule.formula.args[0]) as proved:
            yield block
        self._log.current = block, "as the sum of its terms,"
        whole = [rules.modus_ponens(rule, proved()), *shares]
        if shares:
            self._end(block, self._derive(block.formula, list(map(Fact.of, whole))))
        else:
            self._end(block, self._follows(block.formula, whole))

    def termwise(self, goal: Goal, *by: Reason, over: Any = None, name: str = "") -> Fact:
        """``each_term`` in one line. For nested sums, ``over`` lists an index for each level."""
        with ExitStack() as stack:
            blocks: list[Block] = []
            for i in flattened([over]):
                inner = blocks[-1].goal if blocks else goal
                blocks.append(stack.enter_context(self.each_term(inner, i, name=name)))
            self.qed(*by)
        del self._log.lines[self._log.lines.index(blocks[0]) + 1 :]  # it is shown as one line
        blocks[0].sources = self._log.cite(self._cited(by))
        return blocks[0]

    def qed(self, *by: Reason, witness: Term | None = None) -> None:
        """The goal of this block, or the statement's conclusion, follows from the citations.

        A block that does not end so cites its last line.
        """
        *outer, frame = self._context.frames
        for part in [frame.goal] if outer else frame.goal.args:
            if not self._context.shown(part):
                self.have(part, *by, witness=witness)

    def defined(self, *by: Reason) -> None:
        """Cite what shows that the conclusion's quotients, logarithms and first times exist."""
        self._for_definedness += self._cited(by)

    def finish(self) -> tuple[Sequent, Sequent]:
        """The statement, and the kernel's obligations for it."""
        goal = self.statement.formula.args[1]
        self.qed(*self._context.frames[0].lines[-1:])
        whole = rules.conjoin([self._derive(part, []) for part in goal.args])
        self._log.current = None, "that the conclusion is defined"
        self.know(*self._for_definedness)
        has_value = self._derive(defined(goal), self._for_definedness)
        whole, has_value = (rules.discharge(x, self._hypotheses) for x in (whole, has_value))
        return whole, rules.conjoin([has_value, self._times_come()])

    def _times_come(self) -> Sequent:
        """A hypothesis cannot vouch for its own first times, so only lemmas are known here."""
        if (goal := finite(self._hypotheses.args)) is TRUE:
            return rules.conjoin([])
        self._log.current = None, "that each first time in a hypothesis is reached"
        outer = self._context
        self._context = Prover(outer.frames[0].names, self._log)
        lemmas, cites = (
            [x for x in each if not isinstance(citation(x).source, Fact)]
            for each in (outer.known, self._for_definedness)
        )
        rest, close = self._context.open(goal)
        if self._log.live:
            self._context.know([*map(Fact.of, self._context.frames[0].supposed), *lemmas])
        return close(self._derive(rest, cites))

    @contextmanager
    def _inside(
        self, block: Block, goal: Proposition, hypothesis: Proposition | None = None
    ) -> Iterator[Callable[[], Sequent]]:
        """The lines of a block. To show that something is false, they refute it."""
        with self._context.frame() as frame, self._log.nested():
            if hypothesis is not None:
                frame.inductive.append(rules.assume(hypothesis))
                block.hypothesis = Fact.of(frame.inductive[0], "the hypothesis of the induction")
            inner, close = self._context.open(goal, opaque=True)
            if inner.op == "not":
                self._context.suppose(inner.args[0])
            block.goal = frame.goal = FALSE if inner.op == "not" else inner
            block.supposed = Fact.of(rules.conjoin(frame.supposed), "the conditions")
            yield lambda: close(proved)
            self.qed(*frame.lines[-1:], *filter(None, [block.hypothesis]))
            proved: Sequent = self._derive(frame.goal, [])
            if inner.op == "not":
                proved = self._follows(inner, [rules.discharge(proved, inner.args[0])])

    def _derive(self, goal: Proposition, by: Sequence[Any], witness: Any = None) -> Sequent:
        return self._or_fail(self._context.by_any, goal, by, witness)

    def _follows(self, goal: Proposition, facts: Sequence[Any]) -> Sequent:
        return self._or_fail(lambda *_: self._context.follows(goal, facts), goal, [])

    def _or_fail(
        self, prove: Callable[..., Sequent], goal: Proposition, by: Sequence[Any], *more: Any
    ) -> Sequent:
        if not self._log.live:
            return rules.postulate(goal, None)
        try:
            return prove(goal, by, *more)
        except Stuck as stuck:
            closers: list[str] = []
            with suppress(InputError):  # a lemma that does not fit is not suggested
                closers += islice(self._context.closers(goal, by), 3)
            return self._log.fail(stuck, goal, closers)

    def _goal(self, goal: Goal) -> Proposition:
        if not isinstance(goal, str):
            return proposition(goal)
        if goal not in self.statement.conclusions:
            raise InputError(f"no conclusion is {goal!r}: {list(self.statement.conclusions)}")
        return self.statement.conclusions[goal]

    def _cited(self, by: Sequence[Any]) -> list[Any]:
        cites = [y for x in flattened(by) for y in self._facts(x)]
        for fact in (citation(x).source for x in cites):
            if isinstance(fact, Fact) and fact.place and not self._context.shown(fact.formula):
                raise InputError(f"line {fact.name} is in a block that has ended, or has yet to")
        return cites

    def _facts(self, reason: Any) -> list[Any]:
        if isinstance(reason, Assumption):
            return [self[name] for name in reason.parts]
        if isinstance(reason, Proposition) and not is_opaque(reason):
            return [self._shown(reason)]
        return [self.meaning(reason) if isinstance(reason, Node) else reason]

    def _shown(self, formula: Proposition) -> Fact:
        if not (shown := self._context.shown(formula)):
            raise InputError(f"${tex(formula)}$ is cited, but is no fact; show it with have")
        return Fact.of(shown, f"${tex(formula)}$")

    def _end(self, fact: Fact, theorem: Sequent) -> Fact:
        fact.theorem = self._context.frames[-1].record(theorem)
        self._context.frames[-1].lines.append(fact)
        return fact


Stating: TypeAlias = Generator[Stated, Derivation, None]
"""The type of a theorem's function. It yields a statement, and may then be given ``p``."""

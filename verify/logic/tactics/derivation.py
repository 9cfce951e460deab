"""The words in which a proof is written: one named fact to a line, with what it follows from."""

from __future__ import annotations

import functools
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from typing import Any, TypeAlias

from verify.arithmetic import InputError
from verify.arithmetic.formula import Formula, Node, Proposition
from verify.logic.kernel import rules
from verify.logic.kernel.definedness import defined, finite
from verify.logic.kernel.language import FALSE, TRUE, Clause, exists
from verify.logic.kernel.rules import Sequent
from verify.logic.kernel.terms import Term, build, proposition, substitute
from verify.logic.printing.tex import tex
from verify.logic.statements import (
    Assumption,
    Citable,
    Citation,
    Scope,
    Stated,
    Statement,
    flattened,
    name_of,
)
from verify.logic.tactics import methods, schemas
from verify.logic.tactics.chains import links_of
from verify.logic.tactics.context import Context
from verify.logic.tactics.facts import Block, Fact, Frame
from verify.logic.tactics.failures import Stuck
from verify.logic.tactics.meanings import is_opaque, meaning_of
from verify.logic.tactics.transcript import Transcript

Goal: TypeAlias = Clause | str
"""A proposition, or the label of one of the statement's conclusions."""
Reason: TypeAlias = "Citable | Citation | Assumption | Node | Sequence[Any]"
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
        self._context = Context({name_of(x): x for x in constants} | statement.variables, log)
        self._hypotheses = statement.formula.args[0]
        self._context.frames[0].record(rules.assume(self._hypotheses))
        self._context.hypotheses = self.hypotheses
        self._context.know(self.hypotheses)
        self._goals: list[Proposition] = [statement.formula.args[1]]
        self._last: list[list[Fact]] = [[]]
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
        fact = self._begin(Fact(name, goal), cites)
        return self._end(fact, self._derive(goal, cites, witness))

    def calc(self, start: Term, *links: Proposition | tuple[Any, ...], name: str = "") -> Fact:
        """A chain of comparisons from ``start``, which gives that of its two ends.

        A link is ``prev <= x``, or ``(prev <= x, *reasons)``; ``prev`` is the term before.
        """
        whole, steps = links_of(start, links)
        fact = self._begin(Fact(name, whole), [], "calc")
        with self._context.frame(), self._log.nested():
            found = [self.have(link, *reasons).theorem for link, reasons in steps]
        self._log.turn_to(fact, "as the sum of its links,")
        return self._end(fact, self._follows(whole, found))

    def use(self, lemma: Citable | Citation, *by: Reason, name: str = "") -> Fact:
        """A lemma's conclusion. Its hypotheses, quantified ones too, follow from the citations."""
        cites = self._cited(by)
        rule, *others = self._context.theorems(lemma)
        if others or rule.formula.op != "implies":
            raise InputError("use takes a lemma with one value for each of its free variables")
        conditions, conclusion = rule.formula.args
        fact = self._begin(Fact(name, conclusion), [lemma, *cites])
        return self._end(fact, rules.modus_ponens(rule, self._derive(conditions, cites)))

    def calculus(self, goal: Goal, *given: Fact | Clause | Sequence[Any], name: str = "") -> Fact:
        """The goal follows by the scalar prover, which knows exp, log and powers.

        It assumes what is ``given``: earlier lines, and comparisons that hold without a citation.
        If that is too little, it adds those that speak only of the goal's terms.
        """
        goal, items = self._goal(goal), list(flattened(given))
        cites = [x for x in items if isinstance(x, Fact)]
        conditions = [x.formula if isinstance(x, Fact) else proposition(x) for x in items]
        fact = self._begin(Fact(name, goal), cites, "calculus")
        prove = functools.partial(methods.by_calculus, self._context, goal, conditions, cites)
        return self._end(fact, self._or_fail(goal, cites, prove))

    def choose(self, x: Node, condition: Clause, *by: Reason) -> tuple[Any, Fact]:
        """A value that meets the condition, where the citations show that there is one."""
        some = exists(x, condition)
        existence, value = self.have(some, *by), build("some", *some.args)
        rule = rules.meaning(value)
        fact = self._begin(Fact("", rule.formula.args[1]), [existence])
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
        block = self._begin(Block(name, self._goal(goal)), [])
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
        block = self._begin(Block(name, goal), cites, "induction")
        rule = schemas.induction_by_steps(goal, start, step) if self._log.live else None
        t, case = goal.args
        with self._context.frame() as frame:
            x = frame.names[name_of(t)] = self._context.unused(t, goal)
            past, now = step * (x - start) >= 0, substitute(case, {t: x})
            frame.supposed.append(rules.assume(past))
            block.hypothesis = Fact("the hypothesis of the induction", now, rules.assume(now))
            frame.inductive.append(block.hypothesis.theorem)
            with self._inside(block, substitute(case, {t: x + step})) as proved:
                yield block
        if not rule:
            self._end(block, self._derive(goal, []))
            return
        outside, first, onward = rule.formula.args[0].args
        stepped = rules.discharge(rules.discharge(proved(), now), past)
        self._log.turn_to(block, "in its first case,")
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
        block, (s, case) = self._begin(Block(name, goal), [], "strong induction"), goal.args
        with self._context.frame() as frame:
            x = frame.names[name_of(s)] = self._context.unused(s, goal)
            size = substitute(s if measure is None else measure, {s: x})
            smaller = rules.assume(rules.smaller_cases(goal, x, size))
            block.hypothesis = Fact("the hypothesis of the induction", smaller.formula, smaller)
            frame.inductive.append(smaller)
            with self._inside(block, substitute(case, {s: x})) as proved:
                yield block
        self._end(block, rules.induction(proved(), goal, x, size))

    @contextmanager
    def each_term(self, goal: Goal, i: Formula | None = None, *, name: str = "") -> Iterator[Block]:
        """Compare multiples of sums over one range. The block compares their terms at index i.

        Whatever is added to the sums, such as n·c, is shared out equally among the terms.
        """
        block = self._begin(Block(name, self._goal(goal)), [], "term by term")
        rule = schemas.termwise(block.formula, i)
        with self._inside(block, rule.formula.args[0]) as proved:
            yield block
        self._log.turn_to(block, "as the sum of its terms,")
        whole = schemas.summed(block.formula, rules.modus_ponens(rule, proved()))
        if whole[1:]:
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
        self._log.fold(blocks[0], self._cited(by))
        return blocks[0]

    def qed(self, *by: Reason, witness: Term | None = None) -> None:
        """The goal of this block, or the statement's conclusion, follows from the citations.

        A block that does not end so cites its last line.
        """
        goal = self._goals[-1]
        whole = len(self._goals) == 1
        for part in goal.args if whole else [goal]:
            if not self._context.shown(part):
                self.have(part, *by, witness=witness)

    def defined(self, *by: Reason) -> None:
        """Cite what shows that the conclusion's quotients, logarithms and first times exist."""
        self._for_definedness += self._cited(by)

    def finish(self) -> tuple[Sequent, Sequent]:
        """The statement, and the kernel's obligations for it."""
        goal = self._goals[0]
        self.qed(*self._last[0][-1:])
        whole = rules.conjoin([self._derive(part, []) for part in goal.args])
        self._log.turn_to(None, "that the conclusion is defined")
        self.know(*self._for_definedness)
        has_value = self._derive(defined(goal), self._for_definedness)
        whole, has_value = (rules.discharge(x, self._hypotheses) for x in (whole, has_value))
        return whole, rules.conjoin([has_value, self._times_come()])

    def _times_come(self) -> Sequent:
        """A hypothesis cannot vouch for its own first times, so only lemmas are known here."""
        if (goal := finite(self._hypotheses.args)) is TRUE:
            return rules.conjoin([])
        self._log.turn_to(None, "that each first time in a hypothesis is reached")
        outer = self._context
        self._context = Context(outer.frames[0].names, self._log)
        lemmas, cites = (
            [x for x in each if not isinstance(getattr(x, "source", x), Fact)]
            for each in (outer.known, self._for_definedness)
        )
        rest, close = self._context.open(goal)
        if self._log.live:
            self._context.know([*map(Fact.of, self._context.frames[0].supposed), *lemmas])
        return close(self._derive(rest, cites))

    @contextmanager
    def _inside(self, block: Block, goal: Proposition) -> Iterator[Callable[[], Sequent]]:
        proved: list[Sequent] = []
        with self._context.frame() as frame, self._log.nested():
            block.goal, close = self._context.open(goal, opaque=True)
            if block.goal.op == "not":
                close = self._refuting(block, frame, close)
            block.supposed = Fact.of(rules.conjoin(frame.supposed), "the conditions")
            self._goals.append(block.goal)
            self._last.append([block.hypothesis] if block.hypothesis else [])
            yield lambda: proved[0]
            self.qed(*self._last[-1][-1:], *[block.hypothesis] * bool(block.hypothesis))
            proved.append(close(self._derive(block.goal, [])))
            del self._goals[-1], self._last[-1]

    def _refuting(self, block: Block, frame: Frame, close: Callable[..., Sequent]) -> Any:
        """To show that something is false, suppose it, and show a contradiction."""
        denial, block.goal = block.goal, FALSE
        frame.supposed.append(frame.record(rules.assume(denial.args[0])))
        return lambda absurd: close(
            self._follows(denial, [rules.discharge(absurd, denial.args[0])])
        )

    def _derive(self, goal: Proposition, by: Sequence[Any], witness: Any = None) -> Sequent:
        prove = functools.partial(methods.by_any, self._context, goal, by, witness)
        return self._or_fail(goal, by, prove)

    def _follows(self, goal: Proposition, facts: Sequence[Any]) -> Sequent:
        return self._or_fail(goal, [], lambda: self._context.follows(goal, facts))

    def _or_fail(self, goal: Proposition, by: Sequence[Any], prove: Callable[..., Any]) -> Sequent:
        if not self._log.live:
            return rules.postulate(goal, None)
        try:
            return prove()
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
        for fact in (x.source if isinstance(x, Citation) else x for x in cites):
            if self._log.is_line(fact) and not self._context.shown(fact.formula):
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

    def _begin(self, fact: Any, cites: Sequence[Any], rule: str = "") -> Any:
        self._log.begin(fact, cites, rule)
        return fact

    def _end(self, fact: Fact, theorem: Sequent | None) -> Fact:
        assert theorem
        fact.theorem = self._context.frames[-1].record(theorem)
        self._context.frames[-1].lines.append(fact)
        self._last[-1].append(fact)
        return fact


Stating: TypeAlias = Generator[Stated, Derivation, None]
"""The type of a theorem's function. It yields a statement, and may then be given ``p``."""

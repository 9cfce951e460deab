"""From a claim and a budget to a verdict."""

import math
from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace
from typing import Any

from hypothesis.strategies import SearchStrategy

from verify.arithmetic import Real, Undecided, precision
from verify.claims.clauses import unreached
from verify.claims.evaluation import explain
from verify.claims.proving.default_instances import Proposals, is_default
from verify.claims.record import EXAMPLES, About, Budget, Claim
from verify.claims.results import Result, Verdict, merge
from verify.search import corpus
from verify.search.group_cache import forget
from verify.search.premises import examined
from verify.search.search import ENOUGH, Search, generator_of
from verify.search.tape import Script, script_of
from verify.search.timeout import OutOfTime, Timeout

FOIL_EXAMPLES = 2000
"""A foil that outlasts this many examples and a whole climb has survived, whatever the budget."""
SHARD_EXAMPLES = 500
MAX_SHARDS = 64
DEEP_ROUND = 50
"""The examples to a round in the deeper profile, whose instances are larger."""

_OUR_FAULT = (
    "the search found a counterexample to a theorem that the kernel proved from no premise. "
    "Unless the setting binds a defined name to something else, that is a fault in verify: "
    "please report it"
)

_Check = Generator[None, None, Result]
"""A check that pauses after each round, if it has several."""


def shards(claim: Claim, budget: Budget) -> int:
    """How many pieces the search splits into. It never depends on the number of workers."""
    if claim.erratum or isinstance(claim.given, list | tuple):
        return 1
    return min(MAX_SHARDS, math.ceil(budget.examples / SHARD_EXAMPLES))


def check(claim: Claim, budget: Budget | None = None, subject: Any = None) -> Result:
    """Check a claim on generated instances, or on a ``subject`` of the caller's own (an MDP)."""
    budget = budget or Budget()
    count = shards(claim, budget)
    return merge([check_shard(claim, budget, k, subject) for k in range(count)], count)


def blank(claim: Claim, shard: int = 0, reason: str = "") -> Result:
    """The result of a check that did not finish."""
    return Result(
        claim.id,
        Verdict.UNDECIDED,
        repair=claim.repair,
        uses=claim.uses,
        method=claim.method,
        reason=reason,
        shard=shard,
    )


def takes_turns(claim: Claim, budget: Budget) -> bool:
    """Whether the claim's shards are cheaper when they are checked together with its group's."""
    return len(_rounds(claim, _share(claim, budget, 0))) > 1


def check_shard(claim: Claim, budget: Budget, shard: int, subject: Any = None) -> Result:
    """One piece of the search. Shard 0 also takes the edges, proof, foil and figures."""
    return next(check_together([claim], budget, shard, subject))


def check_together(
    claims: Iterable[Claim], budget: Budget, shard: int, subject: Any = None
) -> Iterator[Result]:
    """One shard of each claim, as it finishes, with the result that the claim has alone.

    The claims take turns, a round each, and what they shared in a round is then forgotten.
    """
    waiting = [(c, _check(c, budget, shard, subject), Timeout(budget.seconds)) for c in claims]
    paused = False
    while waiting:
        this_round, waiting = waiting, []
        for claim, turns, allowance in this_round:
            try:
                with allowance.spending(), precision(budget.digits):
                    _advance(turns)
            except StopIteration as finished:
                yield finished.value
            except OutOfTime:
                yield blank(claim, shard, f"it ran past its time limit of {budget.seconds} s")
            except (Exception, SystemExit) as error:
                yield blank(claim, shard, f"outside the claim's body, {explain(error, claim)}")
            else:
                paused = True
                waiting.append((claim, turns, allowance))
        # After a search of one round, the group's other claims may be still to come.
        if paused:
            forget()


def _advance(check: _Check) -> None:
    next(check)


# CPython keeps frames in chunks of 16 kB, and maps a new one at each call that crosses an end. That
# is a tenth of a check's time. A frame this large brings a chunk with room for all beneath it.
_advance.__code__ = _advance.__code__.replace(co_stacksize=2**15)


def _share(claim: Claim, budget: Budget, shard: int) -> Budget:
    examples = math.ceil(budget.examples / shards(claim, budget))
    return replace(budget, examples=examples, seed=budget.seed * MAX_SHARDS + shard)


def _rounds(claim: Claim, budget: Budget) -> list[Budget]:
    """A pool that a group shares is drawn a little at a time; any other generator, at once."""
    if claim.erratum or not (claim.group and callable(claim.given)):
        return [budget]
    size = DEEP_ROUND if budget.deep else EXAMPLES
    return [
        replace(budget, examples=min(size, budget.examples - done), seed=budget.seed + (done << 64))
        for done in range(0, budget.examples, size)
    ]


def _in_rounds(search: Search, budget: Budget) -> Iterator[None]:
    rounds = _rounds(search.claim, budget)
    for part in rounds:
        if not search.counterexample:
            search.run(search.claim.given, part, search.claim.effort)
            if len(rounds) > 1:
                yield
    if is_default(search.claim.given):
        _beyond_chance(search, budget)


def _beyond_chance(search: Search, budget: Budget) -> None:
    """Try z3's countermodels, and its instances of what the draws seldom met or never reached."""
    proposals = Proposals(search.claim)
    if not search.counterexample and not search.inquiry.proved:
        search.visit_all(proposals.countermodels())
    if search.met < ENOUGH:
        search.visit_all(proposals.instances(2 * ENOUGH))
    if 0 < search.met < ENOUGH and not search.inquiry.proved:  # z3 knows nothing of exp and log
        more = replace(budget, examples=SHARD_EXAMPLES, seed=~budget.seed)
        search.run(search.claim.given, more, 0)
    search.visit_all(proposals.reaching(search.reached))


def _check(claim: Claim, budget: Budget, shard: int, subject: Any) -> _Check:
    own = _share(claim, budget, shard)
    if subject is not None:
        return _check_subject(claim, own, shard, subject)
    return (yield from _check_generated(claim, own, shard))


def known(claim: Claim, budget: Budget) -> list[Script]:
    """What the claim's own corpus and the run's keep for it."""
    return [x for path in (claim.corpus, budget.corpus) for x in corpus.entries(path, claim.id)]


def _check_subject(claim: Claim, budget: Budget, shard: int, subject: Any) -> Result:
    search = Search(claim, budget.digits)
    if isinstance(claim.given, About):
        search.run(claim.given.on(subject), budget, claim.effort)
    result = replace(_summary(search, shard), own_subject=True)
    if result.verdict != Verdict.VACUOUS:
        return result
    if search.met:
        # The subject is fixed, so even one instance is all that there may be.
        return replace(result, verdict=Verdict.HOLDS, reason="")
    reason = _commonest_unmet(search) or "the claim is not about general MDPs"
    return replace(result, verdict=Verdict.NOT_APPLICABLE, reason=reason)


def _check_generated(claim: Claim, budget: Budget, shard: int) -> _Check:
    search = Search(claim, budget.digits, known(claim, budget))
    if shard > 0:
        yield from _in_rounds(search, budget)
        return _summary(search, shard)
    figures = {k: _figure(x) for k, x in claim.figures().items()} if claim.figures else {}
    if claim.erratum:
        search.visit(claim.erratum.witness)
        result = replace(_summary(search, shard), figures=figures)
        if result.verdict in (Verdict.REFUTED, Verdict.UNDECIDED):
            return result
        why = _commonest_unmet(search) or "the conclusions hold on it"
        reason = f"the stored witness does not refute the claim: {why}"
        return replace(result, verdict=Verdict.UNDECIDED, reason=reason)

    proof = examined(claim.proof(claim), claim, budget, check) if claim.proof else None
    if proof and proof.counterexample is not None:
        search.visit(proof.counterexample)
    # A proved claim is sampled too: that checks the prover, and measures the slack.
    # Where the kernel has checked the formula, a sample only guards against a slip in stating it.
    search.light = bool(proof and proof.proved and proof.whole and hasattr(claim, "lemma"))
    search.visit_all(claim.edges)
    yield from _in_rounds(search, budget)
    result = replace(_summary(search, shard), figures=figures)
    if proof and result.verdict == Verdict.VACUOUS:
        word = "its proof passed" if proof.proved else f"no proof: {proof.method}"
        return replace(result, reason=f"{result.reason}; {word}")
    if result.verdict != Verdict.HOLDS:
        return result
    if proof and not proof.proved:
        return replace(result, verdict=Verdict.UNDECIDED, reason=f"no proof: {proof.method}")
    if proof:
        result = replace(result, method=f"{proof.method} {claim.method}".strip())
        if proof.whole:
            result = replace(result, premises=proof.premises)
        if result.premises == ():
            result = replace(result, verdict=Verdict.PROVED, evidence=proof.evidence.word)
    return _try_foil(search, budget, result)


def _try_foil(held: Search, budget: Budget, result: Result) -> Result:
    claim = held.claim
    if not claim.foil:
        return result
    tight = [case for cases in (held.strictest, held.tightest) for case in cases.values()]
    tapes = [script_of(case.tape) for case in tight if case.tape]
    search = Search(claim.foiled(claim.foil), budget.digits, [*held.known, *tapes])
    search.visit_all(claim.edges)
    for part in _rounds(claim, budget):
        if not search.counterexample:
            # A function of the budget builds a pool that claims share, so it sees the same budget.
            generator = generator_of(claim.given, part)
            search.run(generator, replace(part, examples=EXAMPLES), 1, simplify=False)
            if not search.counterexample and isinstance(generator, SearchStrategy):
                more = replace(
                    part, examples=max(part.examples, FOIL_EXAMPLES), seed=~part.seed << 8
                )
                search.run(generator, more, 0, simplify=False)
    if not search.counterexample and is_default(claim.given):
        search.visit_all(Proposals(search.claim).countermodels())
    if search.counterexample:
        draws = corpus.packed(search.found.tape) if search.found else ""
        return replace(result, foil="refuted", foil_draws=draws)
    why = search.doubt or search.possible
    doubt = f" ({why[0]})" if why else ""
    reason = f"the foil ({claim.foil.description}) survived {search.met} instances{doubt}"
    return replace(result, foil="survived", reason=reason)


def _summary(search: Search, shard: int) -> Result:
    result = replace(
        blank(search.claim, shard),
        evidence=search.evidence.word,
        instances=search.met,
        tried=search.tried,
        ties=search.ties,
        slacks=search.slacks,
        measured=search.measured,
        evaluations=search.evaluations,
        lanes=search.lanes,
        obstacle="" if search.lanes else search.obstacle,
        unsettled=search.unsettled + search.inquiry.unasked,
        searched=search.searched,
        main=search.main,
        empty=search.empty,
    )
    if search.counterexample:
        result = replace(result, evidence=search.counterexample[1].evidence.word, slacks={})
        result = replace(result, verdict=Verdict.REFUTED, witness=search.witness())
        if search.inquiry.proved and not search.claim.proof(search.claim).premises:  # type: ignore[misc]
            return replace(result, verdict=Verdict.UNDECIDED, reason=_OUR_FAULT)
        return result
    if doubt := search.doubt or search.possible:
        return replace(result, reason=doubt[0], witness=doubt[1])
    if reason := _too_few(search) or (shard == 0 and _unevaluated(search)):
        return replace(result, verdict=Verdict.VACUOUS, reason=reason)
    return replace(result, verdict=Verdict.HOLDS)


def _too_few(search: Search) -> str:
    """Why the instances that met the hypotheses are too few, if they are."""
    claim = search.claim
    if search.met >= max(1, min(ENOUGH, search.tried / 4)):
        return ""
    proposals = Proposals(claim) if hasattr(claim, "lemma") else None
    some = search.met and is_default(claim.given)
    if proposals and some and (search.inquiry.proved or proposals.are_fewer_than(ENOUGH)):
        return ""
    count = f"{search.met} of {search.tried} instances met the hypotheses"
    if proposals and not search.met and proposals.are_fewer_than(1):
        return f"{count}; z3 shows that they contradict one another"
    return "; ".join(filter(None, [count, _commonest_unmet(search)]))


def _unevaluated(search: Search) -> str:
    if search.main not in search.tightest:
        clauses = ", ".join(map(repr, search.tightest))
        return f"no instance reached its main clause {search.main!r}; they reached {clauses}"
    missed = unreached(search.claim, search.tightest, search.reached)
    return f"no instance evaluated its clause {missed[0]}" if missed else ""


def _commonest_unmet(search: Search) -> str:
    return search.why_unmet[search.unmet.most_common(1)[0][0]] if search.unmet else ""


def _figure(x: Real) -> dict[str, str]:
    """The value to 20 digits, and an error that covers its radius and that rounding."""
    if not Real(x).is_finite:
        raise Undecided("a figure is undefined")
    ball = Real(x).ball
    error = (ball.rad() + abs(ball) / 10**19) * 11 / 10  # two digits may round it down by 5%
    return {"value": ball.mid().str(20, radius=False), "error": error.mid().str(2, radius=False)}

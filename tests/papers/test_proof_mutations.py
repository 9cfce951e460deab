"""No proof of a result survives a false conclusion, or the loss of what it rests on."""

from dataclasses import replace

import pytest

from verify.claims.parameters import parameters
from verify.claims.theorems import Theorem
from verify.logic import replay
from verify.logic.kernel import rules, solver
from verify.logic.tactics.methods import Prover
from verify.papers import catalogue

CITE = replay._cite
PROVED = {
    claim.id: claim
    for claim in catalogue()
    if isinstance(claim, Theorem) and claim.proof and not claim.step_of and not claim.erratum
}
BY_DEFINITION = {"reps.model.policy"}


class Fails(Exception):
    pass


@pytest.fixture(autouse=True)
def stop_at_the_first_failure(monkeypatch):
    def fail(*_):
        raise Fails

    monkeypatch.setattr(Prover, "closers", fail)
    monkeypatch.setattr(solver, "PATIENCE", 10)


def survives(lemma, statement, monkeypatch, withheld=None):
    """Replay a proof against this statement. What it cites is taken as given, or says nothing."""

    def cite(source, log, library):
        monkeypatch.setattr(replay, "_cite", CITE)
        cited, theorem = CITE(source, replace(log, live=False), library)
        monkeypatch.setattr(replay, "_cite", cite)
        if source is not withheld:
            return cited, theorem
        empty = replace(cited, conclusions={k: x | ~x for k, x in cited.conclusions.items()})
        return empty, rules.postulate(empty.formula, source)

    monkeypatch.setattr(replay, "_cite", cite)
    log = replay._transcript(lemma, tuple, live=True)
    try:
        theorem, defined = replay._run(lemma, statement, log, {})
    except (Fails, ValueError, rules.Unsound):
        return False
    return bool(rules.establish(theorem, defined, statement.formula))


def without(statement, names):
    left = [
        replace(each, parts={k: x | ~x if k in names else x for k, x in each.parts.items()})
        for each in statement.assumptions
    ]
    return replace(statement, assumptions=tuple(left))


@pytest.mark.parametrize("id", PROVED)
def test_a_proof_needs_its_premises_and_gives_nothing_false(id, monkeypatch):
    lemma = PROVED[id].lemma
    statement = lemma.statement
    assert survives(lemma, statement, monkeypatch)

    # Its hypotheses are met by some instance, so the conclusion and its denial cannot both follow.
    label, main = next(iter(statement.conclusions.items()))
    absurd = replace(statement, conclusions={**statement.conclusions, f"not {label}": ~main})
    assert not survives(lemma, absurd, monkeypatch)

    cited = replay.outline(lemma)[1][::-1]
    losses = [(statement, source) for source in cited]
    losses += [(without(statement, [name]), None) for name in reversed(statement.hypotheses)]
    needs_nothing = all(survives(lemma, x, monkeypatch, source) for x, source in losses)
    assert needs_nothing == (not losses or id in BY_DEFINITION)


def changes_the_formula(claim):
    foil, own = claim.foil, parameters(claim.lemma.write)
    return foil and not foil.conclusions and foil.constants.keys() <= set(own)


@pytest.mark.parametrize("id", [id for id, claim in PROVED.items() if changes_the_formula(claim)])
def test_a_proof_does_not_reach_its_foil(id, monkeypatch):
    """The foil is known to be false: it has a better constant, or lacks a hypothesis."""
    lemma, foil = PROVED[id].lemma, PROVED[id].foil
    assert not survives(lemma, without(lemma.stated(foil.constants), foil.without), monkeypatch)

"""A fault in a solver must turn real claims red."""

from dataclasses import replace

import pytest

from verify.arithmetic import dot
from verify.arithmetic.linear import solve_bare
from verify.claims import Verdict
from verify.mdp import MDP, Evaluation, HardMDP, model
from verify.papers import catalogue
from verify.search.checking import check
from verify.solvers import policy_gradient

CLAIMS = {claim.id: claim for claim in catalogue()}
BACKUP, SOLVE, EVALUATE = MDP.backup, model.solve, MDP.evaluate
VISITATION, GRADIENT = HardMDP._visitation, policy_gradient.gradient


def backup_without_gamma(patch):
    patch.setattr(MDP, "backup", lambda M, v: BACKUP(replace(M, gamma=1), v))


def transposed_P(patch):
    patch.setattr(model, "solve", lambda A, b: SOLVE(list(zip(*A)), b))
    patch.setattr(model, "solve_bare", lambda A, b, **k: solve_bare(list(zip(*A)), b, **k))


def visitation_by_untransposed_P(patch):
    def evaluate(M, pi):
        e = EVALUATE(M, pi)
        start = [[(1 - M.gamma) * m] * n for m, n in zip(M.mu, M.shape)]
        return Evaluation(pi, e.V, e.Q, lambda: EVALUATE(replace(M, r=start), pi).V)

    patch.setattr(MDP, "evaluate", evaluate)


def gradient_without_the_horizon(patch):
    patch.setattr(policy_gradient, "gradient", lambda M, e: GRADIENT(replace(M, gamma=0), e))


def lumped_values_without_gamma(patch):
    def evaluate(M, pi):
        e = lumped(M, pi)
        Q = [(q[0], q[1] / M.gamma) if row > M.H else q for row, q in enumerate(e.Q)]
        return Evaluation(pi, [dot(x, q) for x, q in zip(pi, Q)], Q, lambda: e.d)

    lumped = HardMDP.evaluate
    patch.setattr(HardMDP, "evaluate", evaluate)


def lumped_visitation_without_boosters(patch):
    patch.setattr(HardMDP, "_visitation", lambda M, pi: VISITATION(replace(M, m=0), pi))


FAULTS = [
    (backup_without_gamma, "pg.eq9b.numeric"),
    (backup_without_gamma, "pg.lemma9"),
    (transposed_P, "pg.eq9b.numeric"),
    (transposed_P, "pg.eq21"),
    (transposed_P, "pg.lemma9"),
    (visitation_by_untransposed_P, "pg.eq9b.numeric"),
    (visitation_by_untransposed_P, "pg.eq21"),
    (gradient_without_the_horizon, "pg.eq9b.numeric"),
    (visitation_by_untransposed_P, "pg.eq9b"),
    (lumped_values_without_gamma, "pg.lemma1.step5"),
    (lumped_values_without_gamma, "pg.lemma8.iii"),
    (lumped_visitation_without_boosters, "pg.lemma2"),
    (transposed_P, "pg.model.value"),
    (transposed_P, "pg.model.flow"),
    (transposed_P, "reps.model.bellman"),
    (backup_without_gamma, "pg.model.bellman"),
    (visitation_by_untransposed_P, "reps.model.flow"),
]


@pytest.mark.parametrize(("fault", "id"), FAULTS)
def test_a_broken_solver_is_caught(monkeypatch, fault, id):
    fault(monkeypatch)
    found = check(CLAIMS[id])
    # A proved theorem is not refuted: its counterexample is reported as a fault of ours.
    assert found.witness and (found.verdict == Verdict.REFUTED or "counterexample" in found.reason)

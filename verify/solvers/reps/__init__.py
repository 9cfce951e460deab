"""Relative entropy policy search: the regularised linear programme of an MDP, and its dual.

Every function takes an MDP ``M`` and a regulariser ``F``, such as ``KL(eta)``, and works in the
number type of its input. ``optimum`` solves the programme for a user, in mpmath numbers;
``enclose`` solves it for a claim, in enclosures.
"""

# ruff: noqa: F401

from verify.solvers.reps.certificate import Enclosure, Optimum, enclose, optimum
from verify.solvers.reps.descent import descent, smoothness
from verify.solvers.reps.objectives import (
    advantage,
    candidate,
    dual,
    flat,
    gradient,
    policy,
    policy_value,
    primal,
)
from verify.solvers.reps.regularisers import KL, Regulariser, Tsallis, Vector
from verify.solvers.reps.sampling import (
    Sampler,
    empirical,
    mean_gradient,
    sampled_gradient,
    transitions,
    weights,
)
from verify.solvers.reps.sgd import Iterate, Schedule, SimpleSchedule, projected_sgd

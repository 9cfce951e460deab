"""The theory in which the paper is stated. ``from verify.papers.reps.theory import *`` opens it."""

# ruff: noqa: F401
from . import duals, facts, model
from .settings import head, measure, regularised, regulariser, table, with_kl
from .standing import *

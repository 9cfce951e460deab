"""Finite discounted MDPs: the model, policy evaluation, generators, files and the hard MDP."""

from verify.mdp.hard import HardMDP
from verify.mdp.model import MDP, Evaluation, Model, Table, dense
from verify.mdp.written_out import WrittenOut, write_out

__all__ = ["MDP", "Evaluation", "HardMDP", "Model", "Table", "WrittenOut", "dense", "write_out"]

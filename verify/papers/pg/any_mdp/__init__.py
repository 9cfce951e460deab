"""Softmax PG on any finite MDP, for the few statements that are not about the hard one."""

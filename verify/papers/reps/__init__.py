"""Pacchiano, Lee, Bartlett and Nachum, *Near Optimal Policy Optimization via REPS*, NeurIPS 2021,
appendix. One file to a topic; the steps of the proofs are in ``steps``.
"""

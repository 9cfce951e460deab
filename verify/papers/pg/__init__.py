"""Li, Wei, Chi, Gu and Chen, *Softmax Policy Gradient Methods Can Take Exponential Time to
Converge*, arXiv 2102.11270 v1. One file to a topic; the steps of the proofs are in ``steps``.
"""

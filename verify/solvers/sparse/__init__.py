"""Certified values of large exact MDPs, at about the cost of uncertified ones.

A linear system is solved in float64, and the answer refined with residuals taken in integers. The
Bellman operators contract by γ, so for any vector v

    ‖v − V^π‖∞ ≤ ‖T^π v − v‖∞ / (1 − γ)    and    ‖v − V*‖∞ ≤ ‖T* v − v‖∞ / (1 − γ).

The last residual is therefore the certificate, and nothing rests on the floating-point solves.
"""

from verify.solvers.sparse.values import Certified, SparseMDP

__all__ = ["Certified", "SparseMDP"]

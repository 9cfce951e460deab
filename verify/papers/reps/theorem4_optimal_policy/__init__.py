"""Theorem 4: accelerated REPS finds an ε-optimal policy."""

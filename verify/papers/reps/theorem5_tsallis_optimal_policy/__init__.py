"""Theorem 5: accelerated Tsallis REPS finds an ε-optimal policy."""

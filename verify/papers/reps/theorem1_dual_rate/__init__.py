"""Theorem 1: the dual gap of accelerated KL REPS falls as 1/T² (reconstructed)."""

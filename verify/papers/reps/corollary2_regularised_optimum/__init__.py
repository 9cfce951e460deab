"""Corollary 2: accelerated REPS finds the regularised optimum (reconstructed)."""

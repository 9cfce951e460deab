"""Corollary 7: accelerated Tsallis REPS finds the regularised optimum."""

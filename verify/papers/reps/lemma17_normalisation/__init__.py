"""Lemma 17: how errors in C and b pass to B = exp(C) / Σ b exp(C)."""

"""Lemma 3: the REPS dual is smooth."""

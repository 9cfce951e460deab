"""Lemma 14: every pair is sampled about as often as it should be."""

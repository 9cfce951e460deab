"""Lemma 4: a dual vector with a small gradient gives a nearly optimal policy."""

"""Lemma 21: a small Tsallis gradient gives a nearly optimal policy."""

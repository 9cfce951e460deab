"""Lemma 22: the Tsallis dual optimum is bounded."""

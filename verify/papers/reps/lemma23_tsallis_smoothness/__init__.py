"""Lemma 23: the Tsallis dual is smooth."""

"""Lemma 20: the Tsallis regulariser is strongly convex."""

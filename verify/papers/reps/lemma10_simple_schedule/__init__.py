"""Lemma 10: the rate of projected SGD, with a simpler schedule."""

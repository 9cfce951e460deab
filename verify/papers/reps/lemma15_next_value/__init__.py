"""Lemma 15: the sample mean of the next value concentrates."""

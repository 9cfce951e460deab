"""Lemma 12: near its minimiser, a smooth function is nearly flat."""

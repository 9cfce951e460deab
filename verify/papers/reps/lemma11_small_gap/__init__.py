"""Lemma 11: where a smooth function is nearly least, it is nearly flat."""

"""Lemma 19: the rate of projected SGD on the dual, with the plug-in gradient."""

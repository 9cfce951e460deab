"""Lemma 18: the noise, the bias and the variance of the plug-in gradient."""

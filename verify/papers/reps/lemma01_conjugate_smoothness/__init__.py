"""Lemma 1: the conjugate of a strongly convex function is smooth."""

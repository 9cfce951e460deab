"""Lemma 13: a Bernstein bound on a martingale that holds at all times."""

"""Lemma 8: its statement, and the steps of its proof."""

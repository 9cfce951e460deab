"""Lemma 18: its statement, and the steps of its proof."""

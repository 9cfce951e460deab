"""Lemma 7: its statement, and the steps of its proof."""

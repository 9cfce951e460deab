"""Lemma 6: its statement, and the steps of its proof."""

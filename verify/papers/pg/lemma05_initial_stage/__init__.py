"""Lemma 5: its statement, and the steps of its proof."""

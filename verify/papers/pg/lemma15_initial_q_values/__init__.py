"""Lemma 15: its statement, and the steps of its proof."""

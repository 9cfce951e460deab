"""Lemma 17: its statement, and the steps of its proof."""

"""Lemma 4: its statement, and the steps of its proof."""

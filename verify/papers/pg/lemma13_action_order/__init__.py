"""Lemma 13: its statement, and the steps of its proof."""

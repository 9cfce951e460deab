"""Lemma 3: its statement, and the steps of its proof."""

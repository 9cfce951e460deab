"""Lemma 2: the dual of a regularised linear programme is smooth."""

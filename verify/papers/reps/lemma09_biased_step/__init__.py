"""Lemma 9: one projected step along a gradient that carries noise ε and a bias b."""

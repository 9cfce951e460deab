"""Lemma 5: the dual optimum lies in a box whose size is known in advance."""

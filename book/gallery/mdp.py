"""Textbook results on Markov decision processes."""

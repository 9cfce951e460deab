"""Solvers. Each is written once, over the number type of its input, and never prints."""

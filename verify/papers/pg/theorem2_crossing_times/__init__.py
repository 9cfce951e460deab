"""Theorem 2: its statement, and the steps of its proof."""

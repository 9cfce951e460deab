"""Scripts that recompute a counterexample with only the standard library and mpmath."""

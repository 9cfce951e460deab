"""Generators of the policies, steps and short runs on which the claims are tested."""

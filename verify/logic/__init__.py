"""Formulas, their printing and evaluation; the kernel; the scalar prover; general lemmas."""

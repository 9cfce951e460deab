"""Theorems and their proofs as a Coq project, so that Coq can check them and trust nothing here."""

"""Formulas as a reader sees them: TeX, and English around it."""

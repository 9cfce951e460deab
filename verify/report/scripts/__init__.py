"""Scripts that recompute a counterexample with only the standard library and mpmath."""

from verify.report.scripts.writing import Script, scripts

__all__ = ["Script", "scripts"]

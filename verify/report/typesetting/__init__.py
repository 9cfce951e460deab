"""Prose with TeX between dollar signs, as Unicode text, as Markdown and as LaTeX.

A formula is parsed and then written afresh, so nothing in a claim can act as markup or as a
command. What the parser does not know is shown as it was typed.
"""

from verify.logic.printing.unicode import readable
from verify.report.typesetting.latex import latex
from verify.report.typesetting.markdown import markdown

__all__ = ["latex", "markdown", "readable"]

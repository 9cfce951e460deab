"""Every claim of both papers. The plugin makes one test of each."""

from verify.papers import catalogue

CLAIMS = catalogue()

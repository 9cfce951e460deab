"""General lemmas, proved once, which any proof may cite."""

"""Results and claims as text, for the command line, pytest and the book."""

"""Short namesakes of the toolkit, which a script uses where a claim's body calls the toolkit.

They follow the textbook definitions and share no code with the toolkit, so a script that
reproduces a counterexample is a second opinion on it.
"""

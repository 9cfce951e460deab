"""The two exceptions that every layer shares."""


class InputError(ValueError):
    """Bad input. The message is one line that names the cause; front ends print it as it is."""


class Undecided(ArithmeticError):
    """The working precision cannot settle a question. The claims engine retries with more."""

"""The regularised programme and its dual: the facts of the main text that the appendix uses."""

from collections.abc import Callable

from verify.arithmetic import Number, Real, Vector, precision, working_digits


def partial(f: Callable[[Vector], Number], x: Vector, i: int) -> Number:
    """∂f/∂x_i. f must be convex or concave: then two difference quotients enclose it.

    Unlike ``derivative``, that also works where a differentiable f is computed by cases.
    """
    h = Real(10) ** -working_digits()
    with precision(3 * working_digits()):
        below, at, above = (f([*x[:i], x[i] + k * h, *x[i + 1 :]]) for k in (-1, 0, 1))
        return Real.between((at - below) / h, (above - at) / h)

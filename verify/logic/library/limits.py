"""Limits, series and derivatives. Each is defined from the supremum, and only where it exists."""

from collections.abc import Callable
from typing import Any

from verify.logic import *
from verify.logic.kernel.language import as_definition
from verify.logic.kernel.terms import substitute
from verify.logic.library.sums import at_least_a_term, c, f, high, i, j, k, low, n

x, m, t = vector("x"), integer("m"), integer("t")
L, D, q, y, h, epsilon, delta = map(real, ("L", "D", "q", "y", "h", "epsilon", "delta"))
phi = family("phi", r"\phi(#1)", ["real"])
K, z = family("K", "K_{#1,#2}", 2), family("z", "z_{#1}(#2)", 2)
_RATIO = assume(q >= 0, q < 1)


def _where(condition: Proposition, term: Formula) -> Formula:
    """The term, which has no value unless the condition holds."""
    return cases(condition, term, Formula("/", 1, 0))


def _from(m: Formula, x: Vector, L: Term, epsilon: Term) -> list[Any]:
    return [0 <= m, forall(n, n >= m, abs(x(n) - L) <= epsilon)]


@define(r"#1 \to #2", x, L, opaque=True)
def tends_to(x: Vector, L: Formula) -> Proposition:
    return forall(epsilon, epsilon > 0, exists(m, _from(m, x, L, epsilon)))


@define(r"\inf_{k \ge #2} #1(k)", x, n, opaque=True)
def _tail(x: Vector, n: Formula) -> Formula:
    return -supremum(k, -x(n + k))


@define(r"\lim #1", x, opaque=True)
def limit(x: Vector) -> Formula:
    return _where(exists(L, tends_to(x, L)), supremum(n, _tail(x, n)))


@define(r"\sum_{t \ge 0} {#1}^t #2(t)", q, x)
def series(q: Formula, x: Vector) -> Formula:
    """The power series with the coefficients x, at q."""
    return limit(entries(n, total(t, 0, n - 1, q**t * x(t))))


def _near(delta: Formula, bound: Term) -> list[Any]:
    return [0 < delta, forall(h, abs(h) <= delta, abs(phi(y + h) - phi(y) - D * h) <= bound)]


_SLOPE = forall(epsilon, epsilon > 0, exists(delta, _near(delta, epsilon * abs(h))))
_QUOTIENTS = entries(n, (abs(n) + 1) * (phi(y + 1 / (abs(n) + 1)) - phi(y)))
_DERIVATIVE = _where(exists(D, _SLOPE), limit(_QUOTIENTS))


def has_derivative(function: Callable[..., Term], at: Term, slope: Term) -> Proposition:
    """That a real function has this derivative at a point, by ε and δ."""
    return substitute(_SLOPE, {phi: as_definition(phi, function), y: at, D: slope})


def derivative(function: Callable[..., Term], at: Term) -> Formula:
    """The derivative of a real function at a point."""
    return substitute(_DERIVATIVE, {phi: as_definition(phi, function), y: at})


@lemma
def least_upper_bound() -> Stating:
    """A sequence with an upper bound has a least one."""
    top = supremum(n, f)
    yield assume("bound", forall(n, n >= 0, f(n) <= c))
    yield [has_value(top), top <= c, forall(n, n >= 0, f(n) <= top)]
    p = yield proof
    p.defined(bounded := p.have(has_value(top), p["bound"], witness=c))
    p.have(top <= c, p.meaning(top)(B=c), p["bound"])
    p.have(forall(n, n >= 0, f(n) <= top), top, bounded)


@lemma
def _tails() -> Stating:
    yield assume("bound", forall(k, k >= 0, x(n + k) >= c))
    yield [has_value(_tail(x, n)), _tail(x, n) >= c, forall(k, k >= 0, _tail(x, n) <= x(n + k))]
    p = yield proof
    p.defined(least := p.use(least_upper_bound(f=lambda k: -x(n + k), c=-c), p["bound"](k=k)))
    p.qed(least(n=k), _tail(x, n))


@lemma
def limit_is() -> Stating:
    """The limit of a sequence is what it tends to."""
    yield assume(tends_to(x, L))
    yield [has_value(limit(x)), limit(x) == L]
    p = yield proof
    top, tail = supremum(n, _tail(x, n)), lambda n: _tail(x, n)
    late, near = p.choose(m, _from(m, x, L, 1), p.meaning(tends_to(x, L))(epsilon=1))
    B = 1 + total(i, 0, late, abs(x(i) - L))
    with p.show(forall(n, n >= 0, abs(x(n) - L) <= B)) as bound:
        one = at_least_a_term(f=lambda i: abs(x(i) - L), k=[0, n], low=0, high=late)
        p.qed(near, one, p.have(forall(i, between(0, i, late), abs(x(i) - L) >= 0)))
    below = forall(k, k >= 0, _tail(x, n) <= x(n + k))
    with p.show(forall(n, n >= 0, [has_value(_tail(x, n)), below])) as tails:
        p.use(_tails(c=L - B), bound(n=n + k))
    whole = p.use(least_upper_bound(f=tail, c=L + B), tails(k=0), bound)
    with p.show(forall(epsilon, epsilon > 0, abs(top - L) <= epsilon)) as close:
        late, near = p.choose(m, _from(m, x, L, epsilon), tends_to(x, L))
        above = p.use(_tails(n=late, c=L - epsilon), near(n=late + k))
        under = p.use(least_upper_bound(f=tail, c=L + epsilon), tails(k=late), near(n=n + late))
        p.qed(above, under, whole(n=late), near)
    converges = p.have(exists(L, tends_to(x, L)), witness=L)
    p.defined(p.have(has_value(limit(x)), converges, tails, whole))
    p.qed(limit(x), converges, close(epsilon=abs(top - L) / 2))


@lemma
def next_power() -> Stating:
    """A whole power of a number that may be zero."""
    yield assume(q >= 0, n >= 0)
    yield [q**n >= 0, q ** (n + 1) == q * q**n]


@lemma
def powers_vanish() -> Stating:
    """The powers of a ratio below 1 come below any bound, and stay there."""
    yield from (_RATIO, assume(epsilon > 0))
    yield exists(m, m >= 0, forall(n, n >= m, c * q**n <= epsilon))
    p = yield proof
    grown = q**n * (1 + n * (1 - q))
    with p.induction(forall(n, n >= 0, grown <= 1)) as bernoulli:
        less = p.have(q * (1 + (n + 1) * (1 - q)) <= 1 + n * (1 - q))
        p.qed(bernoulli.hypothesis, less, next_power)
    late = Formula("ceil", abs(c) / (epsilon * (1 - q)))
    p.know(p.have([late >= 0, abs(c) <= late * (1 - q) * epsilon]))
    with p.show(forall(n, n >= late, c * q**n <= epsilon)) as small:
        large = p.have(c <= (1 + n * (1 - q)) * epsilon)
        p.calc(c * q**n, (prev <= epsilon * grown, large, next_power), (prev <= epsilon, bernoulli))
    p.qed(small, witness=late)


@lemma
def below_all_powers() -> Stating:
    """What is at most every term of a falling geometric sequence is at most 0."""
    yield from (_RATIO, assume("bound", forall(n, n >= 0, y <= c * q**n)))
    yield y <= 0
    p = yield proof
    with p.show(~(y > 0)):
        vanish = powers_vanish(epsilon=y / 2)
        late, small = p.choose(m, [m >= 0, forall(n, n >= m, c * q**n <= y / 2)], vanish)
        p.qed(small(n=late), p["bound"](n=late))


@lemma
def geometric_convergence() -> Stating:
    """A sequence whose steps shrink geometrically has a limit, and nears it as fast."""
    yield from (_RATIO, assume("steps", forall(n, n >= 0, abs(x(n + 1) - x(n)) <= c * q**n)))
    yield has_value(limit(x))
    yield forall(n, n >= 0, abs(x(n) - limit(x)) <= c / (1 - q) * q**n)
    p = yield proof
    rest = c / (1 - q)
    signs = p.have(forall(n, n >= 0, rest * q**n >= 0), p["steps"], next_power)
    apart = forall(m, between(0, m, k), abs(x(k) - x(m)) <= rest * q**m - rest * q**k)
    with p.induction(forall(k, k >= 0, apart)) as cauchy:
        step = p.have(c * q**k == rest * q**k - rest * q ** (k + 1), next_power(n=k))
        p.qed(cauchy.hypothesis, step, p["steps"](n=k))
    end = supremum(n, x(n) - rest * q**n)
    with p.show(forall(t, t >= 0, abs(x(t) - end) <= rest * q**t)) as close:
        least = least_upper_bound(f=lambda n: x(n) - rest * q**n, c=x(t) + rest * q**t)
        p.qed(p.use(least, cauchy(m=[t, n], k=[t, n]), signs(n=[t, n]))(n=t))
    with p.show(tends_to(x, end)) as tending:
        stays = [m >= 0, forall(n, n >= m, rest * q**n <= epsilon)]
        late, small = p.choose(m, stays, powers_vanish(c=rest))
        p.qed(small, close(t=n), witness=late)
    p.defined(found := p.use(limit_is(L=end), tending))
    p.qed(found, close(t=n))


@lemma
def series_converges() -> Stating:
    """A power series with bounded coefficients converges, as the geometric series does."""
    yield from (_RATIO, assume("bound", forall(t, t >= 0, abs(x(t)) <= c)))
    yield has_value(series(q, x))
    rest = total(t, 0, n - 1, q**t * x(t)) - series(q, x)
    yield forall(n, n >= 0, abs(rest) <= c / (1 - q) * q**n)
    p = yield proof
    sums = entries(n, total(t, 0, n - 1, q**t * x(t)))
    p.defined(p.use(geometric_convergence(x=sums), sums(n + 1), p["bound"](t=n), next_power))


@lemma
def series_sign() -> Stating:
    """A power series with coefficients in [0, c] is not negative."""
    yield from (_RATIO, assume("bound", forall(t, t >= 0, between(0, x(t), c))))
    yield series(q, x) >= 0
    p = yield proof
    p.defined(near := p.use(series_converges, p["bound"]))
    with p.show(forall(n, n >= 0, -series(q, x) <= c / (1 - q) * q**n)) as small:
        p.qed(near, p.termwise(total(t, 0, n - 1, q**t * x(t)) >= 0, p["bound"], next_power(n=t)))
    p.use(below_all_powers(y=-series(q, x), c=c / (1 - q)), small)


@lemma
def neumann_series() -> Stating:
    """If z(t + 1) = K z(t) stays bounded, then f = Σ qᵗ z(t) solves f = z(0) + q K f."""

    def mapped(term: Any) -> Formula:
        return total(j, low, high, K(i, j) * term)

    inside = between(low, i, high)
    yield from (_RATIO, assume("bound", forall([t, i], t >= 0, inside, abs(z(t, i)) <= c)))
    yield assume("step", forall([t, i], t >= 0, inside, z(t + 1, i) == mapped(z(t, j))))
    yield assume("sum", forall(i, inside, f(i) == series(q, entries(t, z(t, i)))))
    yield forall(i, inside, f(i) == z(0, i) + q * mapped(f(j)))
    p = yield proof

    def first(n: Formula | int, i: Formula) -> Formula:
        return total(t, 0, n - 1, q**t * z(t, i))

    rest = c / (1 - q)
    with p.show(forall([n, i], n >= 0, inside, abs(first(n, i) - f(i)) <= rest * q**n)) as near:
        p.qed(p.use(series_converges(x=entries(t, z(t, i))), p["bound"]), p["sum"])
    with p.show(""):
        shifted = forall(n, n >= 0, first(n + 1, i) == z(0, i) + q * mapped(first(n, j)))
        none = p.termwise(mapped(first(0, j)) == 0, first(0, j))
        with p.induction(shifted, none, first(1, i), first(0, i)) as partial:
            longer = mapped(first(n + 1, j)) == mapped(first(n, j)) + q**n * mapped(z(n, j))
            p.termwise(longer, first(n + 1, j))
            p.qed(longer, partial.hypothesis, first(n + 2, i), p["step"](t=n), next_power)
        size, error = total(j, low, high, abs(K(i, j))), abs(f(i) - z(0, i) - q * mapped(f(j)))
        with p.show(forall(n, n >= 0, error <= q * rest * (1 + size) * q**n)) as small:
            off = mapped(first(n, j)) - mapped(f(j))
            sides = [p.termwise(x <= rest * q**n * size, near(i=j)) for x in (off, -off)]
            p.qed(sides, partial, near(n=n + 1), next_power)
        p.use(below_all_powers(y=error, c=q * rest * (1 + size)), small)


@lemma
def derivative_is() -> Stating:
    """The derivative of a function is the slope that the definition by ε and δ gives it."""
    yield assume("slope", _SLOPE)
    yield [has_value(_DERIVATIVE), _DERIVATIVE == D]
    p = yield proof
    with p.show(tends_to(_QUOTIENTS, D)) as tending:
        width, near = p.choose(delta, _near(delta, epsilon * abs(h)), p["slope"])
        late, h_n = Formula("ceil", 1 / width), 1 / (abs(n) + 1)
        p.know(p.have([width > 0, late >= 0], near))
        with p.show(forall(n, n >= late, abs(_QUOTIENTS(n) - D) <= epsilon)) as close:
            p.qed(p.have(between(0, h_n, width)), near(h=h_n))
        p.qed(close, witness=late)
    p.defined(found := p.use(limit_is(x=_QUOTIENTS, L=D), tending))
    p.defined(sloped := p.have(exists(D, _SLOPE), p["slope"], witness=D))
    p.qed(found, sloped)


@lemma
def derivative_by_remainder() -> Stating:
    """A line that is right to second order gives the derivative."""
    yield assume("remainder", _near(delta, c * h**2))
    yield _SLOPE
    p = yield proof
    with p.show(""):
        width = minimum(delta, epsilon / (abs(c) + 1))
        small = p.have(forall(h, abs(h) <= width, c * abs(h) <= epsilon))
        p.qed(small, p["remainder"], witness=width)

"""What follows from convexity, smoothness and strong convexity, for f and for its conjugate.

The conjugate is f*(u) = max ⟨u, ·⟩ − f, and a statement names the points that attain it.
"""

from .norms import *


@euclidean.lemma
def below_chords() -> Stating:
    """A function sags below each chord by its curvature; m = 0 is plain convexity."""
    yield assume(is_norm(N), convex_set(C), strongly_convex(f, m, N, C))
    yield assume(C(x), C(y), between(0, theta, 1))
    mid, room = x + theta * (y - x), m / 2 * N(y - x) ** 2
    yield f(mid) <= (1 - theta) * f(x) + theta * f(y) - theta * (1 - theta) * room
    p = yield proof
    inside, ends = p.have(C(mid), p[convex_set(C)](a=x, b=y)), []
    slope = dot(grad(mid), y - x)
    for end, share in (x, -theta), (y, 1 - theta):
        linear = p.termwise(dot(grad(mid), end - mid) == share * slope)
        scaled = p.use(norm_scales["norm"](x=y - x, y=end - mid, theta=share))
        curved = p[strongly_convex(f, m, N, C)](a=mid, b=end), inside, linear, scaled
        ends.append(p.have(f(end) - f(mid) >= share * slope + share**2 * room, curved))
    p.qed(ends)


def average(z: Callable[[Formula], Vector], T: Formula) -> Vector:
    """The mean of z(0), …, z(T − 1)."""
    return space_with(z(t)).entries(lambda i: total(t, 0, T - 1, lambda t: z(t)(i)) / T)


@euclidean.lemma
def jensen() -> Stating:
    """A convex function of an average is at most the average of its values."""
    yield assume(convex(f), T >= 1)
    mean = average(z, T)
    yield f(mean) <= total(t, 0, T - 1, f(z(t))) / T
    p = yield proof
    slopes, level = total(t, 0, T - 1, dot(grad(mean), z(t))), f(mean) - dot(grad(mean), mean)
    above = total(t, 0, T - 1, f(z(t))) - slopes >= total(t, 0, T - 1, level)
    tangents = p.termwise(above, p[convex(f)](a=mean, b=z(t)))
    p.qed(tangents, p.have(dot(grad(mean), mean) == slopes / T))


def steepest_step(f: Any, L: Term, N: Any, x: Vector) -> Vector:
    """The point that minimises the bound which L-smoothness in the norm N gives at x."""
    return x - N.dual(f.gradient(x)) / L * N.steepest(f.gradient(x))


@euclidean.lemma
def steepest_step_descends() -> Stating:
    """In any norm, the best step gains the squared dual norm of the gradient over 2L."""
    yield assume(is_norm(N), L > 0, smooth(f, L, N))
    g, new = grad(x), steepest_step(f, L, N, x)
    gain, length = N.dual(g) ** 2 / (2 * L), N.dual(g) / L
    yield "attained", dot(g, new - x) + L / 2 * N(new - x) ** 2 <= -gain
    yield "least", dot(g, y - x) + L / 2 * N(y - x) ** 2 >= -gain
    yield "descends", f(new) <= f(x) - gain
    p = yield proof
    laws = p[is_norm(N)]
    along = p.termwise(dot(g, new - x) == -length * dot(g, N.steepest(g)))
    slope = p.have(dot(g, new - x) == -2 * gain, along, laws(a=g, b=[]))
    scaled = p.use(norm_scales["norm"](x=N.steepest(g), y=new - x, theta=-length))
    short = p.have(between(0, N(new - x), length), scaled, laws(a=[g, new - x], b=[]))
    attained = p.have("attained", slope, p.have(L / 2 * N(new - x) ** 2 <= gain, short))
    top = top_of_parabola(slope=N.dual(g), move=N(y - x), curvature=L)
    p.have("least", laws(a=g, b=y - x, theta=[]), top)
    p.have("descends", attained, p[smooth(f, L, N)](a=x, b=new))


@euclidean.lemma
def small_gap_small_gradient() -> Stating:
    """Where a smooth function is nearly least, its gradient is small."""
    yield assume(is_norm(N), L > 0, smooth(f, L, N), minimises(f, x_star))
    yield N.dual(grad(x)) ** 2 <= 2 * L * (f(x) - f(x_star))
    p = yield proof
    lowest = p[minimises(f, x_star)](a=steepest_step(f, L, N, x))
    p.qed(lowest, p.use(steepest_step_descends["descends"]))


@euclidean.lemma
def cocoercive() -> Stating:
    """A convex, smooth function lies above a tangent by the squared change in its gradient."""
    yield assume(convex(f), L > 0, smooth(f, L))
    change = grad(y) - grad(x)
    yield above_tangent(f, x, y) >= squared(change) / (2 * L)
    p = yield proof
    w = y - change / L
    bounds = dot(grad(y), w - y) + L / 2 * squared(w - y) - dot(grad(x), w - x)
    regrouped = p.termwise(bounds == -dot(grad(x), y - x) - squared(change) / (2 * L))
    p.qed(regrouped, p[convex(f)](a=x, b=w), p[smooth(f, L)](a=y, b=w))


@euclidean.lemma
def strongly_cocoercive() -> Stating:
    """With curvature between m and L, the change in gradient lies in the ball that they span."""
    yield assume(m <= L, strongly_convex(f, m), smooth(f, L))
    excess = grad(y) - grad(x) - m * (y - x)
    size, along = squared(excess), dot(excess, y - x)
    yield size <= (L - m) * along
    p = yield proof
    with p.show(forall(theta, along >= (2 * theta - (L - m) * theta**2) * size)) as each:
        bounds: Any = 0
        sides: list[Any] = []
        for start, end, w in (x, y, y - theta * excess), (y, x, x + theta * excess):
            bounds += dot(grad(start), w - start) + m / 2 * squared(w - start)
            bounds -= dot(grad(end), w - end) + L / 2 * squared(w - end)
            sides += p[strongly_convex(f, m)](a=start, b=w), p[smooth(f, L)](a=end, b=w)
        p.qed(sides, p.termwise(bounds == (2 * theta - (L - m) * theta**2) * size - along))
    p.qed(each(theta=[1 / (L - m), (along + 1) / (2 * size)]))


_curved = euclidean.narrowed(assume(is_norm(N), convex_set(C), m > 0, strongly_convex(f, m, N, C)))


@_curved.lemma
def quadratic_growth() -> Stating:
    """Any other point falls short of the maximum by the square of its distance."""
    yield assume(best := attains_conjugate(f, w, y, C), C(x))
    gap, room = payoff(f, w, y) - payoff(f, w, x), m / 2 * N(x - y) ** 2
    yield gap >= room
    p = yield proof
    with p.show(slight(room - gap, room)) as along:
        mid = y + theta * (x - y)
        inside = p.have(C(mid), p[convex_set(C)](a=y, b=x))
        mixed = p.termwise(dot(w, mid) == (1 - theta) * dot(w, y) + theta * dot(w, x))
        p.qed(p.use(below_chords(x=y, y=x)), mixed, inside, p[best](a=mid))
    p.use(first_order(slope=room - gap, curvature=room), along)


@_curved.lemma
def conjugate_smooth() -> Stating:
    """The conjugate is convex and 1/m-smooth in the dual norm, with the maximiser as gradient."""
    yield assume(attains_conjugate(f, u, x, C), attains_conjugate(f, w, y, C))
    gap = payoff(f, u, x) - payoff(f, w, y) - dot(y, u - w)
    yield "smooth", gap <= N.dual(u - w) ** 2 / (2 * m)
    yield "convex", gap >= 0
    p = yield proof
    regrouped = p.termwise(dot(u, x) - dot(w, x) - dot(y, u - w) == dot(u - w, x - y))
    rest = p.have(gap <= dot(u - w, x - y) - m / 2 * N(x - y) ** 2, regrouped, quadratic_growth)
    top = top_of_parabola(slope=N.dual(u - w), move=N(x - y), curvature=m)
    p.have("smooth", rest, top, p[is_norm(N)](a=u - w, b=x - y, theta=[]))
    split = p.termwise(dot(y, u - w) == dot(u, y) - dot(w, y))
    p.have("convex", split, p[attains_conjugate(f, u, x, C)](a=y))


@_curved.lemma
def maximiser_lipschitz() -> Stating:
    """The maximiser moves by at most the change in price over m."""
    yield assume(attains_conjugate(f, u, x, C), attains_conjugate(f, w, y, C))
    yield N(x - y) <= N.dual(u - w) / m
    p = yield proof
    spare = p.use(quadratic_growth), p.use(quadratic_growth(w=u, y=x, x=y))
    regrouped = p.termwise(dot(w, y) - dot(w, x) + dot(u, x) - dot(u, y) == dot(u - w, x - y))
    turned = p.use(norm_scales["norm"](x=x - y, y=y - x, theta=-1))
    added = p.have(m * N(x - y) ** 2 <= dot(u - w, x - y), spare, regrouped, turned)
    p.qed(added, p[is_norm(N)](a=u - w, b=x - y, theta=[]))

"""The conjugate f*(u) = max ⟨u, ·⟩ − f of a strongly convex function is smooth.

A statement names the points that attain the maximum. No proof takes a derivative or an integral.
"""

from verify.logic import *

from .functions import below_chords
from .norms import norm_scales
from .parabolas import first_order, slight, top_of_parabola
from .properties import *
from .setting import euclidean
from .symbols import *
from .vectors import *

__all__ = ["conjugate_smooth", "maximiser_lipschitz", "quadratic_growth"]

f, C, N, m, theta = function("f"), region("C"), any_norm("N"), real("m"), real("theta")
x, y, u, w = map(point, "xyuw")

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

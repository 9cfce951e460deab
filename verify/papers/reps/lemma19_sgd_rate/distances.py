"""The step of Lemma 19 that sums the distances, and loses a factor |S|. With its proof."""

from collections.abc import Sequence

from verify.arithmetic import Vector
from verify.papers.reps.theory.convexity import *

from ..theory.concentration import T, t
from .sums import by_parts

path, v_star = family("path", "v_{#1}", 1, "vector"), vector("v_star", r"v_\star")
D, c, k = real("D"), real("c"), integer("k")


def d(t: Any) -> Any:
    return squared(path(t) - v_star)


_FALLS = (d(t) - d(t + 1)) * sqrt(t)
_WEIGHED = d(t) * (sqrt(t) - sqrt(t - 1))


@st.composite
def _paths(draw: st.DrawFn) -> Instance:
    points = vectors(rationals(-1, 1), draw(st.integers(1, 4)))
    return {"v": tuple(draw(st.lists(points, min_size=2, max_size=6))), "v_star": draw(points)}


def _on_a_path(v: Sequence[Vector], v_star: Vector) -> dict[Any, Any]:
    return {path: lambda t: v[t - 1], n: len(v_star), T: len(v) - 1, D: 1, c: R(1, 2)}


_CORNERS = {
    "v": ((Fraction(0),) * 3, *[(Fraction(1),) * 3] * 99, (Fraction(-1),) * 3),
    "v_star": (Fraction(-1),) * 3,
}


def _telescope(diameter_squared: Any) -> Stating:
    iterates = forall(t, between(1, t, T + 1), each_entry(abs(path(t)(s)) <= D))
    yield assume(n >= 1, T >= 1, c > 0)
    yield assume({"all lie in the box": [iterates, each_entry(abs(v_star(s)) <= D)]})
    yield "bound", total(t, 1, T, _FALLS) / (2 * c) <= diameter_squared * sqrt(T) / (2 * c)
    yield "by parts", total(t, 1, T, _FALLS) == total(t, 1, T, _WEIGHED) - d(T + 1) * sqrt(T)


@theorem(
    "reps.lemma19.step5",
    step_of="reps.lemma19",
    title="The distances telescope",
    lead=r"There are $n = |S|$ states, and $\tau_t = c/\sqrt t$.",
    reading="""What is checked is the deduction: of v_t the proof knows only that it is in the box.
    Both sides scale alike in D and in c, so the tests take D = 1 and c = 1/2.""",
    given=_paths(),
    bind=_on_a_path,
    edges=[_CORNERS],
    cost=3,
    erratum=Erratum(
        {"v": ((Fraction(0),) * 2, (Fraction(1),) * 2), "v_star": (Fraction(1),) * 2},
        r"""The distances are Euclidean, but $D$ bounds the largest entry. The squared diameter of
        the box is $4|S|D^2$.""",
        r"With their printed steps, the bounds of Lemmas 19 and 10 gain a factor $|S|$.",
        cause=causes.EUCLIDEAN_DIAMETER,
    ),
)
def telescope() -> Stating:
    yield from _telescope(D**2)


def _wide_telescope(C: Real | int = 4) -> Stating:
    yield from _telescope(C * n * D**2)
    p = yield proof
    with p.show(forall(t, between(1, t, T + 1), between(0, d(t), 4 * n * D**2))) as near:
        entries = p.termwise(d(t) <= 4 * D**2 * summed(1), p["all lie in the box"])
        p.qed(entries, p.termwise(d(t) >= 0), sum_of_constant(c=1, low=0, high=n - 1))
    values = {"a": 1, "K": 0, "W": 4 * n * D**2, "early": 0, "d": d, "Y": lambda t: 0 * t}
    falls = p.use(by_parts(e=lambda t: (d(t) - d(t + 1)) * sqrt(t), **values), near)
    p.have("bound", falls, p.termwise(total(t, 1, T, 0 * t) == 0))

    def sums(k: Any) -> list[Any]:
        return [total(t, 1, k, _FALLS), total(t, 1, k, _WEIGHED)]

    goal = forall(k, k >= 0, sums(k)[0] == sums(k)[1] - d(k + 1) * sqrt(k))
    with p.induction(goal, sums(0)) as each:
        p.qed(each.hypothesis, sums(k + 1))
    p.have("by parts", each(k=T))


telescope_repaired = telescope.repaired(_wide_telescope, foil=Foil("3.6 for 4", C=R("3.6")))

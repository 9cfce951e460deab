"""The iterates of Algorithm 4 on the dual, with either regulariser."""

from functools import cache
from itertools import islice

from verify.papers.reps.theory import *

from .. import algorithm4_accelerated_descent as algorithm
from ..instances.runs import GROUP, domain_radius, exactly, temptations
from . import box_steps, kl_facts, tsallis
from .box_steps import clipped

point = convexity.points_of(theory.STATES)("b")
t, T, k = integer("t"), integer("T"), integer("k")


@define(r"\mathrm{mix}_{#2}(#1)", w, t, opaque=True)
def _mix(w: Any, t: Any) -> Any:
    """The coupling of y and z. The vector w has the entries of y, and then those of z."""
    return theory.STATES.entries(lambda s: w(s) + 2 / (t + 1) * (w(s + S) - w(s)))


class Run:
    """Algorithm 4 from 0. ``size`` is the square of the norm of its gradient ``step``."""

    def __init__(self, L: Formula, radius: Formula, size: Callable[..., Any], step: Any) -> None:
        @define(r"\mathrm{next}_{#3}(#1, #2)", w, v, t, opaque=True)
        def advance(w: Any, v: Any, t: Any) -> Any:
            """The gradient step from v, and then the mirror step."""
            mirror = clipped(w(s) - (t + 1) / (4 * L) * gradient(v)(s - S), radius)
            return entries(s, cases(s < S, step(v, gradient(v), L, radius)(s), mirror))

        @define("(y, z)_{#1}", t, opaque=True)
        def both(t: Any) -> Any:
            """Both points of Algorithm 4, after t rounds."""
            return recursion(k, w, advance(w, _mix(w, k + 1), k), entries(s, 0), t)

        @define("x_{#1}", t, opaque=True)
        def coupled(t: Any) -> Any:
            """The point at which Algorithm 4 takes the gradient."""
            return _mix(both(t - 1), t)

        @define("v_{#1}", t, opaque=True)
        def iterate(t: Any) -> Any:
            """Algorithm 4's y."""
            return theory.STATES.entries(both(t))

        @define("z_{#1}", t, opaque=True)
        def mirrored(t: Any) -> Any:
            """The point of Algorithm 4's mirror steps."""
            return theory.STATES.entries(lambda s: both(t)(s + S))

        self.L, self.radius, self.step, self.advance, self.both = L, radius, step, advance, both
        self.points = self.coupled, self.iterate, _ = coupled, iterate, mirrored
        own = {"h": dual_function, "size": size, "alpha": L, "radius": radius}
        self.symbols: dict[str, Any] = own | dict(zip("xyz", self.points))
        """The values of Algorithm 4's symbols."""

    def setting(self, name: str, model: Setting, hypotheses: Any, *signs: Any) -> Setting:
        """The model with the run, whose L and radius are positive by the facts in ``signs``."""
        bare = Setting(name, with_run, (), self.points, model, facts=KNOWN)

        @bare.lemma
        def run_exists() -> Stating:
            """The accelerated run is well defined."""
            yield from hypotheses
            yield "points", [forall(t, t >= 0, has_value(x(t))) for x in self.points]
            yield "signs", [self.L > 0, self.radius > 0]
            p = yield proof
            p.know(p.have("signs", signs))

        return bare.narrowed(facts=[run_exists])

    def descends(self, p: Derivation, steps: Any, boxed: Any, *by: Any) -> Any:
        """Algorithm 4's rate, from these ``steps``, a bound on v* and the dual's smoothness."""
        run, far = p.use(steps)(b=algorithm.b), squared(v_star - self.coupled(0))
        inside = p.have(forall(s, is_state(s), abs(v_star(s)) <= self.radius), boxed, sup(v_star))
        near = p.termwise(far <= S * self.radius**2, steps["from 0"], inside)
        rate = p.use(algorithm.algorithm4(n=S, u=v_star, **self.symbols), run, by, inside)
        gap = J_D(self.iterate(T)) - J_D(v_star)
        return p.have(gap <= 4 * self.L * S * self.radius**2 / T**2, rate, near)

    def stays(self, p: Derivation, steps: Any) -> Any:
        """The last iterate lies in the box."""
        last = p.use(steps["the gradient step"])(t=T - 1, b=[])
        return p.use(facts.sup_at_most(v=self.iterate(T), bound=self.radius), last)

    def equations(self, least: Any) -> Stating:
        """It meets the equations of Algorithm 4, as ``least`` shows of the gradient step."""
        yield "from 0", self.coupled(0) == 0
        yield from algorithm.equations(**self.symbols).items()
        p = yield proof
        (x, y, z), s, D = self.points, theory.s, self.radius
        now, later, at = self.both(t), self.both(t + 1), x(t + 1)
        start = x(0)(s), _mix(self.both(-1), 0)(s), self.both(-1), self.both(0), y(0)(s), z(0)(s)
        zero = [self.both(n)(place) == 0 for n in (-1, 0) for place in (s, s + S)]
        begun = p.have(forall(s, zero), [term.args[0] for term in zero])
        p.have("the start", p.have("from 0", start, begun), start, begun)
        mixed = at(s), _mix(self.both(t + 1 - 1), t + 1)(s), y(t)(s), z(t)(s)
        coupling, after = p.have("the coupling", mixed), self.advance(now, at, t)
        stepped = p.have(forall(t, t >= 0, later == after), later, now, at)
        mirror = p.have("the mirror step", stepped, z(t + 1)(s), z(t)(s), after(s + S))
        moved = y(t + 1)(s) == self.step(at, gradient(at), self.L, D)(s)
        descent = p.have(forall([t, s], t >= 0, moved), stepped, y(t + 1)(s), after(s))
        inside = [abs(end(t)) <= D for end in (y, z)]
        with p.induction(forall(t, t >= 0, inside), start, begun) as boxed:
            p.qed(descent, mirror)
        with p.show("the gradient step") as goal:
            within = p.have(abs(at) <= D, coupling, boxed, p.have(between(0, 2 / (t + 2), 1)))
            with p.show(goal.goal.args[1]):
                p.use(least(v=at, g=gradient(at), w=y(t + 1), L=self.L, radius=D), within, descent)
            p.qed(boxed(t=t + 1))


ENCLOSED = 2
"""So many steps are taken in enclosures, and on them the run's equations are tested."""


def with_run(M: MDP, eta: Number, alpha: Any = None) -> dict[Any, Any]:
    """``regularised``, and the run. A later iterate is that of the compiled loop, in float64."""
    F = regulariser(eta, alpha)
    radius = cache(lambda: domain_radius(M, F))

    @cache
    def first() -> list[Any]:
        # The ℓ∞ step ranks the distances to the box's faces, which at 0 are equal only if exact.
        return list(islice(reps.descent(M, F, Real(radius().lower.fraction())), ENCLOSED + 1))

    @cache
    def y(t: int) -> Any:
        if t <= ENCLOSED:
            return first()[t].y
        from verify.solvers.reps.compiled import compiled_descent

        [point] = compiled_descent(M, F, radius(), [t])
        return [exactly(entry) for entry in point]

    points = (KL_RUN if alpha is None else TSALLIS_RUN).points
    run = dict(zip(points, (lambda t: first()[t].x, y, lambda t: first()[t].z)))
    tried = {t: range(ENCLOSED), point: [[0] * M.S, [(-1) ** k for k in range(M.S)]]}
    return regularised(M, eta, alpha) | run | tried


@named("L", opaque=True)
def kl_smoothness() -> Any:
    """The smoothness that the run on the KL dual takes."""
    return maximum(S + 1, (1 + gamma) ** 2) * eta


KL_RUN = Run(kl_smoothness, kl_facts.D, lambda d: sup(d) ** 2, box_steps.step_in_sup)
TSALLIS_RUN = Run(tsallis.tsallis_smoothness, tsallis.D, squared, box_steps.step_in_l2)
_kl = KL_RUN.setting("accelerated KL REPS", KL_REPS, REGULAR, kl_smoothness, kl_facts.sizes)
_tsallis = TSALLIS_RUN.setting("accelerated Tsallis REPS", TSALLIS, STANDARD, tsallis.constants)
_ETAS = st.fixed_dictionaries({"eta": st.integers(1, 60).map(Fraction)})


@_kl.theorem(
    "reps.model.run",
    title="Algorithm 4 on the KL dual",
    method="""On three states with different rewards. With two, or with states that are alike, the
    step must rank equal numbers, and enclosures cannot.""",
    given=About("M", temptations().filter(lambda M: len(set(M.r)) == 3), lambda M: _ETAS),
    cost=8,
)
def kl_steps() -> Stating:
    r"""It starts from 0, keeps to Lemma 5's box, and takes its gradient step in $\ell_\infty$."""
    yield from REGULAR
    yield from KL_RUN.equations(box_steps.least_in_sup)


@_tsallis.theorem(
    "reps.model.tsallis_run",
    title="Algorithm 4 on the Tsallis dual",
    given=About("M", temptations(), lambda M: with_alpha(_ETAS)),
    cost=8,
)
def tsallis_steps() -> Stating:
    r"""It starts from 0, keeps to Lemma 22's box, and takes its gradient step in $\ell_2$."""
    yield from STANDARD
    yield from TSALLIS_RUN.equations(box_steps.least_in_l2)


CHANGED_INDEX = r"Run Algorithm 4 with its gradient at $x_{t+1}$, where our copy has $x_t$."
"""It opens each statement about a run."""
REPAIRED_RUN = "Algorithm 4 starts from v = 0, and its index is changed as stated."
FLOAT_RUN = """The run is in float64. The iterate that it reaches is then taken as an exact point,
    and what is said of that point is certified with enclosures."""
LEAST_RUN = f"""Each test takes the least T that the statement allows. {FLOAT_RUN} The generator
    keeps an instance only if its start falls short and its run fits the budget. So the MDPs have
    two or three states, two actions, and moderate γ, β and ρ."""
EPSILON_OPTIMAL = "As in the proof, π is ε-optimal if ⟨λ^π, r⟩ ≥ ⟨λ*, r⟩ − ε, for the best λ*."
RAISED = """The run takes the smoothness max(|S| + 1, (1 + γ)²)η. That exceeds the paper's
    (|S| + 1)η only with one or two states, where Lemma 3 is repaired."""
TSALLIS_READING = f"""{REPAIRED_RUN} Where an iterate gives a state no mass, its policy there is
    q(a|s). {RECONSTRUCTED}"""

kl_descent, tsallis_descent = (
    x.narrowed(lead=CHANGED_INDEX, method=LEAST_RUN, cost=3, group=GROUP) for x in (_kl, _tsallis)
)

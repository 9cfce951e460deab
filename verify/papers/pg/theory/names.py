"""What V, Q, π, d and θ name. A statement begins as the paper's do: let π be a policy, or the run.

These hypotheses say only which objects of the hard MDP the letters stand for. That there are such
objects is proved, as ``the_run`` in ``settings``.
"""

from verify.modelling import Decided

from .lumping import *

Pi = family("Pi", of_policy(r"\pi^{(#1)}", r"\pi_{\mathcal{S}}"), 1, "vector", fixed=True)
"""The policy with the index t, on all |S| states."""

theta_0: Vector = family("theta_0", r"\theta^{(0)}", 0, "vector", fixed=True)()
"""The parameters from which softmax PG starts."""
ZEROS = entries(i, 0)


def Theta(t: Term, start: Vector = theta_0) -> Vector:
    """The parameters after t steps of gradient ascent on V(μ)."""
    return ascent(start, eta, t)


@define(r"\|V^\star - V^{(#1)}\|_\infty", t, opaque=True)
def gap(t: Formula) -> Formula:
    """The error over all |S| states, after t steps of gradient ascent on V(μ) from θ = 0."""
    return distance(Theta(t, ZEROS))


@STEPPING.lemma
def gap_at_a_row() -> Stating:
    """The error over all states is no less than that of a key row."""
    acting = softmax_of(Theta(t, ZEROS))
    error = optimum(head(s)) - values(acting)(head(s))
    yield assume(is_key(s))
    yield "exists", forall(t, has_value(gap(t)))
    yield "row", forall(t, gap(t) >= error)
    p = yield proof
    p.defined(p.have("exists", hard(mdp.some_pair)))
    largest = hard(mdp.STATES.greatest(abs(mdp.V_star - mdp.V(acting))))
    p.have("row", gap(t), p.meaning(largest)(s=head(s)))


def meanings(policy: Callable[[Term], Vector], start: Vector = theta_0) -> dict[Any, Any]:
    """Each of the paper's letters, as a function of its indices. A row is read at its head."""
    return {
        Pi: policy,
        theta_0: start,
        V: lambda t, s: values(policy(t))(head(s)),
        d: lambda t, s: visits(policy(t))(head(s)),
        Q: lambda t, s, a: worth(values(policy(t)), head(s), a),
        pi: lambda t, s, a: policy(t)(pair(head(s), a)),
        theta: lambda t, s, a: Theta(t, start)(pair(head(s), a)),
        V_star: lambda s: optimum(head(s)),
        Q_star: lambda s, a: worth(optimum, head(s), a),
    }


def _stand_for(letters: list[Any], *indices: Formula) -> Proposition:
    meant = meanings(Pi)
    return forall(indices, [letter(*indices) == meant[letter](*indices) for letter in letters])


@define("#1 = #2", v, acts)
def _same(left: Vector, right: Vector) -> Proposition:
    return left == right


def _naming(name: str, text: str, *clauses: Any) -> Proposition:
    """No test computes such a hypothesis: it is a setting's ``bind`` that makes it so."""
    return Decided(name, text, (), all_of(*clauses), True, about=(), decide=lambda: True)()


LETTERS = {
    "states": _stand_for([V, d], t, s),
    "actions": _stand_for([Q, pi], t, s, a),
    "optimal values": _stand_for([V_star], s),
    "optimal Q-values": _stand_for([Q_star], s, a),
}
ITERATES = {
    "policies": forall(t, _same(Pi(t), softmax_of(Theta(t)))),
    "parameters": _stand_for([theta], t, s, a),
}
FAIR = forall(t, [is_policy(Pi(t)), alike(Pi(t))])

ANY_POLICY = _naming("any policy", r"\pi \text{ is a policy that treats copies alike}", FAIR)
ASCENDING = _naming(
    "an iterate",
    r"\theta^{(t)} \text{ is gradient ascent on } V(\mu)"
    r"\text{, from a start that treats copies alike}",
    alike(theta_0),
    *ITERATES.values(),
)
EVALUATING = _naming(
    "its values",
    r"V, Q, d_\mu \text{ are those of a policy that treats copies alike, or of such an iterate}",
    any_of(ANY_POLICY, ASCENDING),
    *LETTERS.values(),
)
FROM_ZERO = _naming("a start from zero", r"\theta^{(0)} = 0", forall(i, theta_0(i) == 0))

A_ROW_POLICY = assume("a policy that treats copies alike", {"the values": EVALUATING})
AN_ASCENT = assume(
    "softmax PG from a θ that treats copies alike", {**A_ROW_POLICY.parts, "the steps": ASCENDING}
)
THE_RUN = assume("softmax PG from θ = 0", {**AN_ASCENT.parts, "the start": FROM_ZERO})

"""The setting in which the theory is proved, and a second model of it on the same states."""

from functools import partial

from verify.logic.kernel.terms import Definition, substitute
from verify.mdp import MDP
from verify.mdp.generators import mdps
from verify.theories.mdp import definitions
from verify.theories.mdp.definitions import *
from verify.theories.mdp.instances import instances, solved, with_transitions

_NAMES = [x for x in vars(definitions).values() if isinstance(x, Definition)]
_NAMES += [x.args[0] for x in (V_star, Q_star, pi_star)]


def bind(M: MDP) -> dict[Any, Any]:
    """What the symbols are on an MDP, and in any second model."""
    own = solved(M)

    def elsewhere(name: Definition, *args: Any) -> Any:
        return solved(with_transitions(M, args[-1]))[name](*args[:-1])

    return own | {there: partial(elsewhere, name) for name, there in _MOVED.items() if name in own}


_NOTATION = [*STATES.notation, *PAIRS.notation, *_NAMES]
any_mdp = Setting(
    "any finite discounted MDP",
    bind,
    notation=_NOTATION,
    hypotheses=[FINITE_MDP],
    draws=partial(instances, mdps(), bind),
)

_SHOWN = {
    ahead: "#2#1",
    backup: "Q_{#1}[#2]",
    T: "T_{#2}#1",
    T_pi: "T^{#1}_{#3}#2",
    greedy: r"\pi_{#1}[#2]",
    value: "V^{#1}_{#3}[#2]",
    **{name: f"{name.tex}_{{#2}}" for name in (V, Q, A, d, visitation)},
    **{x.args[0]: x.args[0].tex + "_{#1}" for x in (V_star, Q_star, pi_star)},
}


@any_mdp.interpretation(any_mdp, {P: lambda i, s: P_hat(i, s)}, _SHOWN)
def second(p: Derivation) -> None:
    p.qed(is_kernel(P_hat), FINITE_MDP)


_MOVED = {name: second(name) for name in _NAMES if second(name) is not name}
_NOTATION += _MOVED.values()


def under(kernel: Vector, term: Any) -> Any:
    """A term or a definition of the theory, in the MDP that has these transitions in place of P.

    ``under(K, T(V_star))`` is wholly of that MDP. ``under(K, T)(V_star)`` is its operator, applied
    to the optimal values of the first.
    """
    if isinstance(term, Definition) and second(term) is not term:
        return lambda *args: second(term)(*args, kernel)
    return term if isinstance(term, Definition) else substitute(second(term), {P_hat: kernel})

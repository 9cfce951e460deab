"""The statement of Lemma 21."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, Vector, flat, norm
from verify.claims import About, Foil, Instance, Lapse
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, cases, forall, vector
from verify.mdp import MDP, Table
from verify.mdp.generators import policies
from verify.mdp.model import uniform_policy
from verify.papers.reps import causes
from verify.papers.reps.assumptions import (
    RECONSTRUCTED,
    STANDING,
    dual_points,
    regular_mdps,
)
from verify.papers.reps.lemma04_gradient_to_policy.statement import epsilon, lure
from verify.papers.reps.model.hypotheses import SEVERAL_STATES
from verify.papers.reps.model.settings import table
from verify.papers.reps.model.symbols import (
    J_P,
    candidate,
    gamma,
    gradient,
    i,
    induced,
    is_pair,
    is_policy,
    l1,
    marginal,
    optimum,
    pi,
    policy_of,
    state,
    sup,
    v,
    visitation,
)
from verify.papers.reps.model.tsallis import STANDARD, TSALLIS, c, with_tsallis
from verify.papers.reps.tsallis_constants import with_alpha


def dual_points_and_policies(M: MDP) -> st.SearchStrategy[Instance]:
    """η, α, a dual vector v, and a policy for the states to which λ^v gives no mass."""
    points = with_alpha(dual_points(M))
    return st.builds(lambda point, pi: {**point, "otherwise": pi}, points, policies(M))


LURE = {**lure(10**4), "eta": Fraction(10**15), "alpha": Fraction(2)}
LURE["otherwise"] = uniform_policy(LURE["M"])


fallback = vector("fallback", r"\pi_0")


def _completed(M: MDP, eta: Real, alpha: Real, v: Vector, otherwise: Table) -> dict[Any, Any]:
    """π shares its entries with π[λ^v], since an enclosure is known to equal only itself."""
    model = with_tsallis(M, eta, alpha)
    masses, least = model[candidate](v), Real(norm(model[gradient](v), 1)).upper
    own, rows = model[policy_of](masses), table(M, masses)
    chosen = [x if sum(rows[s]) > 0 else otherwise[s][a] for x, (s, a) in zip(own, M.pairs)]
    shared: dict[Any, Any] = {
        candidate: lambda at: masses if at is v else model[candidate](at),
        policy_of: lambda lam: own if lam is masses else model[policy_of](lam),
    }
    return model | shared | {pi: chosen, fallback: flat(otherwise), epsilon: least}


@theorem(
    "reps.lemma21",
    title="A small Tsallis gradient gives a nearly optimal policy",
    lead=r"Here $\pi$ is the policy of $v$, and follows any $\pi_0$ where $\lambda^v$ has no mass.",
    setting=TSALLIS,
    bind=_completed,
    given=About("M", regular_mdps(states=(2, 4)), dual_points_and_policies),
    edges=(LURE,),
    foil=Foil("0.99 times the loss allowed", factor=R("0.99")),
    reading=f"""{STANDING} ε is the least that will do. Where the candidate gives a state no mass,
    the policy there is arbitrary. The lemma names no range of α. That of Remark 1 is the one
    checked; the book's proof also covers α > 2. {RECONSTRUCTED}""",
    method="The optimum is enclosed by a certified gap.",
    lapses=(
        Lapse(
            "A Tsallis candidate can give a state no mass. There π̃ is undefined, and z_s divides by"
            " zero.",
            "Take any π̃ there, and z_s = 0, which is the limit of its formula.",
            cause=causes.POSITIVE_PART,
        ),
    ),
    cost=2,
)
def lemma21(factor: Real | int = 1) -> Stating:
    own = cases(marginal(candidate(v), state(i)) > 0, induced(v)(i), fallback(i))
    yield from (*STANDARD, SEVERAL_STATES, assume(l1(gradient(v)) <= epsilon, is_policy(fallback)))
    yield assume({"π is the policy of v": forall(i, is_pair(i), pi(i) == own)})
    yield optimum - J_P(visitation(pi)) <= factor * epsilon * ((1 + c) / (1 - gamma) + sup(v))

"""The statement of Lemma 21."""

from dataclasses import replace
from fractions import Fraction
from math import inf

from hypothesis import strategies as st

from verify.arithmetic import R, Real, norm
from verify.claims import About, Conclusions, Foil, Instance, Lapse, claim
from verify.mdp import MDP, Table
from verify.mdp.generators import policies
from verify.mdp.model import uniform_policy
from verify.papers.reps import causes
from verify.papers.reps.assumptions import (
    ASSUMPTIONS,
    RECONSTRUCTED,
    STANDING,
    TWO_STATES,
    dual_points,
    regular_mdps,
)
from verify.papers.reps.lemma04_gradient_to_policy.statement import lure
from verify.papers.reps.tsallis_constants import C_TEX, PARAMETERS, c, with_alpha
from verify.solvers.reps import Tsallis, Vector, candidate, enclose, gradient, policy, policy_value


def completed(M: MDP, lam: Table, otherwise: Table) -> Table:
    """The policy of λ, which follows ``otherwise`` in the states to which λ gives no mass."""
    return policy(replace(M, q=otherwise), lam)


def candidates(M: MDP) -> st.SearchStrategy[Instance]:
    """η, α, a dual vector v, and a policy for the states to which λ^v gives no mass."""
    points = with_alpha(dual_points(M))
    return st.builds(lambda point, pi: {**point, "otherwise": pi}, points, policies(M))


LURE = {**lure(10**4), "eta": Fraction(10**15), "alpha": Fraction(2)}
LURE["otherwise"] = uniform_policy(LURE["M"])
HYPOTHESES = {**PARAMETERS, **TWO_STATES, **ASSUMPTIONS}


@claim(
    "reps.lemma21",
    title="A small Tsallis gradient gives a nearly optimal policy",
    statement=rf"""Under Assumptions 1–3, let $1 < \alpha \le 2$ and $|S| \ge 2$, let $\tilde v$ be
    any vector with $\|\nabla J_D(\tilde v)\|_1 \le \epsilon$, and let $\tilde\pi$ be its policy.
    Then $$J_P(\lambda^{{\tilde\pi}}) \ge J_P(\lambda^\star_\eta) -
    \epsilon\Bigl(\frac{{1 + c}}{{1 - \gamma}} + \|\tilde v\|_\infty\Bigr),$$ where $${C_TEX}.$$""",
    given=About("M", regular_mdps(states=(2, 4)), candidates),
    hypotheses=HYPOTHESES,
    edges=(LURE,),
    foil=Foil("0.99 times the loss allowed", factor=R("0.99")),
    reading=f"""{STANDING} ε is the least that will do. Where the candidate gives a state no mass,
    the policy there is arbitrary. The lemma names no range of α. That of Remark 1 is the one
    checked; the book's proof also covers α > 2. {RECONSTRUCTED}""",
    method="The loss is compared with its bound; the optimum is enclosed by a certified gap.",
    uses=("reps.tsallis_conjugate",),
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
def lemma21(
    M: MDP, eta: Real, alpha: Real, v: Vector, otherwise: Table, factor: Real | int = 1
) -> Conclusions:
    F = Tsallis(eta, alpha)
    epsilon = norm(gradient(M, F, v), 1)
    loss = enclose(M, F).value - policy_value(M, F, completed(M, candidate(M, F, v), otherwise))
    yield loss <= factor * epsilon * ((1 + c(M, eta, alpha)) / (1 - M.gamma) + norm(v, inf))

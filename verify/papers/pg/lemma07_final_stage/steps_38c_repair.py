"""An estimate that the paper does not have, and that restores (38c) after the repair of (220).

Lemma 5 says only that θ(s,a₂) ≥ 0. In fact θ(s,a₂) rises together with θ(s,a₀) until it exceeds
(2/3) log(1/(1−γ)), and this lowers the bound (33) on θ(s,a₁) by half as much. (223) then gains the
factor 1−γ that (222) has lost.
"""

from verify.arithmetic import R, Real, exp, log
from verify.claims import Conclusions, Foil, claim
from verify.claims.proving import step
from verify.mdp import HardMDP, Table
from verify.mdp.hard import a0, a1, a2
from verify.papers.pg.assumptions import ASSUMPTION_37, burial
from verify.papers.pg.instances.stage_policies import ANY_POLICY, ON_M
from verify.papers.pg.ranges import PRINTED
from verify.papers.pg.runs import ASSUMPTION_28, GROUP, TIMES, crossing, states, t_ref, trajectory
from verify.solvers.policy_gradient import gradient

_OURS = "This step is not in the paper. It belongs to the mended proof of (38c)."


@claim(
    "pg.lemma7.step7",
    step_of="pg.lemma7",
    title="How fast a₀ can pull away from a₂",
    statement=r"""At a primary state $s$, let $g_i$ be the gradient at $\theta(s,a_i)$, $\pi_i$ the
    probability of $a_i$, and $\lambda = Q(s,a_0) - Q(s,a_2)$.
    If $\lambda \ge 0$ and $\pi_0 \ge \pi_2$, then
    $$g_0 - g_2 \le -\frac{\pi_0 - \pi_2}{\pi_0 + \pi_2}\,g_1
    + \frac{d(s)\,\lambda}{2(1-\gamma)}.$$""",
    reading=_OURS,
    given=ANY_POLICY,
    hypotheses=ON_M,
    foil=Foil("4 for 2", C=4),
)
def separation(M: HardMDP, pi: Table, C: int = 2) -> Conclusions:
    e = M.evaluate(pi)
    for s in range(3, M.H + 1):
        w = e.Q[s][a0] - e.Q[s][a2]
        if w >= 0 and pi[s][a0] >= pi[s][a2]:
            g, h = gradient(M, e)[s], (pi[s][a0] - pi[s][a2]) / (pi[s][a0] + pi[s][a2])
            yield (
                "one step",
                g[a0] - g[a2] + h * g[a1] <= e.d[s] * w / (C * (1 - M.gamma)),
                f"s = {s}",
            )


@step(
    "pg.lemma7.step8",
    step_of="pg.lemma7",
    title="a₂ keeps up with a₀ for long enough",
    lead="The left side bounds $\\theta(s,a_0) - \\theta(s,a_2)$ when $-\\theta(s,a_1)$ first"
    " reaches $1 - \\frac43\\log(1-\\gamma)$.",
    reading=_OURS,
    over=PRINTED,
)
def keeping_up(gamma: Real, c_p: Real) -> Conclusions:
    yield 14 * exp(1) * c_p * (1 - gamma) ** R(1, 3) * (7 - R(11, 3) * log(1 - gamma)) <= 1


@claim(
    "pg.lemma7.step9",
    step_of="pg.lemma7",
    title="The head start of a₂ buries a₁ deeper",
    statement=r"""Assume (28) and (37). Let $\ell = -\log(1-\gamma)$ and
    $X = c_{\mathrm m}\gamma\eta(1-\gamma)^2 t_{s-2}(\tau_{s-2})/35$. At time $t_{s-2}(\tau_{s-2})$,
    $$\theta(s,a_2) \ge \frac{2\ell}3, \qquad \theta(s,a_1) \le -\frac12\log(1 + X) - \frac\ell3,$$
    and so $\widehat\pi^{(t_{\mathrm{ref}})}(a_1 \mid s) \le 16128e^3/(c_{\mathrm p}X^{3/2})$.""",
    reading=_OURS,
    given=states(3),
    hypotheses={**ASSUMPTION_28, **ASSUMPTION_37},
    foil=Foil("3ℓ for 2ℓ/3", share=3),
    method=TIMES,
    group=GROUP,
)
def head_start(M: HardMDP, eta: Real, s: int, share: Real | int = R(2, 3)) -> Conclusions:
    run, ell, X = trajectory(M, eta), -log(1 - M.gamma), burial(M, eta, s)
    theta = run.at(crossing(s - 2)).theta[s]
    yield "θ(s,a₂)", theta[a2] >= share * ell
    yield "θ(s,a₁)", theta[a1] <= -log(1 + X) / 2 - ell / 3
    yield (
        "(223), sharpened",
        run.at(t_ref(s)).pi_hat[s][a1] <= 16128 * exp(3) / (M.c_p * X ** R(3, 2)),
    )

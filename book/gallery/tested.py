"""Textbook results that need what the theories lack. They are tested, and not proved."""

from itertools import islice

from hypothesis import strategies as st

import verify as v
from verify import Foil, R, claim, dot, drawn, log, maximum, minus, norm

gallery = v.Paper("gallery", "Gallery")
UNIT = v.mdps(rewards=(0, 1))

# fmt: off


@claim("gallery.performance_difference", foil=Foil("1% more", c=R("1.01")),
       statement=r"$V^{\pi'}(\mu)-V^\pi(\mu) = \langle\lambda^{\pi'}, A^\pi\rangle/(1-\gamma)$",
       given=drawn(M=v.mdps(), pi=v.policies, other=v.policies))
def performance_difference(M, pi, other, c=1):
    old, new = M.evaluate(pi), M.evaluate(other)
    yield dot(M.mu, minus(new.V, old.V)) == c * dot(new.visitation, old.A) / (1 - M.gamma)


@claim("gallery.simulation", foil=Foil("0.9 times the bound", c=R("0.9")),
       statement=r"$\|V_M^\pi - V_N^\pi\|_\infty \le \gamma\varepsilon/(1-\gamma)^2$",
       given=drawn(M=UNIT, N=v.nearby, pi=v.policies))
def simulation(M, N, pi, c=1):
    epsilon = maximum(v.total_variation(M.P[s][a], N.P[s][a]) for s, a in M.pairs)
    error = norm(minus(M.evaluate(pi).V, N.evaluate(pi).V), "inf")
    yield error <= c * M.gamma * epsilon / (1 - M.gamma) ** 2


@claim("gallery.gradient_domination", foil=Foil("0.99 times the bound", c=R("0.99")),
       statement=r"$V^\star(\mu)-V^\pi(\mu) \le \|d^\star/d^\pi\|_\infty"
                 r"\max_{\bar\pi}\langle\bar\pi-\pi, \nabla_\pi V^\pi(\mu)\rangle$",
       given=drawn(M=v.mdps(), pi=v.policies), hypotheses={"μ > 0": lambda M: min(M.mu) > 0})
def gradient_domination(M, pi, c=1):
    now, best = M.evaluate(pi), v.optimal(M).evaluation
    g = v.gradient(lambda x: dot(M.mu, M.evaluate(x).V), pi)
    mismatch = maximum(a / b for a, b in zip(best.d, now.d))
    yield dot(M.mu, minus(best.V, now.V)) <= c * mismatch * (sum(map(maximum, g)) - dot(pi, g))


@claim("gallery.smoothness", foil=Foil("0.1 for 8", c=R("0.1")),
       statement=r"$|u^\top\nabla_\theta^2 V^{\pi_\theta}(\mu)\,u| \le 8\|u\|_2^2/(1-\gamma)^3$",
       given=drawn(M=UNIT, theta=v.logits, u=v.tables))
def smoothness(M, theta, u, c=8):
    def value(t):
        return dot(M.mu, M.evaluate(v.softmax(v.plus(theta, v.scaled(t, u)))).V)

    yield abs(v.derivative(value, 0, order=2)) <= c * dot(u, u) / (1 - M.gamma) ** 3


@claim("gallery.natural_pg", foil=Foil("0.3 times the bound", c=R("0.3")),
       statement=r"$V^\star(\mu)-V^{(T)}(\mu) \le \log|A|/(\eta T) + 1/((1-\gamma)^2 T)$",
       given=drawn(M=UNIT, eta=v.magnitudes(-2, 2), T=st.integers(1, 6)))
def natural_pg(M, eta, T, c=1):
    last = next(islice(v.natural_pg(M, eta), T, None)).evaluation
    gap = dot(M.mu, minus(v.optimal(M).V, last.V))
    yield gap <= c * (log(max(M.shape)) / (eta * T) + 1 / ((1 - M.gamma) ** 2 * T))


@claim("gallery.soft_contraction", foil=Foil("0.99γ for γ", c=R("0.99")),
       statement=r"$\|T_\tau x - T_\tau y\|_\infty \le \gamma\|x-y\|_\infty$",
       given=drawn(M=v.mdps(), x=v.state_vectors, y=v.state_vectors, tau=v.magnitudes(-2, 2)))
def soft_contraction(M, x, y, tau, c=1):
    moved = minus(v.soft_backup(M, x, tau), v.soft_backup(M, y, tau))
    yield norm(moved, "inf") <= c * M.gamma * norm(minus(x, y), "inf")


@claim("gallery.soft_bias", foil=Foil("0.99 times the bound", c=R("0.99")), cost=4,
       statement=r"$\|V_\tau^\star - V^\star\|_\infty \le \tau\log|A|/(1-\gamma)$",
       given=drawn(M=v.mdps(actions=(2, 3)), tau=v.magnitudes(-2, 2)))
def soft_bias(M, tau, c=1):
    bias = norm(minus(v.soft_optimal(M, tau).V, v.optimal(M).V), "inf")
    yield bias <= c * tau * log(max(M.shape)) / (1 - M.gamma)


@claim("gallery.finite_horizon", foil=Foil("the last step left out", skipped=1),
       statement=r"$V_0^\star(\mu)-V_0^\pi(\mu) ="
                 r"-\sum_{h<H}\sum_{s,a} d_h^\pi(s)\,\pi(a\mid s)\,A_h^\star(s,a)$",
       given=drawn(M=v.mdps(), pi=v.policies, H=st.integers(1, 5)))
def finite_horizon(M, pi, H, skipped=0):
    best, own = v.finite_horizon(M, H), v.finite_horizon(M, H, pi)
    regrets = (own.d[h][s] * dot(pi[s], best.A[h][s]) for h in range(H - skipped)
               for s in range(M.S))
    yield dot(M.mu, minus(best.V[0], own.V[0])) == -sum(regrets)


@claim("gallery.average_reward", foil=Foil("0.9 times the span", c=R("0.9")),
       statement=r"$\|V^\pi - g^\pi/(1-\gamma)\|_\infty \le \max h^\pi - \min h^\pi$",
       given=drawn(M=v.mdps(), pi=v.policies))
def average_reward(M, pi, c=1):
    average = v.gain_and_bias(M, pi)
    error = minus(M.evaluate(pi).V, v.scaled(1 / (1 - M.gamma), average.gain))
    yield norm(error, "inf") <= c * (maximum(average.bias) - v.minimum(average.bias))

"""Textbook results that need what the theories lack. They are tested, and not proved."""

from hypothesis import strategies as st

import verify as v
from verify import Foil, R, claim, dot, drawn, maximum, minus, norm

gallery = v.Paper("gallery", "Gallery")

# fmt: off


@claim("gallery.smoothness", foil=Foil("0.1 for 8", c=R("0.1")),
       statement=r"$|u^\top\nabla_\theta^2 V^{\pi_\theta}(\mu)\,u| \le 8\|u\|_2^2/(1-\gamma)^3$",
       given=drawn(M=v.mdps(rewards=(0, 1)), theta=v.logits, u=v.tables))
def smoothness(M, theta, u, c=8):
    def value(t):
        return dot(M.mu, M.evaluate(v.softmax(v.plus(theta, v.scaled(t, u)))).V)

    yield abs(v.derivative(value, 0, order=2)) <= c * dot(u, u) / (1 - M.gamma) ** 3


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

"""The action a₁ cannot keep an advantage for ever, however unlikely it has become.

If it did, its parameter would only rise. A rival rises only while the third action is nearly as
likely as a₁, and the three parameters sum to 0, so each rival stays bounded above. Then π(a₁) is
bounded below, θ(a₁) grows linearly, and a₁ soon has too much weight to keep its advantage.
"""

from verify.logic.library.elementary import exp_increases

from .iterates import *

delta, M = real("delta"), real("M")
own, begun, x1 = theta(t, s, a1), theta(u, s, a1), pi(t, s, a1)


def roof(delta: Formula) -> Formula:
    """A bound on the parameters of a₀ and a₂ from the time u on."""
    return maximum(theta(u, s, a0), theta(u, s, a2), 2 / delta - 2 * begun + 2 * eta / (1 - gamma))


LASTING = RUN_8.narrowed(
    assume(is_key(s), u >= 0, delta > 0),
    assume({"the roof": M >= roof(delta), "it lasts": forall(t, t >= u, A(t, s, a1) >= delta)}),
    facts=[signs, positive],
)


@LASTING.lemma
def rivals_bounded() -> Stating:
    """While a₁ keeps its advantage its parameter rises, and the others stay below M."""
    yield "a₁", forall(t, t >= u, own >= begun)
    yield "rivals", forall(t, t >= u, forall(b, is_action(s, b), b != a1, theta(t, s, b) <= M))
    p = yield proof
    with p.induction("a₁") as rising:
        p.qed(rising.hypothesis, p["it lasts"], update(a=a1), gradient_sign(a=a1))
    with p.induction("rivals", p["the roof"]) as each:
        third, move = 2 - b, eta * gradient(t, s, b)
        with p.show(implies(A(t, s, b) > 0, theta(t, s, b) <= 2 / delta - 2 * begun)) as gains:
            balance = over_actions(s, lambda a: pi(t, s, a) * A(t, s, a)) == 0
            paid = [pi(t, s, b) * A(t, s, b) > 0, x1 * A(t, s, a1) >= x1 * delta]
            shares = p.have(balance, value, policy["sums"]), p.have(paid, p["it lasts"])
            three = p.have([s >= 3, pi(t, s, third) * A(t, s, third) <= -x1 * delta], shares)
            likely = p.have(delta * x1 <= 2 * pi(t, s, third), three, at_most_one["A"](a=third))
            gap = own - theta(t, s, third)
            close = p.have(exp(gap) <= 2 / delta, likely, three, odds(a=a1, b=third))
            p.qed(close, exp_sign(x=gap), three, centred["three"], rising)
        short = p.have(move <= 2 * eta / (1 - gamma), short_move["gradient"](a=b))
        falls = p.have(implies(A(t, s, b) <= 0, move <= 0), gradient_sign(a=b))
        p.qed(each.hypothesis, gains, short, falls, update(a=b), p["the roof"])


@LASTING.lemma
def no_lasting_advantage() -> Stating:
    """It is absurd that a₁ keeps an advantage of δ > 0 for ever."""
    yield any_of()
    p = yield proof
    rising, lasting = p.use(rivals_bounded["a₁"]), p["it lasts"]
    with p.show(forall(t, t >= u, x1 >= delta / 4 * exp(own - M))) as likely:
        with p.show(forall(b, is_action(s, b), b != a1, x1 >= pi(t, s, b) * exp(own - M))) as each:
            below = p.have(theta(t, s, b) <= M, p.use(rivals_bounded["rivals"]))
            p.qed(below, odds(a=a1), exp_increases(x=own - M, y=own - theta(t, s, b)))
        rest = p.have(delta <= 2 - 2 * x1, lasting, at_most_one["A"](a=a1))
        p.qed(each(b=[a0, a2]), rest, policy["sums"])
    capped = p.have(forall(t, t >= u, own < M + 4 / delta), likely, exp_sign(x=own - M))
    least = delta / 4 * exp(begun - M)
    pace = eta * least * delta / N
    with p.induction(forall(t, t >= u, own >= begun + (t - u) * pace)) as linear:
        often = p.have(x1 >= least, likely, rising, exp_increases(x=begun - M, y=own - M))
        weight = p.have(x1 * A(t, s, a1) >= least * delta, often, lasting)
        visits = p.have(d(t, s) / (1 - gamma) >= 1 / N, visited["start"])
        steep = p.have(gradient(t, s, a1) >= least * delta / N, gradient(t, s, a1), weight, visits)
        p.qed(linear.hypothesis, p.have(eta * gradient(t, s, a1) >= pace, steep), update(a=a1))
    wait: Any = ceil((M + 4 / delta - begun) / pace)
    late = p.have([wait >= 0, wait * pace >= M + 4 / delta - begun], p.have(pace > 0), capped(t=u))
    p.qed(late, linear(t=u + wait), capped(t=u + wait))

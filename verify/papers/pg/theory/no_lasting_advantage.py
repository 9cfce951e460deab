"""The action a₁ cannot keep an advantage for ever, however unlikely it has become.

If it did, its parameter would only rise. A rival rises only while the third action is nearly as
likely as a₁, and the three parameters sum to 0, so each rival stays bounded above. Then π(a₁) is
bounded below, θ(a₁) grows linearly, and a₁ soon has too much weight to keep its advantage.
"""

from verify.logic.library.elementary import below_log, exp_increases
from verify.papers.pg.model import *

from .constants import signs
from .equations import policy, update, value
from .iterates import centred, odds, positive, short_move
from .policies import advantages, at_most_one, floors, gradient_sign, visited
from .settings import RUN

delta, roof = real("delta"), real("M")


def _own(when: Formula) -> Formula:
    return theta(when, s, a1)


LASTING = RUN.narrowed(
    SHORT_CHAIN,
    FORWARD,
    assume(is_key(s), u >= 0, delta > 0),
    assume("it lasts", forall(t, t >= u, A(t, s, a1) >= delta)),
)


@LASTING.lemma
def keeps_rising() -> Stating:
    yield forall(t, t >= u, _own(t) >= _own(u))
    p = yield proof
    with p.induction("") as each:
        p.qed(each.hypothesis, p["it lasts"], update(a=a1), gradient_sign(a=a1))


@RUN.lemma
def at_most_two() -> Stating:
    """No action leads another, or the average, by more than 2."""
    yield from (SHORT_CHAIN, assume(is_key(s), is_action(s, a), is_action(s, b)))
    yield [Q(t, s, a) - Q(t, s, b) <= 2, A(t, s, a) >= -2]
    p = yield proof
    p.qed(at_most_one, floors["Q"](a=[a, b]), p.have(gamma**2 <= 1))


def _roof(rival: Formula) -> Formula:
    return maximum(theta(u, s, rival), log(2 / delta) - 2 * _own(u) + 2 * eta / (1 - gamma))


@LASTING.lemma
def rivals_bounded() -> Stating:
    yield assume(is_action(s, b), b != a1)
    yield forall(t, t >= u, theta(t, s, b) <= _roof(b))
    p = yield proof
    p.know(positive)
    rising, third = p.use(keeps_rising), 2 - b
    with p.induction("") as each:
        with p.show(implies(A(t, s, b) > 0, theta(t + 1, s, b) <= _roof(b))) as gains:
            lead = p.have(A(t, s, a1) >= delta, p["it lasts"])
            balance = p.have(
                over_actions(s, lambda a: pi(t, s, a) * A(t, s, a)) == 0, value, policy["sums"]
            )
            paid = p.have(
                [pi(t, s, b) * A(t, s, b) > 0, pi(t, s, a1) * A(t, s, a1) >= pi(t, s, a1) * delta],
                lead,
            )
            share = pi(t, s, third) * A(t, s, third)
            three = p.have([s >= 3, share <= -pi(t, s, a1) * delta], balance, paid)
            likely = p.have(delta * pi(t, s, a1) <= 2 * pi(t, s, third), at_most_two(a=third))
            gap = _own(t) - theta(t, s, third)
            close = p.have(exp(gap) <= 2 / delta, likely, three, odds(a=a1, b=third))
            near = p.have(gap <= log(2 / delta), close, below_log(x=gap, y=2 / delta))
            low = p.have(
                theta(t, s, b) <= log(2 / delta) - 2 * _own(u),
                near,
                three,
                centred["three"],
                rising,
            )
            step = p.have(
                eta * gradient(t, s, b) <= 2 * eta / (1 - gamma), short_move["gradient"](a=b)
            )
            p.qed(low, step, update(a=b))
        falls = p.have(
            implies(A(t, s, b) <= 0, theta(t + 1, s, b) <= theta(t, s, b)),
            update(a=b),
            gradient_sign(a=b),
        )
        p.qed(each.hypothesis, gains, falls)


@LASTING.lemma
def no_lasting_advantage() -> Stating:
    yield any_of()
    p = yield proof
    p.know(signs, positive)
    rising, lasting = p.use(keeps_rising), p["it lasts"]
    M, roofs = p.choose(
        roof,
        [roof >= _roof(a0), roof >= _roof(a2)],
        p.have(
            exists(roof, roof >= _roof(a0), roof >= _roof(a2)),
            witness=maximum(_roof(a0), _roof(a2)),
        ),
    )
    rest = 1 - pi(t, s, a1)
    with p.show(forall(t, t >= u, rest <= 2 * pi(t, s, a1) * exp(M - _own(t)))) as others:
        with p.show(
            forall(b, is_action(s, b), b != a1, pi(t, s, b) <= pi(t, s, a1) * exp(M - _own(t)))
        ) as each:
            bounded = p.have(theta(t, s, b) <= M, p.use(rivals_bounded), roofs)
            p.qed(odds(a=b, b=a1), exp_increases(x=theta(t, s, b) - _own(t), y=M - _own(t)))
        p.qed(each(b=[a0, a2]), policy["sums"])

    least = 1 / (1 + 2 * exp(M - _own(u)))
    pace = eta * least * delta / N
    with p.induction(forall(t, t >= u, _own(t) >= _own(u) + (t - u) * pace)) as linear:
        fewer = p.have(
            exp(M - _own(t)) <= exp(M - _own(u)),
            rising,
            exp_increases(x=M - _own(t), y=M - _own(u)),
        )
        likely = p.have(pi(t, s, a1) >= least, others, fewer)
        weight = p.have(pi(t, s, a1) * A(t, s, a1) >= least * delta, likely, lasting)
        visits = p.have(d(t, s) / (1 - gamma) >= 1 / N, visited["start"])
        steep = p.have(gradient(t, s, a1) >= least * delta / N, gradient(t, s, a1), weight, visits)
        p.qed(linear.hypothesis, p.have(eta * gradient(t, s, a1) >= pace, steep), update(a=a1))

    with p.show(forall(t, t >= u, _own(t) <= M + log(4 / delta))) as bounded:
        leads = [at_most_two(a=a1, b=[a0, a2]), advantages["two"], advantages["a1"], policy["sums"]]
        small = p.have(A(t, s, a1) <= 2 * rest, leads)
        unlikely = p.have(delta <= 4 * exp(M - _own(t)), small, lasting, others)
        inverse = p.calculus(exp(_own(t) - M) * exp(M - _own(t)) == 1)
        close = p.have(exp(_own(t) - M) <= 4 / delta, unlikely, inverse)
        p.qed(close, below_log(x=_own(t) - M, y=4 / delta))
    wait: Any = ceil((M + log(4 / delta) - _own(u)) / pace) + 1
    forward = p.have(pace > 0)
    late = p.have([wait >= 0, wait * pace > M + log(4 / delta) - _own(u)], forward, bounded(t=u))
    p.qed(late, linear(t=u + wait), bounded(t=u + wait))

"""Textbook results on convexity, each proved in every dimension."""

from verify import Paper
from verify.theories.convex import *

gallery = Paper("gallery", "Gallery")

f, C, loss = function("f"), region("C"), point_sequence("loss", r"\ell_{#1}")
x_0, x_star, z = point("x_0"), point("x_star", r"x^\star"), point("z")
u, v = distribution("u"), distribution("v")
L, m, G, eta, tau = map(real, ("L", "m", "G", "eta", "tau"))
s, t, T = map(integer, "stT")
grad, x = f.gradient, gradient_descent(f, 1 / L, x_0)

# fmt: off


@euclidean.theorem("gallery.descent", foil=Foil("1.99 for 2", c=R("1.99")))
def descent(c=2):
    yield assume(L > 0, smooth(f, L), T >= 0)
    yield total(t, 0, T - 1, squared(grad(x(t)))) <= c * L * (f(x_0) - f(x(T)))
    p = yield proof
    spent = total(s, 0, t - 1, squared(grad(x(s))))
    with p.induction(forall(t, t >= 0, spent <= 2 * L * (f(x_0) - f(x(t)))), x(0)) as each:
        p.use(step_descends(x=x(t), y=x(t + 1), eta=1 / L), x(t + 1), x(t))
    p.qed(each(t=T))


@euclidean.theorem("gallery.gradient_descent", foil=Foil("4.1 for 4", c=R("4.1")))
def convex_rate(c=4):
    yield assume(convex(f), L > 0, smooth(f, L), minimises(f, x_star), T >= 1)
    yield f(x(T)) - f(x_star) <= L * squared(x_0 - x_star) / (c * T + 2)
    p = yield proof
    gap, far, slope = f(x(t)) - f(x_star), squared(x(t) - x_star), squared(grad(x(t))) / L
    energy = 2 * t * gap + t * (t + 1) * slope + L * far
    with p.induction(forall(t, t >= 0, energy <= L * squared(x_0 - x_star)), x(0)) as falls:
        moved = p.have(x(t + 1) == x(t) - grad(x(t)) / L, x(t + 1), x(t))
        p.qed(p.use(convex_step_descends(x=x(t), y=x(t + 1)), moved),
              p.use(step_nears_minimiser(x=x(t), y=x(t + 1)), moved))
    p.qed(falls(t=T), p.use(gap_at_most(x=x(T))),
          p.use(young(x=grad(x(T)), y=x(T) - x_star, c=(T + 1) / L)))


@euclidean.theorem("gallery.linear_rate", foil=Foil("1.01m for m", c=R("1.01")))
def linear_rate(c=1):
    yield assume(m > 0, L > m, strongly_convex(f, m), smooth(f, L), minimises(f, x_star), T >= 0)
    rate = (1 - c * m / L) ** 2
    yield squared(x(T) - x_star) <= rate**T * squared(x_0 - x_star)
    p = yield proof
    d = x(t) - x_star
    bound = squared(d) <= rate**t * squared(x_0 - x_star)
    with p.induction(forall(t, t >= 0, bound), x(0)) as each:
        excess = grad(x(t)) - grad(x_star) - m * d
        saved = (2 * (L - m) * dot(excess, d) - squared(excess)) / L**2
        moved = p.have(x(t + 1) == x(t) - grad(x(t)) / L, x(t + 1), x(t))
        flat = p.termwise(squared(x(t + 1) - x_star) == rate * squared(d) - saved, moved,
                          p.use(minimiser_is_stationary))
        p.have(saved >= 0, p.use(strongly_cocoercive(x=x_star, y=x(t))))
        p.have(squared(x(t + 1) - x_star) <= rate * squared(d), flat)
    p.qed(each(t=T))


@euclidean.theorem("gallery.subgradient", foil=Foil("0.99 times the bound", c=R("0.99")))
def subgradient(c=1):
    yield assume(convex(f), bounded_gradient(f, G), convex_set(C), has_projection(C))
    yield assume(C(z), eta > 0, T >= 1)
    x = gradient_descent(f, eta, x_0, on=C)
    yield f(average(x, T)) - f(z) <= c * (squared(x_0 - z) / (2 * eta * T) + eta * G**2 / 2)
    p = yield proof
    regret = 2 * eta * (total(s, 0, t - 1, f(x(s))) - t * f(z))
    bound = squared(x_0 - z) - squared(x(t) - z) + t * eta**2 * G**2
    with p.induction(forall(t, t >= 0, regret <= bound), x(0)) as each:
        p.have(f(x(t)) - f(z) <= dot(grad(x(t)), x(t) - z), p[convex(f)](a=x(t), b=z))
        p.use(projected_step(x=x(t), y=x(t + 1), g=grad(x(t)), u=z), x(t + 1), x(t))
    p.qed(each(t=T), p.use(jensen(z=x)))


@define("y_{#1}", t, opaque=True)
def online(t):
    """The point after t projected steps, each against the loss of its round."""
    return recursion(s, z, C.nearest(z - eta * loss(s)), x_0, t)


@euclidean.theorem("gallery.online_descent", foil=Foil("0.99 times the bound", c=R("0.99")))
def online_descent(c=1):
    def regret(t):
        return total(s, 0, t - 1, dot(loss(s), online(s) - z))

    def bound(t):
        return (squared(x_0 - z) / eta + eta * total(s, 0, t - 1, squared(loss(s)))) / 2

    yield assume(convex_set(C), has_projection(C), C(z), eta > 0, T >= 0)
    yield regret(T) <= c * bound(T)
    p = yield proof
    now, later = online(t), online(t + 1)
    goal = forall(t, t >= 0, regret(t) <= bound(t) - squared(now - z) / (2 * eta))
    with p.induction(goal, online(0)) as each:
        p.use(projected_step(x=now, y=later, g=loss(t), u=z), later, now)
    p.qed(each(t=T))


@define("S_{#1}", t)
def score(t):
    """Each expert's losses before round t, times −η."""
    return COORDINATES.entries(lambda i: -eta * total(s, 0, t - 1, loss(s)(i)))


ONE_ROUND = {"n": 4, "T": 1, "eta": R(10, 3), "u": (1, 0, 0, 0), "loss": ((0, 1, 1, 1),)}


@euclidean.theorem("gallery.multiplicative_weights", edges=[ONE_ROUND], effort=0.3,
                   foil=Foil("0.9 times the bound", c=R("0.9")))
def multiplicative_weights(c=1):
    yield assume(eta > 0, T >= 0, forall(t, between(0, t, T - 1), [loss(t) >= 0, loss(t) <= 1]))
    paid = total(s, 0, T - 1, dot(softmax(score(s)), loss(s)))
    yield paid - total(s, 0, T - 1, dot(u, loss(s))) <= c * (log(n) / eta + eta * T / 8)
    p = yield proof
    so_far = total(s, 0, t - 1, dot(softmax(score(s)), loss(s)))
    bound = logsumexp(score(t)) <= log(n) - eta * so_far + t * eta**2 / 8
    start = p.use(logsumexp_of_constant(x=score(0), c=0))
    with p.induction(forall(t, between(0, t, T), bound), start) as each:
        moved = p.have(score(t + 1) - score(t) == -eta * loss(t))
        p.termwise(dot(softmax(score(t)), score(t + 1) - score(t))
                   == -eta * dot(softmax(score(t)), loss(t)), moved)
        p.use(logsumexp_hoeffding(x=score(t), y=score(t + 1), low=-eta, high=0), moved)
    p.have(dot(u, score(T)) == -eta * total(s, 0, T - 1, dot(u, loss(s))))
    p.qed(each(t=T), p.use(logsumexp_above_mean(x=score(T))))


@euclidean.theorem("gallery.pinsker", foil=Foil("2.01 for 2", c=R("2.01")))
def means_are_close(c=2):
    yield assume(v > 0, z >= 0, z <= 1)
    yield c * dot(u - v, z) ** 2 <= kl(u, v)
    p = yield proof
    p.termwise(2 * dot(u - v, z) - mass(u) + mass(v) == dot(u - v, 2 * z - 1))
    p.have(abs(2 * dot(u - v, z)) <= norm(u - v, 1), hoelder(x=u - v, y=2 * z - 1),
           p.use(sup_at_most(x=2 * z - 1, c=1)))
    p.qed(p.use(pinsker))


@euclidean.theorem("gallery.variational", foil=Foil("1.99 for 2", c=R("1.99")))
def variational(c=2):
    yield assume(tau > 0)
    distance = norm(u - softmax(z / tau), 1)
    yield dot(u, z) + tau * entropy(u) <= tau * logsumexp(z / tau) - tau * distance**2 / c
    p = yield proof
    p.termwise(dot(u, z) == tau * dot(u, z / tau))
    p.use(kl_to_softmax(x=z / tau))
    p.use(pinsker(v=softmax(z / tau)), softmax_is_distribution(x=z / tau))

"""Log-sum-exp, softmax, entropy and relative entropy."""

from verify.logic.library import elementary as law
from verify.logic.library import entropy as sums

from .norms import *

u, v = distribution("u"), distribution("v")
low, high = real("low", "a"), real("high", "b")


@euclidean.lemma
def softmax_is_distribution() -> Stating:
    """Softmax is a probability vector with no zero, and is exp over its sum."""
    yield [softmax(x) > 0, in_simplex(softmax(x))]
    yield "quotient", forall(i, softmax(x)(i) * partition(x) == exp(x(i)))
    p = yield proof
    split = law.exp_of_sum(x=x(i) - logsumexp(x), y=logsumexp(x))
    shares = p.have("quotient", split, law.exp_of_log(x=partition(x)))
    with p.each_term(partition(x) * mass(softmax(x)) == partition(x)):
        p.qed(shares)


@euclidean.lemma
def pinsker() -> Stating:
    """Relative entropy is at least half the squared ℓ1 distance, and so is not negative."""
    yield assume(v > 0)
    yield kl(u, v) >= norm(u - v, 1) ** 2 / 2
    p = yield proof
    p.use(sums.pinsker(f=u, g=v, **ENDS))


@euclidean.lemma
def kl_to_itself() -> Stating:
    """A distribution has no relative entropy to itself."""
    yield kl(u, u) == 0


@euclidean.lemma
def kl_to_softmax() -> Stating:
    """By its relative entropy to softmax(x), a distribution falls short of log-sum-exp."""
    yield kl(u, softmax(x)) == logsumexp(x) - dot(u, x) - entropy(u)
    p = yield proof
    with p.each_term(kl(u, softmax(x)) == logsumexp(x) * mass(u) - dot(u, x) - entropy(u)):
        quotient = law.log_of_product["quotient"](x=u(i), y=softmax(x)(i))
        p.qed(quotient, law.log_of_exp(x=x(i) - logsumexp(x)), in_simplex(u))


@euclidean.lemma
def logsumexp_variational() -> Stating:
    """Log-sum-exp is the greatest mean plus entropy, and softmax attains it."""
    yield "bound", dot(u, x) + entropy(u) <= logsumexp(x)
    yield "attained", dot(softmax(x), x) + entropy(softmax(x)) == logsumexp(x)
    p = yield proof
    p.know(p.use(softmax_is_distribution))
    p.have("bound", p.use(pinsker(v=softmax(x))), p.use(kl_to_softmax))
    p.have("attained", p.use(kl_to_itself(u=softmax(x))), p.use(kl_to_softmax(u=softmax(x))))


@euclidean.lemma
def logsumexp_of_constant() -> Stating:
    """Of n equal entries, log-sum-exp is log n more."""
    yield assume(x == c)
    yield logsumexp(x) == c + log(n)
    p = yield proof
    logs = law.log_of_product["product"](x=n, y=exp(c)), law.log_of_exp(x=c)
    p.qed(p.termwise(partition(x) == n * exp(c)), logs)


@euclidean.lemma
def logsumexp_above_mean() -> Stating:
    """Log-sum-exp is at least any mean of the entries."""
    yield dot(u, x) <= logsumexp(x)
    p = yield proof
    with p.each_term(dot(u, x) <= logsumexp(x) * mass(u)):
        one = p.use(at_least_a_term(f=lambda i: exp(x(i)), k=i, **ENDS))
        p.qed(
            p.have(x(i) <= logsumexp(x), one, law.below_log(x=x(i), y=partition(x))), in_simplex(u)
        )


@euclidean.lemma
def logsumexp_tangent() -> Stating:
    """Log-sum-exp is convex, with gradient softmax; the gap to a tangent is a KL divergence."""
    gap = logsumexp(y) - logsumexp(x) - dot(softmax(x), y - x)
    yield "exactly", gap == kl(softmax(x), softmax(y))
    yield "convex", gap >= 0
    p = yield proof
    p.know(p.use(softmax_is_distribution), p.use(softmax_is_distribution(x=y)))
    ends = kl_to_softmax(u=softmax(x), x=y), logsumexp_variational["attained"](u=softmax(x))
    split = p.termwise(dot(softmax(x), y - x) == dot(softmax(x), y) - dot(softmax(x), x))
    exactly = p.have("exactly", [p.use(each) for each in ends], split)
    p.have("convex", exactly, p.use(pinsker(u=softmax(x), v=softmax(y))))


@euclidean.lemma
def logsumexp_hoeffding() -> Stating:
    """Hoeffding's lemma: a move with entries in [a, b] leaves the tangent by at most (b − a)²/8."""
    yield assume(y - x >= low, y - x <= high)
    yield logsumexp(y) <= logsumexp(x) + dot(softmax(x), y - x) + (high - low) ** 2 / 8
    p = yield proof
    old, new = softmax(x), softmax(y)
    p.know(p.use(softmax_is_distribution), p.use(softmax_is_distribution(x=y)))
    moved, gain = norm(new - old, 1), dot(old, y - x) + dot(new, x - y)
    centred = (high + low) / 2 * (mass(new) - mass(old)) + (high - low) / 2 * moved
    spread = p.termwise(-gain <= centred, y - x >= low, y - x <= high)
    back = p.use(logsumexp_tangent["exactly"](x=y, y=x)), p.use(pinsker(u=new, v=old))
    p.qed(spread, back, top_of_parabola(slope=(high - low) / 2, move=moved, curvature=1))


@euclidean.lemma
def logsumexp_properties() -> Stating:
    """Log-sum-exp meets the hypotheses of the general lemmas: convex, and 1-smooth in ℓ∞."""
    soft = KnownFunction(logsumexp, softmax)
    yield "convex", convex(soft)
    yield "smooth", smooth(soft, 1, "inf")
    p = yield proof
    p.have("convex", logsumexp_tangent["convex"](x=a, y=b))
    with p.show("smooth"):
        far = norm(b - a, "inf")
        p.use(logsumexp_hoeffding(x=a, y=b, low=-far, high=far), far)

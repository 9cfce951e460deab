"""The steps in the proof of Lemma 15."""

from fractions import Fraction
from typing import Any

from verify.arithmetic import R, Real, equal, log, sqrt
from verify.claims import Conclusions, Erratum, Foil
from verify.claims.proving import integers, reals, step
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, between, forall, proof
from verify.mdp.model import dense
from verify.papers.reps import causes
from verify.papers.reps.batches import next_variance
from verify.papers.reps.concentration import DEDUCTION, SAMPLING, lnln
from verify.papers.reps.instances.samples import coin_tosses, sampled_mdps
from verify.papers.reps.model import axioms
from verify.papers.reps.model.facts import mean_ahead, sup_bounds
from verify.papers.reps.model.settings import ANY_MDP
from verify.papers.reps.model.symbols import (
    P,
    ahead,
    i,
    is_pair,
    is_state,
    over_states,
    q,
    s,
    sup,
    v,
)

_UNPAID = {"M": dense("1/2", [[["1/2", "1/2"]]] * 2, [[0], [0]]), "v": (Fraction(1), Fraction(-1))}


def _size() -> Any:
    return forall([i, s], is_pair(i), is_state(s), abs(ahead(v, i) - v(s)) <= 2 * sup(v))


@theorem(
    "reps.lemma15.step1",
    step_of="reps.lemma15",
    title="The variance of one sample's error",
    lead=r"""The increment $X$ is $(Pv)_i - v_s$ if the sample goes from the pair $i$ to $s$, and 0
    if it starts elsewhere. So $\mathbb EX^2 = q_i\sigma^2_i(v)$.""",
    setting=ANY_MDP,
    given=sampled_mdps(2, weighted=False),
    edges=[coin_tosses(Fraction(1, 100))],
    cost=3,
    erratum=Erratum(
        _UNPAID,
        r"""The second link is false for $q_{s,a} < 3/4$, and the first can fail for
        $q_{s,a} > 3/4$. The two ends are in the right order all the same.""",
        "None: the proof uses only the two ends.",
        severity="slip",
    ),
)
def variance() -> Stating:
    middle = 4 * sup(v) ** 2 * q(i) * (1 - q(i))
    links = between(q(i) * next_variance(v, i), middle, q(i) * sup(v) ** 2)
    yield "variance", forall(i, is_pair(i), links)
    yield "size", _size()


def _ends(share: Any = 1) -> Stating:
    ends = q(i) * next_variance(v, i) <= share * q(i) * sup(v) ** 2
    yield "variance", forall(i, is_pair(i), ends)
    yield "size", _size()


increments = variance.repaired(
    _ends, foil=Foil("0.99 times the bound on the variance", share=R("0.99"))
)


@proof(increments)
def _(p: Derivation) -> None:
    p.know(axioms.mdp)
    with p.show("variance"):
        mean, mass = ahead(v, i), over_states(P(i, s))
        spread = over_states(P(i, s) * (mean - v(s)) ** 2)
        expanded = (mean**2 + sup(v) ** 2) * mass - 2 * mean * over_states(P(i, s) * v(s))
        with p.each_term(spread <= expanded, s) as termwise:
            p.qed(p.have(v(s) ** 2 <= sup(v) ** 2, sup_bounds))
        p.qed(p.have(next_variance(v, i) <= sup(v) ** 2, termwise, next_variance(v, i)))
    with p.show("size"):
        p.qed(mean_ahead, sup_bounds)


@step(
    "reps.eq30",
    step_of="reps.lemma15",
    title="The deduction of (30) from Lemma 13",
    lead=r"""On the left is the bound of Lemma 13 over $\|v\|_\infty$, with $c = 2\|v\|_\infty$ and
    $\delta/2$ for each sign; on the right is the bracket of (30).""",
    over=SAMPLING,
    reading=DEDUCTION,
    erratum=Erratum(
        {"t": 304, "q": Fraction(1, 4), "delta": Fraction(1, 100)},
        r"""As in (28), the factor 1.4 under the root is lost. Also $0.81$ stands for
        $2 \cdot 0.41$, and $10.2$ for $10.4$.""",
        "Only the deduction is refuted. Lemma 15 survives: its constant 8 has room.",
        cause=causes.FACTOR_UNDER_THE_ROOT,
    ),
)
def eq30(t: Real, q: Real, delta: Real) -> Conclusions:
    u, A = lnln(2 * t), log(R("10.4") / delta)
    ell, misprinted = R("1.4") * u + A, R("1.4") * u + log(R("10.2") / delta)
    printed = R("1.44") * sqrt(q * t * (u + A)) + R("0.81") * misprinted
    yield "(30)", R("1.44") * sqrt(q * t * ell) + R("0.82") * ell <= printed


def _eq30(x: Real, u: Real, A: Real) -> Conclusions:
    ell, L = R("1.4") * u + A, u + A
    bound = R("1.71") * sqrt(x * L) + R("1.15") * L
    yield "(30)", R("1.44") * sqrt(x * ell) + R("0.82") * ell <= bound


eq30_repaired = eq30.repaired(
    lead=r"Write $x = tq$, $u = \ln\ln(2t)$ and $A = \ln(10.4/\delta)$, with $t \ge 2$.",
    over={"x": reals(gt=0), "u": reals(ge=0), "A": reals(ge=2)},
    conclusions=_eq30,
)


@step(
    "reps.lemma15.step3",
    step_of="reps.lemma15",
    title="The constants come to less than 8",
    lead=r"Write $u = \ln\ln(2t)$ and $A = \ln(10.4/\delta)$, and divide by $\|v\|_\infty$.",
    over=SAMPLING,
    erratum=Erratum(
        {"t": 10**4, "q": Fraction(1, 100), "delta": Fraction(1, 100)},
        r"Under the root, $t\ln(10.4/\delta)$ lacks the factor $q_{s,a}$ that it has in (30).",
        "None.",
        severity="slip",
    ),
)
def eight(t: Real, q: Real, delta: Real) -> Conclusions:
    u, A = lnln(2 * t), log(R("10.4") / delta)
    bracket = R("1.44") * sqrt(t * q * u + t * A) + R("0.81") * (R("1.4") * u + A)
    yield 4 / (t * q) * bracket <= 8 * (sqrt((u + A) / (t * q)) + (u + A) / (t * q))


def _eight(x: Real, L: Real) -> Conclusions:
    yield 4 / x * (R("1.71") * sqrt(x * L) + R("1.15") * L) <= 8 * (sqrt(L / x) + L / x)


eight_repaired = eight.repaired(
    lead=r"Write $x = tq$ and $L = \ln\ln(2t) + \ln(10.4/\delta)$, and use the repaired (30).",
    over={"x": reals(gt=0), "L": reals(gt=0)},
    conclusions=_eight,
)


def _next_error(q: Real, N: Real, xi: Real) -> Real:
    """The next sample misses the pair, or joins its N samples with an error of mean 0."""
    return (1 - q) * xi + q * N * xi / (N + 1)


@step(
    "reps.lemma15.step4",
    step_of="reps.lemma15",
    title="The conditional mean of the running mean's error",
    lead=r"""After $t - 1$ samples, let a pair have the count $N$ and the error
    $\xi = \hat W - W$. The left side is $\mathbb E[\xi(t) \mid \mathcal F_{t-1}]$.""",
    over={"q": reals(gt=0, le=1), "N": integers(ge=1), "xi": reals()},
    reading="""This is said where Ŵ is defined, before the lemma. The past is read as including the
    first t − 1 samples, as it does in the lemma's proof.""",
    erratum=Erratum(
        {"q": Fraction(1, 2), "N": 1, "xi": Fraction(1)},
        """The error of a running mean is not a martingale difference: given the past, it keeps a
        share $1 - q/(N + 1)$ of its last value.""",
        "None: the proof uses the errors of single samples, which do have conditional mean 0.",
        severity="slip",
    ),
)
def running_mean(q: Real, N: Real, xi: Real) -> Conclusions:
    yield equal(_next_error(q, N, xi), 0)


def _kept_share(q: Real, N: Real, xi: Real) -> Conclusions:
    yield equal(_next_error(q, N, xi), (1 - q / (N + 1)) * xi)


running_mean_repaired = running_mean.repaired(conclusions=_kept_share)

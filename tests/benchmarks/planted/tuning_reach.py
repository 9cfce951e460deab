"""Errors that need many states, many steps or near agreement, on which the search was tuned."""

from planted.common import exactly, farthest, improved, inner, planting, walk, with_mdp
from verify import R, kl, make_mdp, maximum, mdps, optimal, policies
from verify import total_variation as variation

CASES = []
plant = planting(CASES)


def ladder(S):
    return [[min(s + 1, S - 1)] for s in range(S)]


@plant(
    with_mdp(mdps(states=(1, 30), actions=(1, 2), rewards=(0, 1), kinds=["deterministic"])),
    {"M": walk(ladder(26), [[0]] * 25 + [[1]], "1/2")},
    most=24,
)
def sweeps_along_a_chain(M, most=30):
    """In a deterministic MDP, S sweeps from 0 give V ≥ γ^(S−1) (1 − γ) V*."""
    v = [R(0)] * M.S
    for _ in range(min(M.S, most)):
        v = improved(M, v)
    for x, best in zip(v, optimal(M).V):
        yield M.gamma ** (M.S - 1) * (1 - M.gamma) * best <= x


@plant(
    with_mdp(mdps(states=(2, 40), actions=(1, 2), rewards=(0, 1)), pi=policies),
    {"M": walk([[0]] * 40, [[0]] * 40, "0.99"), "pi": exactly([1]) * 40},
    most=32,
)
def mismatch(M, pi, most=40):
    """No state is visited more than S times the greater of 1/S and its share of μ."""
    for d, m in zip(M.evaluate(pi).d, M.mu):
        yield d <= min(M.S, most) * maximum(m, R(1, M.S))


@plant(
    with_mdp(mdps(states=(1, 3), actions=(1, 2), rewards=(0, 1))),
    {"M": walk([[0]], [[1]], "0.99")},
    c=R("0.35"),
)
def hundred_sweeps(M, c=R("0.37")):
    """After T = 100 sweeps from 0, (1 − γ)²‖v − V*‖ ≤ 1/(eT)."""
    v = [R(0)] * M.S
    for _ in range(100):
        v = [x.enclosed() for x in improved(M, v)]
    yield (1 - M.gamma) ** 2 * farthest(v, optimal(M).V) <= c / 100


@plant(
    with_mdp(
        mdps(states=(2, 4), actions=(2, 3)), p=policies, q=lambda M: policies(M, positive=True)
    ),
    {
        "M": make_mdp([[[1, 0], [0, 1]], [[0, 1]] * 2], [[0, 0]] * 2, "1/2", mu=[1, 0]),
        "p": exactly(["0.51", "0.49"], ["0.51", "0.49"]),
        "q": exactly(["0.5", "0.5"], ["0.5", "0.5"]),
    },
    c=R("2.01"),
)
def mean_pinsker(M, p, q, c=2):
    """Under any visitation, the mean of KL is at least twice the square of the mean of TV."""
    d = M.evaluate(q).d
    mean = inner(d, [variation(a, b) for a, b in zip(p, q)])
    yield inner(d, [kl(a, b) for a, b in zip(p, q)]) >= c * mean**2

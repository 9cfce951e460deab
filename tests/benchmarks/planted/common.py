"""What the planted errors share."""

from dataclasses import dataclass
from fractions import Fraction as F

from hypothesis import strategies as st

from verify import About, Claim, R, exp, log, make_mdp, maximum, mdps


@dataclass(frozen=True)
class Case:
    false: Claim
    witness: dict


def planting(cases):
    """A decorator that adds a body to ``cases``. Its defaults are right, and ``wrong`` is not."""

    def plant(given, witness, hypotheses=None, **wrong):
        def add(body):
            fields = {"given": given, "hypotheses": hypotheses or {}, "constants": wrong}
            claim = Claim(id=body.__name__, statement=body.__doc__, conclusions=body, **fields)
            cases.append(Case(claim, witness))

        return add

    return plant


def with_mdp(subjects=None, **others):
    def rest(M):
        return st.fixed_dictionaries({name: make(M) for name, make in others.items()})

    return About("M", mdps(rewards=(0, 1)) if subjects is None else subjects, rest)


def walk(to, r, gamma, mu=None):
    """The MDP in which action a takes state s to ``to[s][a]``."""
    P = [[[int(t == goal) for t in range(len(to))] for goal in goals] for goals in to]
    return make_mdp(P, r, gamma, mu=mu)


def exactly(*values):
    return tuple(exactly(*x) if isinstance(x, list | tuple) else F(x) for x in values)


def simplex(n, least=1):
    """Probability vectors, as a user might draw them: integer weights over their sum."""
    weights = st.lists(st.integers(least, 1000), min_size=n, max_size=n).filter(any)
    return weights.map(lambda w: tuple(F(x, sum(w)) for x in w))


def inner(x, y):
    return sum(a * b for a, b in zip(x, y, strict=True))


def farthest(x, y):
    return maximum([abs(a - b) for a, b in zip(x, y, strict=True)])


def variation(p, q):
    return sum(abs(a - b) for a, b in zip(p, q, strict=True)) / 2


def divergence(p, q):
    return sum(a * log(a / b) for a, b in zip(p, q, strict=True) if a != 0)


def gibbs(x):
    weights = [exp(a) for a in x]
    total = sum(weights)
    return [w / total for w in weights]


def greedy(Q):
    """The policy that takes the first best action of each row."""
    best = [max(range(len(row)), key=lambda a, row=row: row[a].fraction()) for row in Q]
    return [[R(int(a == b)) for a in range(len(row))] for row, b in zip(Q, best)]


def improved(M, v):
    return [maximum(list(row)) for row in M.backup(v)]

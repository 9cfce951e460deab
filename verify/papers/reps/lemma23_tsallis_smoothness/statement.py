"""The statement of Lemma 23."""

from verify.arithmetic import R, Real
from verify.claims import Foil
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, implies, proof
from verify.papers.reps.instances.conjugate_pairs import SMOOTH
from verify.papers.reps.lemma03_dual_smoothness.statement import remainder
from verify.papers.reps.lemma23_tsallis_smoothness.steps import within_repaired
from verify.papers.reps.model import facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.symbols import S, actions, eta, gamma, squared, u, w
from verify.papers.reps.model.tsallis import POSED, TSALLIS, alpha
from verify.papers.reps.tsallis_curvature import DUAL_PAIRS, SWAPS, curvature, spans

smoothness = eta * S * actions / alpha


@theorem(
    "reps.lemma23",
    title="The Tsallis dual is smooth",
    setting=TSALLIS,
    given=DUAL_PAIRS,
    edges=SWAPS,
    foil=Foil("0.999 times the constant", factor=R("0.999")),
    reading=SMOOTH,
    cost=2,
)
def lemma23(factor: Real | int = 1) -> Stating:
    yield from POSED
    yield remainder(u, w) <= factor * smoothness / 2 * squared(u - w)


@proof(lemma23)
def _(p: Derivation) -> None:
    p.know(mdp)
    bent, length = p.use(curvature), squared(u - w)
    p.know(p.have(length >= 0, facts.norms["signs"](v=u - w)))
    with p.show(implies(S >= 2, remainder(u, w) <= smoothness / 2 * length)) as several:
        pairs = p.have(S * actions >= 2)
        within = p.use(within_repaired(N=S * actions), pairs)
        p.qed(
            p.use(curvature["ℓ2"]),
            p.have((1 + gamma) ** 2 * eta / (2 * alpha) <= smoothness, within),
        )
    flat = p.have(implies(S == 1, remainder(u, w) <= 0), bent, spans["one state"](v=u - w))
    p.qed(several, flat, p.have(smoothness / 2 * length >= 0))

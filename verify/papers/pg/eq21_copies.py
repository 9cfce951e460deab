"""(21): why one row can stand for all copies of a state."""

from verify.papers.pg.theory import *

from .instances import written
from .instances.steps import TWINS
from .theory.equations import *

_KEY = [is_state(x), is_key(part(x))]
_WRITTEN = (
    "The MDP is written out state by state, apart from its formal definition, and solved as any MDP"
    " is. The right sides come from the lumped solver."
)
_SHOWN = (is_state, part, pair, size, values, visits, ascent, hard(mdp.backup))


@Setting(POLICY.name, notation=_SHOWN, extends=POLICY).theorem(
    "pg.eq21",
    title="The states of a buffer are copies of one state",
    lead="Here $[x]$ is the row of the state $x$, $\\pi_{\\mathcal S}$ is the policy on all the"
    " states, and $Q_v = r + \\gamma Pv$.",
    bind=written.every_state,
    given=with_policy(hard_mdps(depths=(2, 4), c_p=None, sizes=(1, 2, 3))),
    foil=Foil("d(1) is the visitation of the whole buffer, not of one copy", whole=1),
    method=_WRITTEN,
    equations=("61",),
    cost=8,
)
def eq21(whole: int = 0) -> Stating:
    own, row = values(Pi(ANY)), part(x)
    copies = size(row) if whole else 1
    yield "(61)", own(0) == 0
    yield "V", forall(x, _KEY, own(x) == V(ANY, row))
    yield "Q", forall(x, _KEY, forall(a, is_action(row, a), worth(own, x, a) == Q(ANY, row, a)))
    yield "d", forall(x, _KEY, copies * visits(Pi(ANY))(x) == d(ANY, row))
    p = yield proof
    p.know(STEPPING.inherited("facts"), named["policy"](t=ANY))
    lumped = p.use(values_lump(pi=Pi(ANY)))
    single = heads["alone"], heads["head"](c=row)
    p.have("(61)", lumped)
    p.have("V", single, lumped, p.meaning(even(own))(y=x), named["states"](s=row))
    p.have("Q", single, exits(v=own, x=[x, head(row)]), named["actions"](s=row))
    flows = visitation_balances["key"](pi=Pi(ANY), y=[x, head(row)], s=row)
    p.have("d", flows, single, named["states"](s=row))


@Setting(ASCENT.name, notation=_SHOWN, extends=ASCENT).theorem(
    "pg.eq21.twins",
    title="Softmax PG never tells two copies of a state apart",
    lead="Here $[x]$ is the row of the state $x$. The left side is the run on all the states.",
    bind=written.every_parameter,
    given=TWINS,
    method=_WRITTEN,
    cost=25,
)
def twins() -> Stating:
    same = forall(a, is_action(part(x), a), Theta(t)(pair(x, a)) == theta(t, part(x), a))
    yield "(21c)", forall([t, x], _KEY, same)
    p = yield proof
    p.know(STEPPING.inherited("facts"))
    kept = p.use(copies_stay_alike(theta=theta_0), ASCENDING)
    with p.show("(21c)"):
        copies = p.meaning(alike(Theta(t)))(y=x)
        p.qed(kept, copies, heads["alone"], p.meaning(ASCENDING)(s=part(x)))

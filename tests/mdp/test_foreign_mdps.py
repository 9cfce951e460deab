"""MDPs as other libraries hold them."""

import tracemalloc
from dataclasses import replace
from fractions import Fraction as F

import gymnasium
import numpy as np
import pandas as pd
import pytest
import sympy
from gymnasium.envs.toy_text import FrozenLakeEnv
from scipy import sparse

from verify import InputError, make_mdp, read_mdp, solve
from verify.mdp.examples import running_example

EXAMPLE = replace(running_example(), states=(), actions=())
P = np.array(EXAMPLE.P, float).transpose(1, 0, 2)
R = np.array(EXAMPLE.r, float)
NAMES = ["new", "worn", "broken"]


def unnamed(M):
    return replace(M, states=(), actions=())


def quiet(text):
    pass


def matrix(x):
    return np.asarray(x).view(np.matrix)


def rational_matrix(x):
    return sympy.Matrix(x).applyfunc(sympy.nsimplify)


KINDS = [
    sparse.csr_matrix,
    sparse.csc_array,
    sparse.coo_array,
    sparse.dok_matrix,
    sparse.lil_array,
    matrix,
    pd.DataFrame,
    rational_matrix,
]


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_matrix_in_every_place(kind):
    on_transitions = np.repeat(R.T[:, :, None], 3, axis=2)
    for r in R, kind(R), [*map(kind, on_transitions)]:
        assert unnamed(make_mdp([*map(kind, P)], r, 0.9, layout="ass")) == EXAMPLE
    by_state = [[*map(kind, x.transpose(1, 0, 2))] for x in (P, on_transitions)]
    assert unnamed(make_mdp(*by_state, 0.9)) == EXAMPLE


@pytest.mark.parametrize("kind", [sparse.csr_matrix, matrix])
def test_a_matrix_of_one_row_or_column_is_a_vector(kind):
    M = make_mdp(P, kind([[1], [2], [3]]), 0.9, mu=kind([[0, 0.25, 0.75]]), layout="ass")
    assert (M.r, M.mu) == (((1, 1), (2, 2), (3, 3)), (0, F(1, 4), F(3, 4)))


def test_a_sparse_array_of_three_axes_and_repeated_entries():
    assert unnamed(make_mdp(sparse.coo_array(P), R, 0.9, layout="ass")) == EXAMPLE
    twice = sparse.csr_array(([0.5, 0.5], [0, 0], [0, 2]), (1, 1))
    assert make_mdp([twice], [[1]], 0.9).P == (((1,),),) and twice.nnz == 2


def test_pandas_labels_decide_the_order():
    frames = [pd.DataFrame(block, NAMES, NAMES) for block in P]
    frames = [frames[0].iloc[:, ::-1], frames[1].iloc[::-1]]
    rewards = pd.DataFrame(R, NAMES).iloc[::-1, ::-1]
    M = make_mdp(
        frames, rewards, 0.9, mu=pd.Series({"worn": 1, "new": 0, "broken": 0}), layout="ass"
    )
    assert unnamed(M) == replace(EXAMPLE, mu=(0, 1, 0))


def test_sparse_input_is_never_made_dense():
    S = 3000
    blocks = [sparse.eye_array(S), sparse.eye_array(S).tocsr()[::-1]]
    tracemalloc.start()
    M = make_mdp(blocks, [2 * block for block in blocks], 0.5, layout="ass")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * S * S / 4
    assert M.successors[1] == (((1, 1),), ((S - 2, 1),)) and M.r[1] == (2, 2)


def test_mistakes_with_sparse_input_are_named():
    with pytest.raises(InputError, match="layout 'ass'"):
        make_mdp([*map(sparse.csr_array, P)], R, 0.9)
    with pytest.raises(InputError, match="past the limit"):
        make_mdp([sparse.coo_array((10**9, 10**9))], [0], 0.9, layout="ass")


@pytest.mark.parametrize("form", ["product", "dense pairs", "sparse pairs"])
def test_a_discrete_dp(form):
    from quantecon.markov import DiscreteDP

    Q, rewards = P.transpose(1, 0, 2), R.copy()
    rewards[1, 0] = -np.inf
    if form == "product":
        model = DiscreteDP(rewards, Q, 0.9)
    else:
        s, a = (axis[::-1] for axis in np.nonzero(np.isfinite(rewards)))
        rows = sparse.csr_matrix(Q[s, a]) if form == "sparse pairs" else Q[s, a]
        model = DiscreteDP(rewards[s, a], rows, 0.9, s, a)
    M = read_mdp(model)
    assert M.actions == (("0", "1"), ("1",), ("0", "1")) and M.gamma == F(9, 10)
    assert solve(M).values == solve(EXAMPLE).values
    assert read_mdp(model, gamma="1/2").gamma == F(1, 2)


def test_an_environment_keeps_its_options_and_its_start():
    lake = gymnasium.make("FrozenLake-v1", desc=["FS", "HG"], is_slippery=False)
    M = read_mdp(lake, gamma="1/2", start="own")
    assert M.mu == (0, 1, 0, 0, 0) and solve(M).objective == 1
    assert read_mdp(lake, gamma="1/2").mu == (F(1, 5),) * 5
    assert read_mdp("gym:FrozenLake-v1", gamma=0.9, start="own", note=quiet).mu[0] == 1


def test_what_a_table_does_not_show_is_not_dropped_in_silence():
    lake = gymnasium.make("FrozenLake-v1", is_slippery=False)
    taxi = gymnasium.envs.toy_text.TaxiEnv(fickle_passenger=True)
    doubled = gymnasium.wrappers.TransformReward(lake, lambda r: 2 * r)
    for source, cause in (taxi, "fickle"), (doubled, "TransformReward"), (P, "make_mdp"):
        with pytest.raises(InputError, match=cause):
            read_mdp(source, gamma=0.9)
    with pytest.warns(UserWarning, match="RecordEpisodeStatistics"):
        read_mdp(gymnasium.wrappers.RecordEpisodeStatistics(lake), gamma=0.9)


class Shaped(gymnasium.Wrapper):
    def step(self, action):
        state, reward, *rest = self.env.step(action)
        return state, reward - 1, *rest


class Windy(FrozenLakeEnv):
    def step(self, action):
        return super().step(0)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (gymnasium.wrappers.NormalizeReward, "NormalizeReward"),
        (lambda env: gymnasium.wrappers.StickyAction(env, 0.5), "StickyAction"),
        (lambda env: gymnasium.wrappers.TransformObservation(env, bool, None), "TransformObs"),
        (lambda env: gymnasium.wrappers.TimeLimit(Shaped(env), 5), "Shaped"),
        (lambda env: Windy(), "a step of its own"),
    ],
)
def test_whatever_may_change_a_step_is_refused(change, cause):
    with pytest.raises(InputError, match=cause):
        read_mdp(change(gymnasium.make("FrozenLake-v1")), gamma=0.9)


@pytest.fixture
def robust(tmp_path):
    def read(rows, **options):
        path = tmp_path / "robust.csv"
        path.write_text("idstatefrom,idaction,idoutcome,idstateto,probability,reward\n" + rows)
        return read_mdp(path, gamma=0.5, **options)

    return read


TWO_MODELS = "0,0,0,0,1,1\n0,0,1,0,0.5,2\n0,0,1,1,0.5,4\n"


@pytest.mark.filterwarnings("ignore:.*are terminal")
def test_a_file_of_several_models_says_so(robust):
    with pytest.raises(InputError, match=r"2 models \('0', '1'\); pick one with --outcome"):
        robust(TWO_MODELS)
    with pytest.raises(InputError, match="no outcome '7'"):
        robust(TWO_MODELS, outcome=7)
    assert robust(TWO_MODELS, outcome=0).r == ((1,),)
    assert robust(TWO_MODELS, outcome="1").r == ((3,), (0,))


def test_outcomes_that_make_one_model_need_no_choice(robust):
    assert robust("0,0,5,0,1,1\n").r == robust("0,0,0,0,0.5,0\n0,0,1,0,0.5,2\n").r == ((1,),)


def test_an_action_without_the_chosen_outcome(robust):
    with pytest.warns(UserWarning, match="one outcome only"):
        assert robust(TWO_MODELS + "1,0,0,1,1,9\n", outcome=1).r == ((3,), (9,))
    with pytest.raises(InputError, match=r"line 5.*not '1'"):
        robust(TWO_MODELS + "1,0,0,1,1,9\n1,0,2,1,1,9\n", outcome=1)


def test_a_layout_is_refused_where_it_would_do_nothing():
    for source in "gym:FrozenLake-v1", gymnasium.make("FrozenLake-v1"):
        with pytest.raises(InputError, match="only to npz"):
            read_mdp(source, gamma="0.9", layout="ass")

import io
import json
import re
import zipfile
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from verify.arithmetic import InputError
from verify.mdp import validation
from verify.mdp.arrays import make_mdp
from verify.mdp.examples import running_example
from verify.mdp.files import npz, read_mdp

DATA = Path(__file__).parents[1] / "data"
CSV = (DATA / "machine.csv").read_text()
JSON = json.loads((DATA / "machine.json").read_text())
P = np.array([[[float(Fraction(p)) for p in row] for row in rows] for rows in JSON["P"]])
R = np.array(JSON["r"])
HEADER = CSV.splitlines()[0] + "\n"


def unnamed(M):
    return replace(M, states=(), actions=())


def archive(**arrays):
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **arrays)
    return buffer.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_mdp(path, **{"gamma": None if name.endswith("json") else "0.9"} | options)

    return read


def reordered(text):
    return "\n".join(",".join(line.split(",")[::-1]) for line in text.splitlines())


SAVED = {
    "clean": CSV,
    "bom and crlf": "\ufeff" + CSV.replace("\n", "\r\n"),
    "old mac": CSV.replace("\n", "\r"),
    "semicolons and decimal commas": CSV.replace(",", ";").replace(".", ","),
    "quoted decimal commas": re.sub(r"0\.(\d+)", r'"0,\1"', CSV),
    "tabs in utf-16": CSV.replace(",", "\t").encode("utf-16"),
    "other case": CSV.replace(HEADER, "State,ACTION,Next State,Probability,Reward\n"),
    "other order": reordered(CSV),
    "blank rows": CSV.replace("\n", "\n,,,,\n\n"),
    "title": ("Modèle, état 3\n\n" + CSV).encode("cp1252"),
    "index column": "".join(f"{k or ''},{x}\n" for k, x in enumerate(CSV.splitlines())),
    "percentages": CSV.replace("0.75", "75%"),
    "spaces": CSV.replace(",", " , "),
    "joined files": CSV.replace("broken,run", HEADER + "broken,run"),
    "split transition": CSV.replace("new,repair,new,1,0.2", "new,repair,new,1/2,0.2\n" * 2),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_csv_file_as_people_save_it(read, form):
    assert read("m.csv", SAVED[form]) == running_example()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json(read, encoding):
    text = json.dumps(JSON | {"name": "é", "Q": "ignored"}).replace('"r"', '"R"')
    assert unnamed(read("m.json", text.encode(encoding))) == unnamed(running_example())


@pytest.mark.parametrize("kind", [np.float32, np.float64, np.longdouble, str])
def test_both_npz_layouts_in_any_number_type(read, kind):
    rewards = R.astype(str).astype(kind)
    for transitions in P, P.transpose(1, 0, 2):
        M = read("m.npz", archive(P=transitions.astype(kind), R=rewards))
        assert unnamed(M) == unnamed(running_example())


def test_a_square_npz_needs_its_layout(read):
    square = archive(P=np.array([[[1, 0], [1, 0]], [[0, 1], [0, 1]]], bool), R=np.eye(2))
    with pytest.raises(InputError, match="--layout"):
        read("m.npz", square)
    assert read("m.npz", square, layout="sas").successors[0] == (((0, 1),), ((0, 1),))
    assert read("m.npz", square, layout="ass").successors[0] == (((0, 1),), ((1, 1),))


def test_minus_infinity_marks_a_missing_action():
    M = make_mdp(P, [[1, 0], [-np.inf, 0], [0, 0]], 0.9)
    assert (M.shape, M.actions[1]) == ((2, 1, 2), ("1",))


def test_rewards_on_transitions_are_averaged():
    M = make_mdp([[["1/4", "3/4"], [0, 1]]], [[[4, 8], [0, 2]]], "1/2", layout="ass")
    assert M.r == ((7,), (2,))


def test_a_row_that_is_nearly_1_is_rescaled_with_a_note():
    notes = []
    M = make_mdp([[[0.3333333] * 3]] * 3, [0, 0, 0], 0.5, note=notes.append)
    assert M.successors[0][0][0] == (0, Fraction(1, 3))
    assert len(notes) == 1 and "rescaled 3" in notes[0]


def test_under_craams_header_a_state_without_rows_is_terminal(read):
    with pytest.warns(UserWarning, match="terminal, with value 0: '7'$"):
        M = read("m.csv", "idstatefrom,idaction,idstateto,probability,reward\n1,0,7,1,5\n")
    assert (M.states, M.r, M.successors[1]) == (("1", "7"), ((5,), (0,)), (((1, 1),),))


@pytest.mark.parametrize(
    ("delimiter", "probability", "reward", "value"),
    [
        (";", "1,0", "1.234", 1234),
        (";", "1,0", "1,234", Fraction("1.234")),
        (";", "1", "-1.234,5", Fraction("-1234.5")),
        (",", "1", "−3", -3),
        (",", "1", "1.234", Fraction("1.234")),
        (",", "1.0", '"1,234"', 1234),
        (",", "1", '"1,234,567"', 1234567),
    ],
)
def test_the_file_decides_what_a_mark_means(read, delimiter, probability, reward, value):
    text = HEADER.replace(",", delimiter) + delimiter.join(["s", "a", "s", probability, reward])
    assert read("m.csv", text).r == ((value,),)


def test_what_cannot_change_the_values_is_left_out_with_a_note(read):
    others = {"start_date": "2020", "states": ["a", "b", "c"], "V": [8, 7, 6], "discount": 0.9}
    notes = []
    M = read("m.json", document(**others, done=False), note=notes.append)
    assert unnamed(M) == unnamed(running_example())
    assert notes[0].endswith("left out as unknown: 'states', 'V', 'done'")
    read = partial(read, note=notes.append)
    assert read("m.json", document(mu=[0, 1, 0], mu0=[1, 0, 0])).mu == (0, 1, 0)
    assert read("m.json", document(gama=0.5), gamma="0.1").gamma == Fraction(1, 10)
    assert read("m.npz", archive(P=P, R=R, V=[8, 7, 6], meta=np.array([{}], object))).S == 3
    assert read("m.csv", CSV.replace("reward", "reward,visits")) == running_example()
    assert notes[-1].endswith("left out as unknown: 'visits'")


@pytest.mark.filterwarnings("ignore:.*left out")
def test_an_episode_may_end_where_nothing_more_is_earned(read):
    ending = {"gamma": 0.5, "P": [[[0, 1]], [[0, 1]]], "r": [[1], [0]]}
    for marks in [1], 1, [False, True], [0, 1]:
        assert read("m.json", json.dumps(ending | {"terminal": marks})).r == ((1,), (0,))
    table = HEADER.replace("reward", "reward,done") + "a,go,a,0.5,1,False\na,go,b,0.5,1,True\n"
    assert read("m.csv", table + "b,go,b,1,0,1").r == ((1,), (0,))
    with pytest.raises(InputError, match="'done' seems to end an episode in state 'b'"):
        read("m.csv", table + "b,go,a,1,0,0.0")


def document(**changes):
    return json.dumps(JSON | changes)


BAD = [
    ("m.csv", CSV.replace("0.75,1", "0.7,1"), "line 2, state 'new', action 'run'.*0.95.*1/3"),
    ("m.csv", CSV.replace("0.25,1", "-0.25,1"), "line 3.*negative"),
    ("m.csv", CSV.replace("0.25,1", "NaN,1"), "line 3, probability.*finite"),
    ("m.csv", CSV.replace("run,worn,0.25", "run,wron,0.25"), "line 3.*'wron'.*mean 'worn'"),
    ("m.csv", CSV[:-12], "line 11.*cut short"),
    ("m.csv", CSV.replace("0.75,1", "0,75,1"), "line 2.*more cells"),
    ("m.csv", CSV.replace("reward", "cost"), "line 1.*lacks reward"),
    ("m.csv", CSV.replace("0.6", "__import__('os')"), "line 5, reward.*not a number"),
    ("m.csv", HEADER + 's,a,s,1,"1,234"', "line 2.*decimal or 1234"),
    ("m.csv", HEADER + "s,a,s,1,1e99999999999", "limit"),
    ("m.csv", HEADER + "s,a,s,1,1_0", "line 2, reward.*not a number"),
    ("m.csv", HEADER, "no rows"),
    ("m.csv", bytes(range(256)), "no header"),
    ("m.csv", "", "empty"),
    ("m.json", document()[:60], "line 1.*not valid JSON"),
    ("m.json", document(gamma=1), r"gamma is 1.*\[0, 1\)"),
    ("m.json", document(gamma=None), "--gamma"),
    ("m.json", document(r=[[1, 0]]), "3 states, but r has 1"),
    ("m.json", document(r=[[1], [1], [1]]), "state 0 has 2 actions in P, but 1"),
    ("m.json", document(r=[[float("nan"), 0]] * 3), "reward of state 0, action 0.*finite"),
    ("m.json", document(P=[[]], r=[[]]), "state '0' has no action"),
    ("m.json", document(P=[[[1, 0]]], r=[[0]]), "2 entries for 1 states"),
    ("m.json", document(P=[[[True]]], r=[[0]]), "not a number"),
    ("m.json", document(P=[[[2, -1]]] * 2, r=[0, 0]), "negative"),
    ("m.json", document(mu=[1, 1, 1]), "mu.*sum to 3"),
    ("m.json", document(q=[1]), "q.*list"),
    ("m.json", document(mu0=[1, 0, 0]), "'mu0' is unknown.*call it 'mu'"),
    ("m.json", document(nu=["1/2", 0.5, 0]), "'nu' is unknown.*call it 'mu'"),
    ("m.json", document(**{"Start state": 2}), "'Start state' is unknown"),
    ("m.json", document(Q=[[0.5, 0.1], [0.1, 0.1], [0.1, 0.1]]), "'Q' is unknown.*call it 'q'"),
    ("m.npz", archive(P=P, R=R, Mu=[1, 0, 0]), "'Mu' is unknown"),
    ("m.npz", archive(P=P, R=R, alpha=[[0.5, 0.5, 0]]), "'alpha' is unknown"),
    ("m.csv", CSV.replace("reward", "reward,mu"), "'mu' looks like an initial"),
    ("m.csv", CSV.replace("reward", "reward,Cost"), "'cost' looks like another objective"),
    ("m.json", document(gama=0.5), "'gama' is unknown.*call it 'gamma'"),
    ("m.json", document(terminal=[2]), "'terminal' seems to end an episode in state '2'"),
    ("m.json", document(done=[[0, 1], [0, 0], [0, 0]]), "'done' seems to end"),
    ("m.json", document(horizon=10), "'horizon' looks like a horizon"),
    ("m.json", document(layout="ass"), "'layout' looks like an order"),
    ("m.json", document(R=[[0, 0]] * 3), "'R' looks like further rewards"),
    ("m.npz", archive(P=P, R=R, is_terminal=[False, True, False]), "in state '1'"),
    ("m.npz", archive(P=P, R=R, action_mask=R > 0), "a limit on the actions"),
    ("m.json", "[" * 100_000, "nested too deeply"),
    ("m.json", "[]", "expected an object"),
    ("m.npz", archive(P=P, R=R)[:-40], "truncated"),
    ("m.npz", archive(P=np.array([{}], object), R=R), "pickled"),
    ("m.npz", archive(P=P, R=R.T), r"R has shape \(2, 3\)"),
    ("m.npz", archive(P=P), "no array 'R'"),
    ("m.npz", archive(P=P * 1j, R=R), "not a number"),
    ("m.xlsx", "x", "expected a .json"),
]


@pytest.mark.parametrize(("name", "content", "cause"), BAD, ids=[cause for *_, cause in BAD])
def test_bad_input_gets_one_line_with_the_file_and_the_cause(read, name, content, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}") as caught:
        read(name, content)
    assert "\n" not in str(caught.value)


def test_limits_are_met_before_the_data_is_read(read, monkeypatch):
    monkeypatch.setattr(npz, "MAX_UNPACKED", 100)
    with pytest.raises(InputError, match="unpacks"):
        read("m.npz", archive(P=P, R=R))
    monkeypatch.setattr(validation, "MAX_TRANSITIONS", 5)
    with pytest.raises(InputError, match="10 transitions"):
        make_mdp(P, R, 0.9)


def test_an_array_that_claims_more_than_it_holds_is_refused(read):
    header, buffer = io.BytesIO(), io.BytesIO()
    fields = {"descr": "<f8", "fortran_order": False, "shape": (10**5,) * 3}
    np.lib.format.write_array_header_1_0(header, fields)
    with zipfile.ZipFile(buffer, "w") as file:
        file.writestr("P.npy", header.getvalue())
    with pytest.raises(InputError, match="array P is damaged"):
        read("m.npz", buffer.getvalue())


def test_gymnasium():
    M = read_mdp("gym:FrozenLake-v1", gamma="0.99", note=lambda text: None)
    assert (M.S, M.states[-1]) == (17, "terminal")
    # Left from the corner, two of the three slips stay in place.
    assert [(t, round(float(p), 12)) for t, p in M.successors[0][0]] == [
        (0, round(2 / 3, 12)),
        (4, round(1 / 3, 12)),
    ]
    for name, cause in ("gym:Blackjack", "no transition table"), ("gym:os:Taxi", "nearest: Taxi"):
        with pytest.raises(InputError, match=cause):
            read_mdp(name, gamma="0.9")

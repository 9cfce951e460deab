"""An exported statement says what ours says. The proofs in Coq here owe nothing to the exporter."""

from fractions import Fraction

import pytest

from verify import R, ceil, floor, log, maximum, minimum
from verify.coq.project import statements
from verify.logic import (
    assume,
    cases,
    constant,
    define,
    first,
    greatest,
    integer,
    lemma,
    real,
    recursion,
    total,
)
from verify.logic.evaluation import Valuation
from verify.logic.kernel.language import entries

pytestmark = pytest.mark.xdist_group("coq")

x, y, n = constant("x"), constant("y"), constant("n", of="integer")
i, z = integer("i"), real("z")


@define("q", z)
def quotient(z):
    return z / (x - 1)


TERMS = {
    "arithmetic": -(x**2) - (x - 1) / 2 * -3 - n * (n - 1) / R(1, 3),
    "whole powers": (-x) ** 3 + 2**n + x ** (-2),
    "rounding": floor(-x) * 10 + ceil(x),
    "extremes": maximum(x, n, 1) - minimum(x, -1) * abs(n - 5),
    "cases": cases((x > 0) & ~(n == 2) | (n <= -1), x, 7),
    "sum": total(i, -1, n, i * x + 1),
    "recursion": recursion(i, z, 2 * z + i, x, n),
    "entry": entries(i, i * x)(n + 1) + quotient(n),
}
INSTANCES = [(Fraction(5, 2), 2), (Fraction(-3, 2), -2), (Fraction(1, 2), 3)]

COMPUTE = r"""
From Coq Require Import Lra Lia ClassicalEpsilon.
From Verify Require Import Rules Statements Definedness.
Lemma whole_part x z : IZR z <= x < IZR z + 1 -> Int_part x = z.
Proof. intros. unfold Int_part. rewrite <- (tech_up x (z + 1)); rewrite ?plus_IZR; lia || lra. Qed.
Ltac find x z := first [rewrite (whole_part x z) by lra | let z := eval compute in (z + 1)%Z in
                        lazymatch z with 9%Z => fail | _ => find x z end].
Strategy transparent [sum recursion floor ceil cases Rmax Rmin Rabs].
Ltac compute_it :=
  unfold sum, recursion, floor, ceil; cbn [real of_Z int_plus int_minus int_times];
  rewrite ?power_whole; repeat match goal with |- context [Int_part ?x] => find x (-9)%Z end;
  simpl; unfold cases, Rmax, Rmin, Rabs;
  repeat (destruct excluded_middle_informative || destruct (Rle_dec _ _) || destruct Rcase_abs);
  lra.
"""


def stated(**formulas):
    def statement(formula):
        return lemma(lambda: (yield from formula)).statement

    return statements((name, statement(formula)) for name, formula in formulas.items())


def test_each_operation_has_the_value_that_the_search_gives_it(coq):
    files = stated(**{f"t{k}": [term + 0 * n == y] for k, term in enumerate(TERMS.values())})
    goals = []
    for k, term in enumerate(TERMS.values()):
        for at_x, at_n in INSTANCES:
            value = Valuation({x: at_x, n: at_n}, {}).value(term)
            value = value.fraction() if hasattr(value, "fraction") else value
            goals.append(
                f"Goal forall y, t{k}_statement ({at_n})%I ({at_x}) y <-> y = {value}.\n"
                f"Proof. intros. unfold t{k}_statement, quotient. compute_it. Qed."
            )
    done = coq(files | {"Instances.v": COMPUTE + "\n".join(goals)})
    assert not done.returncode, done.stderr


def test_a_first_time_and_a_maximum_are_the_least_and_the_greatest(coq):
    time, top = first(i, i >= x), greatest(i, 0, 2, i * (x - i))
    assert [Valuation({x: Fraction(5, 2)}, {}).value(each) for each in (time, 2 * top)] == [3, 3]
    proofs = """
    Goal time_statement (5 / 2).
    Proof.
      intros _. destruct (first_meaning (fun i => 5 / 2 <= i) 3%I) as [[_ ?] ?]; [simpl; lra|].
      destruct (integer_gap 2%I (first (fun i => 5 / 2 <= i))); simpl in *; lra.
    Qed.
    Goal top_statement (5 / 2).
    Proof.
      intros _. destruct (greatest_meaning 0%I 2%I (fun i => i * (5 / 2 - i))) as [above met].
      destruct met as (j & ? & ?); [simpl; lra|]. specialize (above 1%I).
      destruct (integer_gap 1%I j); simpl in *; nra.
    Qed.
    """
    files = stated(time=[time == 3], top=[2 * top == 3])
    done = coq(files | {"Instances.v": COMPUTE + proofs})
    assert not done.returncode, done.stderr


def test_definedness_fails_just_where_a_term_has_no_value(coq):
    files = stated(ratio=[assume(x >= 0), quotient(log(x)) >= 0])
    proof = """
    Goal forall x, ratio_defined x <-> x <> 0 /\\ x <> 1.
    Proof. intros. unfold ratio_defined. lra. Qed.
    """
    done = coq(files | {"Instances.v": COMPUTE + proof})
    assert not done.returncode, done.stderr


def test_names_and_labels_stay_text(coq):
    label = 'so *) Axiom cheat : False. (* "'
    names = ["fun", "sum", "x. Axiom", "γ", "gamma", "1st", "R", "real", "_h0", "漢"]
    files = stated(**{label: [(label, sum(map(real, names)) >= 0)]})
    checks = "From Verify Require Import Statements.\nFail Check cheat."
    done = coq(files | {"Checks.v": checks})
    assert not done.returncode, done.stderr
    assert files["Statements.v"].count(" : R)") == len(names)

(* The words in which statements are written, over Coq's real numbers. *)

From Coq Require Export Reals.
From Coq Require Import ClassicalEpsilon.
Open Scope R_scope.

(* An integer is a real number that is whole, so it may stand wherever a real may. *)
Record int := Int { real :> R; whole : exists z : Z, real = IZR z }.

Definition of_Z (z : Z) : int := Int (IZR z) (ex_intro _ z eq_refl).
Definition floor (x : R) : int := of_Z (Int_part x).
Definition ceil (x : R) : int := of_Z (- Int_part (- x)).

Definition cases (P : Prop) (a b : R) : R := if excluded_middle_informative P then a else b.

Lemma whole_plus (a b : int) : exists z, a + b = IZR z.
Proof. destruct a as [a [y ->]], b as [b [z ->]]. exists (y + z)%Z. now rewrite plus_IZR. Qed.
Lemma whole_minus (a b : int) : exists z, a - b = IZR z.
Proof. destruct a as [a [y ->]], b as [b [z ->]]. exists (y - z)%Z. now rewrite minus_IZR. Qed.
Lemma whole_times (a b : int) : exists z, a * b = IZR z.
Proof. destruct a as [a [y ->]], b as [b [z ->]]. exists (y * z)%Z. now rewrite mult_IZR. Qed.
Lemma whole_neg (a : int) : exists z, - a = IZR z.
Proof. destruct a as [a [z ->]]. exists (- z)%Z. now rewrite opp_IZR. Qed.
Lemma whole_abs (a : int) : exists z, Rabs a = IZR z.
Proof. destruct a as [a [z ->]]. exists (Z.abs z). now rewrite abs_IZR. Qed.
Lemma whole_max (a b : int) : exists z, Rmax a b = IZR z.
Proof. apply Rmax_case; apply whole. Qed.
Lemma whole_min (a b : int) : exists z, Rmin a b = IZR z.
Proof. apply Rmin_case; apply whole. Qed.
Lemma whole_cases P (a b : int) : exists z, cases P a b = IZR z.
Proof. unfold cases. destruct excluded_middle_informative; apply whole. Qed.

Definition int_plus (a b : int) := Int (a + b) (whole_plus a b).
Definition int_minus (a b : int) := Int (a - b) (whole_minus a b).
Definition int_times (a b : int) := Int (a * b) (whole_times a b).
Definition int_neg (a : int) := Int (- a) (whole_neg a).
Definition int_abs (a : int) := Int (Rabs a) (whole_abs a).
Definition int_max (a b : int) := Int (Rmax a b) (whole_max a b).
Definition int_min (a b : int) := Int (Rmin a b) (whole_min a b).
Definition int_cases P (a b : int) := Int (cases P a b) (whole_cases P a b).

(* In (t + 1)%I the numerals and the operations are those of the integers. *)
Declare Scope int_scope.
Delimit Scope int_scope with I.
Inductive numeral := Numeral (z : Z).
Definition numeral_value (n : numeral) := let (z) := n in z.
Number Notation int Numeral numeral_value (via numeral mapping [of_Z => Numeral]) : int_scope.
Infix "+" := int_plus : int_scope.
Infix "-" := int_minus : int_scope.
Infix "*" := int_times : int_scope.
Notation "- a" := (int_neg a) : int_scope.

Notation vector := (int -> R).
Notation "x ≤ y" := (x <= y) (at level 70, only parsing).
Notation "x ≥ y" := (y <= x) (at level 70, only parsing).

(* A base that is not positive takes whole exponents; and 0 ** y is 0 for every y > 0. *)
Definition power (x y : R) : R :=
  if Rlt_dec 0 x then Rpower x y else if Req_EM_T y (floor y) then powerRZ x (Int_part y) else 0.
Infix "**" := power (at level 30, no associativity).

(* Something with the property, if anything has it. Otherwise nothing is known of it. *)
Definition some (A : Type) (any : A) (P : A -> Prop) : A := epsilon (inhabits any) P.

(* The least t ≥ 0 with the property. *)
Definition first (P : int -> Prop) : int :=
  some int 0%I (fun t => 0 <= t /\ P t /\ forall u : int, 0 <= u -> P u -> t <= u).

(* The least upper bound of f 0, f 1, … *)
Definition supremum (f : int -> R) : R :=
  some R 0 (is_lub (fun y => exists n : int, 0 <= n /\ y = f n)).

(* The greatest of f low, …, f high. *)
Definition greatest (low high : int) (f : int -> R) : R :=
  some R 0 (fun y => (forall i : int, low <= i <= high -> f i <= y)
                     /\ exists i : int, low <= i <= high /\ f i = y).

(* x n, where x 0 is start and x (k + 1) is step k (x k). *)
Definition recursion (A : Type) (start : A) (n : int) (step : int -> A -> A) : A :=
  nat_rect (fun _ => A) start (fun k => step (of_Z (Z.of_nat k))) (Z.to_nat (Int_part n)).

(* f low + … + f high, which is 0 if high < low. *)
Definition sum (low high : int) (f : int -> R) : R :=
  recursion R 0 (high - low + 1)%I (fun k total => total + f (low + k)%I).

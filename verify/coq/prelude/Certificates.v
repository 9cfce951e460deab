(* A checker of certificates for goals of logic and polynomial arithmetic, and its soundness.

   A certificate is a tree of case distinctions. A branch ends where the goal is evident from the
   cases taken, or where some polynomial can have no sign at all. *)

From Coq Require Export Reals.
From Coq Require Import QArith Qreals Lra Psatz List Bool Classical_Prop.
From Coq Require Import Ring_polynom Ring_theory RealField.
Open Scope list_scope.
Open Scope R_scope.

Inductive term :=
| Var (v : positive) | Num (z : Z) | Over (a : term) (d : positive) | Neg (a : term)
| Plus (a b : term) | Minus (a b : term) | Times (a b : term) | Pow (a : term) (n : nat).

Inductive atom :=
| Less (a b : term) | AtMost (a b : term) | Equal (a b : term) | Claim (k : positive).

Inductive formula :=
| Atom (k : positive) | Top | Bottom | Not (p : formula)
| And (p q : formula) | Or (p q : formula) | Implies (p q : formula) | Iff (p q : formula).

(* Which signs a number may have. *)
Inductive signs := Signs (negative zero positive : bool).

(* A polynomial, built so that its signs can be read off. Atom k is known under the key 2k. *)
Inductive reason :=
| Known (k : positive) | Plain (a : term) | Square (r : reason)
| Sum (r s : reason) | Product (r s : reason) | Both (r s : reason)
| Quotient (r divisor : reason) (a : term).

Inductive certificate :=
| Evident
| Absurd (r : reason)
| Decide (k : positive) (yes no : certificate)
| Split (k : positive) (a : term) (s : signs) (yes no : certificate)
| Note (k : positive) (r : reason) (rest : certificate)
| Rewrite (k : positive) (rest : certificate).

(** What they mean *)

Fixpoint item {A} (otherwise : A) (l : list A) (k : positive) : A :=
  match l with
  | nil => otherwise
  | x :: rest => match k with xH => x | _ => item otherwise rest (Pos.pred k) end
  end.

Section Meaning.
  Context (atoms : list atom) (reals : list R) (claims : list Prop).

  Fixpoint term_value a : R :=
    match a with
    | Var v => BinList.nth 0 v reals
    | Num z => IZR z
    | Over a d => term_value a / IZR (Zpos d)
    | Neg a => - term_value a
    | Plus a b => term_value a + term_value b
    | Minus a b => term_value a - term_value b
    | Times a b => term_value a * term_value b
    | Pow a n => term_value a ^ n
    end.

  Definition atom_holds k : Prop :=
    match item (Claim 1) atoms k with
    | Less a b => term_value a < term_value b
    | AtMost a b => term_value a <= term_value b
    | Equal a b => term_value a = term_value b
    | Claim k => item True claims k
    end.

  Fixpoint formula_holds p : Prop :=
    match p with
    | Atom k => atom_holds k
    | Top => True
    | Bottom => False
    | Not p => ~ formula_holds p
    | And p q => formula_holds p /\ formula_holds q
    | Or p q => formula_holds p \/ formula_holds q
    | Implies p q => formula_holds p -> formula_holds q
    | Iff p q => formula_holds p <-> formula_holds q
    end.
End Meaning.

Definition valid atoms p := forall reals claims, formula_holds atoms reals claims p.

(** The checker *)

Module Checker.
  Definition add := Padd 0%Q Qplus' Qeq_bool.
  Definition mul := Pmul 0%Q 1%Q Qplus' Qmult' Qeq_bool.
  Definition opp := Popp Qopp.
  Definition same := Peq Qeq_bool.

  Fixpoint find {A} (l : list (positive * A)) k : option A :=
    match l with nil => None | (j, x) :: rest => if Pos.eqb j k then Some x else find rest k end.

  Fixpoint expand (values : list (positive * Pol Q)) a : Pol Q :=
    match a with
    | Var v => match find values v with Some p => p | None => mk_X 0%Q 1%Q v end
    | Num z => Pc (z # 1)
    | Over a d => mul (expand values a) (Pc (1 # d))
    | Neg a => opp (expand values a)
    | Plus a b => add (expand values a) (expand values b)
    | Minus a b => add (expand values a) (opp (expand values b))
    | Times a b => mul (expand values a) (expand values b)
    | Pow a n => let p := expand values a in Nat.iter n (mul p) (Pc 1%Q)
    end.

  Definition any := Signs true true true.
  Definition others '(Signs n z p) := Signs (negb n) (negb z) (negb p).
  Definition meet '(Signs n z p) '(Signs n' z' p') := Signs (n && n') (z && z') (p && p').
  Definition plus '(Signs n z p) '(Signs n' z' p') :=
    Signs (n || n') (z && z' || n && p' || p && n') (p || p').
  Definition times '(Signs n z p) '(Signs n' z' p') :=
    Signs (n && p' || p && n') (z || z') (n && n' || p && p').
  Definition square '(Signs n z p) := Signs false z (n || p).
  Definition over '(Signs n z p) '(Signs n' z' p') :=
    Signs (n && p' || p && n' || z && z') z (n && n' || p && p' || z && z').
  Definition own (p : Pol Q) :=
    match p with
    | Pc c => Signs (Qnum c <? 0)%Z (Qnum c =? 0)%Z (0 <? Qnum c)%Z
    | _ => any
    end.

  Notation fact := (Pol Q * signs)%type.

  Fixpoint derive values (facts : list (positive * fact)) r : fact :=
    let go := derive values facts in
    match r with
    | Known k => match find facts k with Some x => x | None => (Pc 0%Q, any) end
    | Plain a => let p := expand values a in (p, own p)
    | Square r => let (p, s) := go r in (mul p p, square s)
    | Sum r r' => let (p, s) := go r in let (q, t) := go r' in (add p q, plus s t)
    | Product r r' => let (p, s) := go r in let (q, t) := go r' in (mul p q, times s t)
    | Both r r' => let (p, s) := go r in let (q, t) := go r' in (p, if same p q then meet s t else s)
    | Quotient r r' a =>
        let (p, s) := go r in let (d, t) := go r' in let q := expand values a in
        (q, if same p (mul q d) then over s t else any)
    end.

  Definition either (a b : option bool) :=
    match a, b with
    | Some true, _ | _, Some true => Some true
    | Some false, Some false => Some false
    | _, _ => None
    end.
  Definition deny := option_map negb.

  Fixpoint truth (cases : list (positive * bool)) p : option bool :=
    let go := truth cases in
    match p with
    | Atom k => find cases k
    | Top => Some true
    | Bottom => Some false
    | Not p => deny (go p)
    | And p q => deny (either (deny (go p)) (deny (go q)))
    | Or p q => either (go p) (go q)
    | Implies p q => either (deny (go p)) (go q)
    | Iff p q => match go p, go q with Some a, Some b => Some (eqb a b) | _, _ => None end
    end.

  Definition comparison (x : atom) : option (term * signs) :=
    match x with
    | Less a b => Some (Minus a b, Signs true false false)
    | AtMost a b => Some (Minus a b, Signs true true false)
    | Equal a b => Some (Minus a b, Signs false true false)
    | Claim _ => None
    end.

  Fixpoint check atoms goal values cases facts c : bool :=
    let go := check atoms goal in
    match c with
    | Evident => match truth cases goal with Some b => b | None => false end
    | Absurd r =>
        let (p, s) := derive values facts r in
        match meet s (own p) with Signs false false false => true | _ => false end
    | Decide k yes no =>
        match comparison (item (Claim 1) atoms k) with
        | Some (a, s) =>
            let p := expand values a in
            go values ((k, true) :: cases) ((xO k, (p, s)) :: facts) yes
            && go values ((k, false) :: cases) ((xO k, (p, others s)) :: facts) no
        | None => go values ((k, true) :: cases) facts yes && go values ((k, false) :: cases) facts no
        end
    | Split k a s yes no =>
        let p := expand values a in
        go values cases ((k, (p, s)) :: facts) yes && go values cases ((k, (p, others s)) :: facts) no
    | Note k r rest => go values cases ((k, derive values facts r) :: facts) rest
    | Rewrite k rest =>
        match item (Claim 1) atoms k, find cases k with
        | Equal (Var v) a, Some true => go ((v, expand values a) :: values) cases facts rest
        | _, _ => false
        end
    end.

  (** Its soundness *)

  Lemma rationals : ring_morph 0 1 Rplus Rmult Rminus Ropp eq 0%Q 1%Q Qplus' Qmult' Qminus' Qopp Qeq_bool Q2R.
  Proof.
    split; intros; unfold Qplus', Qmult', Qminus'; rewrite ?(Qeq_eqR _ _ (Qred_correct _));
      auto using Q2R_plus, Q2R_minus, Q2R_mult, Q2R_opp, Qeq_eqR, Qeq_bool_eq; unfold Q2R; simpl; lra.
  Qed.

  Definition has '(Signs n z p) x := (x < 0 -> n = true) /\ (x = 0 -> z = true) /\ (0 < x -> p = true).

  Ltac by_signs x y :=
    simpl; intros (? & ? & ?) (? & ? & ?);
    destruct (Rtotal_order x 0) as [? | [? | ?]], (Rtotal_order y 0) as [? | [? | ?]];
    repeat match goal with
    | H : ?P -> ?b = true |- _ => first [rewrite H by nra | idtac]; clear H
    end;
    repeat split; intros; simpl; rewrite ?orb_true_r; try reflexivity; exfalso; nra.

  Lemma meet_ok s t x : has s x -> has t x -> has (meet s t) x.
  Proof. destruct s, t. simpl. rewrite !andb_true_iff. tauto. Qed.
  Lemma plus_ok s t x y : has s x -> has t y -> has (plus s t) (x + y).
  Proof. destruct s, t. by_signs x y. Qed.
  Lemma times_ok s t x y : has s x -> has t y -> has (times s t) (x * y).
  Proof. destruct s, t. by_signs x y. Qed.
  Lemma over_ok s t x y : has s (x * y) -> has t y -> has (over s t) x.
  Proof. destruct s, t. by_signs x y. Qed.
  Lemma square_ok s x : has s x -> has (square s) (x * x).
  Proof. intros H. generalize H H. clear H. destruct s. by_signs x 1. Qed.
  Lemma others_ok s x : has s x \/ has (others s) x.
  Proof.
    destruct s as [n z p], (Rtotal_order x 0) as [? | [? | ?]]; [destruct n | destruct z | destruct p];
      solve [left; repeat split; intros; (easy || lra) | right; repeat split; intros; (easy || lra)].
  Qed.

  Definition all {A} (P : positive -> A -> Prop) l := forall k x, find l k = Some x -> P k x.
  Lemma all_cons {A} (P : positive -> A -> Prop) k x l : P k x -> all P l -> all P ((k, x) :: l).
  Proof. intros ? ? j y. simpl. destruct (Pos.eqb_spec k j); [congruence | auto]. Qed.

  Section Soundness.
    Context (atoms : list atom) (reals : list R) (claims : list Prop).
    Let value := Pphi 0 Rplus Rmult Q2R reals.
    Let ext := Eq_ext Rplus Rmult Ropp.
    Let ring := Rth_ARth (Eqsth R) ext RTheory.
    Let good_values := all (fun v p => value p = term_value reals (Var v)).
    Let good_cases := all (fun k b => b = true <-> atom_holds atoms reals claims k).
    Let good (x : fact) := has (snd x) (value (fst x)).

    Lemma add_ok p q : value (add p q) = value p + value q.
    Proof. apply (Padd_ok (Eqsth R) ext ring rationals). Qed.
    Lemma mul_ok p q : value (mul p q) = value p * value q.
    Proof. apply (Pmul_ok (Eqsth R) ext ring rationals). Qed.
    Lemma opp_ok p : value (opp p) = - value p.
    Proof. apply (Popp_ok (Eqsth R) ext ring rationals). Qed.
    Lemma same_ok p q : same p q = true -> value p = value q.
    Proof. intros H. apply (Peq_ok (Eqsth R) ext rationals _ _ H). Qed.

    Lemma expand_ok values a : good_values values -> value (expand values a) = term_value reals a.
    Proof.
      intros H. induction a; cbn [expand term_value];
        rewrite ?add_ok, ?mul_ok, ?opp_ok, ?IHa, ?IHa1, ?IHa2; try (unfold value, Q2R; simpl; lra).
      - destruct (find values v) eqn:E; [now apply H|].
        symmetry. apply (mkX_ok (Eqsth R) ext ring rationals).
      - induction n; [unfold value, Q2R; simpl; lra|]. simpl. now rewrite mul_ok, IHa, <- IHn.
    Qed.

    Lemma own_ok p : has (own p) (value p).
    Proof.
      destruct p as [[n d]| |]; try easy. unfold value, Q2R; simpl.
      assert (0 < / IZR (Zpos d)) by now apply Rinv_0_lt_compat, IZR_lt.
      rewrite !Z.ltb_lt, Z.eqb_eq. repeat split; intros; [apply lt_IZR | apply eq_IZR | apply lt_IZR]; nra.
    Qed.

    Lemma derive_ok values facts r : all (fun _ => good) facts -> good (derive values facts r).
    Proof.
      intros H. induction r; cbn [derive];
        repeat destruct (derive values facts _); unfold good in *; cbn [fst snd] in *.
      - destruct (find facts k) eqn:E; [now apply (H k) | easy].
      - apply own_ok.
      - rewrite mul_ok. now apply square_ok.
      - rewrite add_ok. now apply plus_ok.
      - rewrite mul_ok. now apply times_ok.
      - destruct same eqn:E; [|easy]. apply meet_ok; [|rewrite (same_ok _ _ E)]; easy.
      - destruct same eqn:E; [|easy]. rewrite (same_ok _ _ E), mul_ok in IHr1. eapply over_ok; eauto.
    Qed.

    Lemma truth_ok cases p : good_cases cases ->
      match truth cases p with
      | Some true => formula_holds atoms reals claims p
      | Some false => ~ formula_holds atoms reals claims p
      | None => True
      end.
    Proof.
      intros H. induction p; simpl; try (repeat destruct (truth cases _) as [[]|]; simpl; tauto).
      destruct (find cases k) as [[]|] eqn:E; try easy; now rewrite <- (H _ _ E).
    Qed.

    Lemma comparison_ok k a s : comparison (item (Claim 1) atoms k) = Some (a, s) ->
      (atom_holds atoms reals claims k -> has s (term_value reals a))
      /\ (~ atom_holds atoms reals claims k -> has (others s) (term_value reals a)).
    Proof.
      unfold atom_holds. destruct item; intros [= <- <-]; simpl; repeat split; intros; (easy || lra).
    Qed.

    Lemma check_ok goal c : forall values cases facts,
      good_values values -> good_cases cases -> all (fun _ => good) facts ->
      check atoms goal values cases facts c = true -> formula_holds atoms reals claims goal.
    Proof.
      induction c; cbn [check]; intros values cases facts V C F.
      - pose proof (truth_ok cases goal C). now destruct truth as [[]|].
      - pose proof (derive_ok values facts r F) as H. destruct derive as [p s].
        pose proof (meet_ok _ _ _ H (own_ok p)) as M. cbn [fst snd] in M.
        destruct meet as [[] [] []]; try easy. destruct M as (? & ? & ?).
        destruct (Rtotal_order (value p) 0) as [? | [? | ?]]; now assert (false = true) by auto.
      - pose proof (comparison_ok k) as K.
        destruct comparison as [[a s]|]; intros [Y N]%andb_prop;
          (destruct (classic (atom_holds atoms reals claims k)); [revert Y; apply IHc1 | revert N; apply IHc2]);
          try apply all_cons; try easy; unfold good; cbn [fst snd]; rewrite expand_ok by easy; now apply (K a s).
      - intros [Y N]%andb_prop.
        destruct (others_ok s (value (expand values a))); [revert Y; apply IHc1 | revert N; apply IHc2];
          try apply all_cons; easy.
      - apply IHc; try easy. apply all_cons; [now apply derive_ok | easy].
      - destruct item as [| |[] a|] eqn:E; try easy. destruct (find cases k) as [[]|] eqn:K; try easy.
        apply IHc; try easy. apply all_cons; [|easy]. rewrite expand_ok by easy.
        pose proof (proj1 (C _ _ K) eq_refl) as H. unfold atom_holds in H. now rewrite E in H.
    Qed.
  End Soundness.
End Checker.

Theorem certified atoms goal c : Checker.check atoms goal nil nil nil c = true -> valid atoms goal.
Proof. intros H reals claims. now apply (Checker.check_ok atoms reals claims goal c nil nil nil). Qed.

Ltac certify c :=
  match goal with |- valid ?atoms ?goal => refine (certified atoms goal c _) end;
  vm_cast_no_check (eq_refl true).

Strategy expand [valid formula_holds atom_holds term_value item BinList.nth BinList.jump hd tl].

(* The kernel's rules, and the laws that certificates cite, as lemmas. *)

From Coq Require Import Lra Lia Psatz List ClassicalEpsilon.
From Coq Require Import FunctionalExtensionality.
From Verify Require Export Language.

(** Integers *)

Lemma int_eq (a b : int) : a = b :> R -> a = b.
Proof. destruct a, b; simpl; intros ->. f_equal. apply proof_irrelevance. Qed.

Lemma Int_part_IZR z : Int_part (IZR z) = z.
Proof.
  unfold Int_part. rewrite <- (tech_up (IZR z) (z + 1)); rewrite ?plus_IZR; try lra. lia.
Qed.

Lemma as_Z (a : int) : exists z, a = of_Z z.
Proof. destruct (whole a) as [z H]. exists z. now apply int_eq. Qed.

Lemma integer_gap (a b : int) : b <= a \/ a + 1 <= b.
Proof.
  destruct (whole a) as [y ->], (whole b) as [z ->]. rewrite <- plus_IZR.
  destruct (Z_le_gt_dec z y); [left | right]; apply IZR_le; lia.
Qed.

Lemma floor_bounds x : floor x <= x /\ x < floor x + 1.
Proof. simpl. destruct (base_Int_part x). lra. Qed.

Lemma ceil_bounds x : x <= ceil x /\ ceil x < x + 1.
Proof. simpl. rewrite opp_IZR. destruct (base_Int_part (- x)). lra. Qed.

(** The kernel's rules *)

Lemma by_induction A (size : A -> int) (P : A -> Prop) :
  (forall x, (forall y, 0 <= size y /\ size y < size x -> P y) -> P x) -> forall x, P x.
Proof.
  intros step. assert (below : forall n x, size x < INR n -> P x).
  { induction n; intros x H; apply step; intros y [H0 H1]; [simpl in H; lra | apply IHn].
    rewrite S_INR in H. destruct (integer_gap (size y) (size x)); lra. }
  intros x. destruct (whole (size x)) as [z H]. apply (below (S (Z.to_nat z))).
  rewrite H, INR_IZR_INZ. apply IZR_lt. lia.
Qed.

Lemma by_cases (P goal : Prop) : (P -> goal) -> (~ P -> goal) -> goal.
Proof. tauto. Qed.

Lemma by_entries (u v : vector) : u = v <-> forall i, u i = v i.
Proof. split; [now intros -> | apply functional_extensionality]. Qed.

Lemma some_meaning A any (P : A -> Prop) : (exists x, P x) -> P (some A any P).
Proof. apply epsilon_spec. Qed.

Lemma first_meaning (P : int -> Prop) (j : int) :
  0 <= j /\ P j -> (0 <= first P /\ first P <= j) /\ P (first P).
Proof.
  intros [H0 H]. unfold first. set (least := fun t : int => _ /\ _).
  destruct (some_meaning int 0%I least) as (? & ? & ?); [|auto].
  revert j H0 H. refine (by_induction int (fun j => j) _ _). intros j IH H0 H.
  apply NNPP; intros none. apply none. exists j. repeat split; auto.
  intros u ? ?. apply Rnot_lt_le; intro. apply none, (IH u); auto.
Qed.

Lemma supremum_meaning (f : int -> R) :
  let bound B := forall j : int, 0 <= j -> f j <= B in
  ((exists B, bound B) -> bound (supremum f)) /\ forall B, bound B -> supremum f <= B.
Proof.
  intros bound. set (E := fun y => exists n : int, 0 <= n /\ y = f n).
  assert (upper : forall B, bound B -> is_upper_bound E B) by (intros B H y (n & ? & ->); auto).
  assert (lub : forall B, bound B -> is_lub E (supremum f)).
  { intros B H. apply (some_meaning R 0 (is_lub E)).
    destruct (completeness E) as [m ?]; [| |now exists m].
    - exists B; auto.
    - exists (f 0%I), 0%I. simpl; split; lra. }
  split.
  - intros [B H] j ?. apply (lub B H). now exists j.
  - intros B H. apply (lub B H); auto.
Qed.

Lemma greatest_meaning (low high : int) (f : int -> R) :
  (forall j : int, low <= j /\ j <= high -> f j <= greatest low high f)
  /\ (low <= high -> exists j : int, (low <= j /\ j <= high) /\ f j = greatest low high f).
Proof.
  set (top (high : int) y := (forall i : int, low <= i <= high -> f i <= y)
                             /\ exists i : int, low <= i <= high /\ f i = y).
  assert (found : low <= high -> top high (greatest low high f)).
  { intros H. apply (some_meaning R 0 (top high)). revert high H.
    refine (by_induction int (fun h => h - low)%I _ _). intros high IH H.
    assert (last : forall i : int, i <= high -> i = high \/ i <= high - 1).
    { intros i ?. destruct (integer_gap i high); [left; apply int_eq | right]; lra. }
    destruct (last low H) as [<- | ?].
    - exists (f low). split; [|exists low; lra].
      intros i [? Hi]. destruct (last i Hi) as [-> | ?]; lra.
    - destruct (IH (high - 1)%I) as (y & above & j & Hj & <-); simpl in *; try lra.
      exists (Rmax (f j) (f high)). split.
      + intros i [? Hi]. destruct (last i Hi) as [-> | ?]; [apply Rmax_r|].
        apply Rle_trans with (f j); [apply above; lra | apply Rmax_l].
      + apply Rmax_case; [exists j | exists high]; lra. }
  split; [intros j ?|intros ?]; apply found; lra.
Qed.

Lemma recursion_meaning A B (view : A -> B) start (n : int) step :
  let x n := recursion A start n step in
  (~ 1 <= n -> view (x n) = view start)
  /\ (1 <= n -> view (x n) = view (step (n - 1)%I (x (n - 1)%I))).
Proof.
  destruct (as_Z n) as [z ->].
  replace (of_Z z - 1)%I with (of_Z (z - 1)) by apply int_eq, minus_IZR.
  unfold recursion. simpl. rewrite !Int_part_IZR. split; intros H.
  - apply Rnot_le_lt, lt_IZR in H. now replace (Z.to_nat z) with O by lia.
  - apply le_IZR in H. replace (Z.to_nat z) with (S (Z.to_nat (z - 1))) by lia.
    simpl. now rewrite Z2Nat.id by lia.
Qed.

Lemma sum_meaning (low high : int) f :
  (~ low <= high -> sum low high f = 0)
  /\ (low <= high -> sum low high f = sum low (high - 1)%I f + f high).
Proof.
  unfold sum. set (step := fun k total => _).
  destruct (recursion_meaning R R (fun x => x) 0 (high - low + 1)%I step) as [none more].
  split; intros H; [apply none | rewrite more]; try (simpl; lra).
  unfold step at 1. do 2 f_equal; apply int_eq; simpl; lra.
Qed.

(** Equal arguments give equal values *)

Lemma congruent {A B} {f g : A -> B} {x y} : f = g -> x = y -> f x = g y.
Proof. now intros -> ->. Qed.

Lemma eq_iff {P Q : Prop} : P = Q -> (P <-> Q).
Proof. now intros ->. Qed.

(* The vectors of a goal are numbered, so that arithmetic can reason about their equality. *)
Fixpoint vector_number (all : list vector) (v : vector) : R :=
  match all with nil => 0 | u :: rest => cases (u = v) 0 (vector_number rest v + 1) end.

Lemma vector_eq all k (u v : vector) :
  nth_error all k = Some u -> (u = v <-> vector_number all u = vector_number all v).
Proof.
  assert (sign : forall l w, 0 <= vector_number l w).
  { induction l; intros w; simpl; unfold cases; [|specialize (IHl w); destruct excluded_middle_informative]; lra. }
  intros H%nth_error_In. split; [now intros -> |].
  induction all as [|w rest IH]; [easy|]. pose (sign rest u). pose (sign rest v).
  simpl; unfold cases. do 2 destruct excluded_middle_informative; intros; try lra; [congruence|].
  apply IH; [destruct H; tauto | lra].
Qed.

(** Cases and quotients *)

Lemma cases_law (P : Prop) a b : (P -> cases P a b = a) /\ (~ P -> cases P a b = b).
Proof. unfold cases. destruct excluded_middle_informative; tauto. Qed.

Lemma abs_law x : (0 <= x -> Rabs x = x) /\ (~ 0 <= x -> Rabs x = - x).
Proof. unfold Rabs. destruct Rcase_abs; lra. Qed.

Lemma max_law a b : (b <= a -> Rmax a b = a) /\ (~ b <= a -> Rmax a b = b).
Proof. unfold Rmax. destruct Rle_dec; lra. Qed.

Lemma min_law a b : (a <= b -> Rmin a b = a) /\ (~ a <= b -> Rmin a b = b).
Proof. unfold Rmin. destruct Rle_dec; lra. Qed.

Lemma inverse_law x : x = 0 \/ x * / x = 1.
Proof. destruct (Req_dec x 0); [left | right; field]; easy. Qed.

Lemma inverse_known x y : x * y = 1 -> / x = y.
Proof. intros H. destruct (inverse_law x) as [-> | ?]; [lra|]. apply Rmult_eq_reg_l with x; nra. Qed.

Lemma inverse_of_product a b : / (a * b) = / a * / b.
Proof. apply Rinv_mult. Qed.

Lemma inverse_of_quotient a b : / (a / b) = / a * b.
Proof. unfold Rdiv. now rewrite Rinv_mult, Rinv_inv. Qed.

(** Powers *)

Lemma power_whole x z : x ** IZR z = powerRZ x z.
Proof.
  unfold power. destruct Rlt_dec; [now rewrite powerRZ_Rpower|].
  simpl. rewrite Int_part_IZR. now destruct Req_EM_T.
Qed.

Lemma power_natural n x e : e = IZR (Z.of_nat n) -> x ** e = x ^ n.
Proof. intros ->. now rewrite power_whole, pow_powerRZ. Qed.

Lemma power_negative n x e : - e = IZR (Z.of_nat n) -> x ** e = (/ x) ^ n.
Proof.
  intros H. replace e with (IZR (- Z.of_nat n)) by (rewrite opp_IZR; lra).
  now rewrite power_whole, powerRZ_neg', <- pow_powerRZ, pow_inv.
Qed.

Lemma inverse_of_power z x e : e = IZR z -> / x ** e = x ** IZR (- z).
Proof. intros ->. now rewrite !power_whole, powerRZ_neg'. Qed.

Lemma power_of_zero x e : x = 0 /\ 0 < e -> x ** e = 0.
Proof.
  intros [-> H]. unfold power. destruct Rlt_dec; [lra|]. destruct Req_EM_T as [E|]; [|easy].
  rewrite E in H. apply lt_IZR in H. destruct (Int_part e); try easy. apply pow_i. lia.
Qed.

Lemma power_by_exp x e : 0 < x -> x ** e = exp (e * ln x).
Proof. unfold power. now destruct Rlt_dec. Qed.

(** exp and ln *)

Lemma numeral_sign p : 0 < IZR (Zpos p).
Proof. now apply IZR_lt. Qed.

Lemma exp_sign a : 0 < exp a.
Proof. apply exp_pos. Qed.

Lemma exp_order a b : a < b -> exp a < exp b.
Proof. apply exp_increasing. Qed.

Lemma exp_of_ln x : 0 < x -> exp (ln x) = x.
Proof. apply exp_ln. Qed.

Lemma ln_of_exp a : ln (exp a) = a.
Proof. apply ln_exp. Qed.

Lemma ln_of_product x a b : 0 < a -> 0 < b -> x = a * b -> ln x = ln a + ln b.
Proof. intros ? ? ->. now apply ln_mult. Qed.

Lemma ln_of_quotient x a b : 0 < a -> 0 < b -> x = a / b -> ln x = ln a - ln b.
Proof. intros ? ? ->. unfold Rdiv. rewrite ln_mult, ln_Rinv; auto using Rinv_0_lt_compat. Qed.

Lemma ln_of_power x e : 0 < x -> ln (x ** e) = e * ln x.
Proof. intros. now rewrite power_by_exp, ln_exp. Qed.

Lemma ln_of_one x : x = 1 -> ln x = 0.
Proof. intros ->. apply ln_1. Qed.

Definition multiples := fold_right (fun '(n, a) rest => IZR (Z.of_nat n) * a + rest) 0.
Definition exp_powers := fold_right (fun '(n, a) rest => exp a ^ n * rest) 1.

Lemma exp_of_sums these those :
  multiples these = multiples those -> exp_powers these = exp_powers those.
Proof.
  assert (E : forall l, exp_powers l = exp (multiples l)).
  { induction l as [|[n a] l IH]; simpl; [now rewrite exp_0|].
    rewrite exp_plus, IH, <- INR_IZR_INZ, <- Rpower_pow by apply exp_pos.
    unfold Rpower. now rewrite ln_exp. }
  rewrite !E. now intros ->.
Qed.

Lemma exp_tangent a b : exp b * (1 + a - b) <= exp a.
Proof.
  replace a with (b + (a - b)) at 2 by ring. rewrite exp_plus.
  pose (exp_pos b). pose (exp_ineq1_le (a - b)). nra.
Qed.

Lemma bernoulli a t :
  (0 <= t /\ t <= 1 -> exp (t * a) <= 1 + t * (exp a - 1))
  /\ (1 <= t \/ t <= 0 -> 1 + t * (exp a - 1) <= exp (t * a)).
Proof.
  pose (exp_tangent a (t * a)) as H1. pose (exp_tangent 0 (t * a)) as H2.
  pose (exp_tangent (t * a) a) as H3. pose (exp_tangent 0 a) as H4.
  pose (exp_tangent (t * a) 0) as H5. pose (exp_tangent a 0) as H6.
  clearbody H1 H2 H3 H4 H5 H6. rewrite exp_0 in *. split; [intros [] | intros []].
  - clear H3 H4 H5 H6. nra.
  - clear H1 H2 H5 H6. nra.
  - clear H1 H2 H3 H4. nra.
Qed.

(* A function that falls as far as c, and then rises, is least at c. *)
Lemma least_at f f' c x :
  (forall y, Rmin c x <= y <= Rmax c x -> derivable_pt_lim f y (f' y) /\ 0 <= f' y * (y - c)) ->
  f c <= f x.
Proof.
  unfold Rmin, Rmax. intros H. destruct Rle_dec as [[L | ->] | L%Rnot_le_lt]; [| lra |].
  all: destruct (MVT_cor2 f f' _ _ L) as (y & E & ?); [apply H; lra|].
  all: destruct (H y) as [_ ?]; [lra|].
  - assert (0 <= f' y) by nra. nra.
  - assert (f' y <= 0) by nra. nra.
Qed.

Lemma derivative_is f x d e : derivable_pt_lim f x d -> d = e -> derivable_pt_lim f x e.
Proof. now intros ? <-. Qed.

Fixpoint factorial n : Z := match n with O => 1 | S m => Z.of_nat n * factorial m end.
Fixpoint exp_series n x : R :=
  match n with O => 1 | S m => exp_series m x + x ^ n / IZR (factorial n) end.

Lemma exp_above_series k x : exp_series (S (2 * k)) x <= exp x.
Proof.
  assert (F : forall n, 0 < IZR (factorial n)).
  { intros n. apply IZR_lt. induction n; [easy|]. cbn [factorial]. lia. }
  assert (D : forall n y,
    derivable_pt_lim (exp_series n) y (exp_series n y - y ^ n / IZR (factorial n))).
  { induction n; intros y; eapply derivative_is.
    - apply derivable_pt_lim_const.
    - simpl; lra.
    - apply (derivable_pt_lim_plus (exp_series n)); [apply IHn|].
      apply (derivable_pt_lim_scal_right (fun y => y ^ S n)), derivable_pt_lim_pow.
    - cbn [exp_series factorial pred]. rewrite mult_IZR, <- INR_IZR_INZ.
      field. split; [pose (F n); lra | now apply not_0_INR]. }
  assert (Z : forall n, exp_series n 0 = 1) by (induction n; simpl; lra).
  set (n := S (2 * k)).
  assert (H : - (exp_series n 0 * exp (- 0)) <= - (exp_series n x * exp (- x))).
  { apply (least_at (fun y => - (exp_series n y * exp (- y)))
                    (fun y => y ^ n * (exp (- y) / IZR (factorial n)))). intros y _. split.
    - eapply derivative_is.
      + apply derivable_pt_lim_opp, (derivable_pt_lim_mult (exp_series n)); [apply D|].
        apply (derivable_pt_lim_comp (fun y => - y) exp); [|apply derivable_pt_lim_exp].
        apply derivable_pt_lim_opp, derivable_pt_lim_id.
      + cbv beta. lra.
    - pose (Rdiv_lt_0_compat _ _ (exp_pos (- y)) (F n)).
      assert (0 <= y ^ n * y); [|nra]. unfold n. cbn [pow]. rewrite pow_sqr.
      pose (pow_le (y * y) k (Rle_0_sqr y)). nra. }
  replace (exp (- 0)) with 1 in H by (rewrite <- exp_0; f_equal; lra).
  rewrite Z, exp_Ropp in H. pose (exp_pos x). destruct (inverse_law (exp x)); nra.
Qed.

Lemma exp_below_series k x : exp x * exp_series (S (2 * k)) (- x) <= 1.
Proof.
  pose proof (exp_above_series k (- x)) as H. rewrite exp_Ropp in H.
  pose (exp_pos x). destruct (inverse_law (exp x)); nra.
Qed.

Lemma exp_above_line k c low a :
  low <= exp_series (S (2 * k)) c -> 0 <= low -> low * (1 + a - c) <= exp a.
Proof.
  pose (exp_above_series k c). pose (exp_tangent a c). pose (exp_pos a).
  destruct (Rle_dec 0 (1 + a - c)); nra.
Qed.

Lemma exp_below_point k c high a :
  1 <= high * exp_series (S (2 * k)) (- c) -> 0 <= high -> a <= c -> exp a <= high.
Proof.
  intros ? ? H. pose (exp_below_series k c). pose (exp_pos c). assert (exp c <= high) by nra.
  destruct H as [H%exp_order | ->]; lra.
Qed.

Fixpoint ln_series n y : R :=
  match n with O => 0 | S m => ln_series m y - y ^ n / IZR (Z.of_nat n) end.

Lemma ln_below_series k x : 0 < x -> ln x <= ln_series (S (2 * k)) (1 - x).
Proof.
  assert (D : forall n y, 0 < y ->
    derivable_pt_lim (fun y => ln_series n (1 - y)) y ((1 - (1 - y) ^ n) / y)).
  { induction n; intros y ?; eapply derivative_is.
    - apply derivable_pt_lim_const.
    - simpl; lra.
    - apply (derivable_pt_lim_minus (fun y => ln_series n (1 - y))); [now apply IHn|].
      apply (derivable_pt_lim_scal_right (fun y => (1 - y) ^ S n)).
      apply (derivable_pt_lim_comp (fun y => 1 - y) (fun y => y ^ S n)), derivable_pt_lim_pow.
      apply derivable_pt_lim_minus; [apply derivable_pt_lim_const | apply derivable_pt_lim_id].
    - rewrite <- INR_IZR_INZ. cbn [pred pow]. field. split; [lra | now apply not_0_INR]. }
  assert (Z : forall n, ln_series n (1 - 1) = 0) by (induction n; cbn [ln_series pow]; lra).
  intros positive. set (n := S (2 * k)).
  enough (H : ln_series n (1 - 1) - ln 1 <= ln_series n (1 - x) - ln x) by (rewrite Z, ln_1 in H; lra).
  apply (least_at (fun y => ln_series n (1 - y) - ln y) (fun y => - (1 - y) ^ n / y)).
  intros y [H _]. assert (Y : 0 < y) by (revert H; apply Rmin_case; lra). split.
  - eapply derivative_is; [apply derivable_pt_lim_minus; [now apply D | now apply derivable_pt_lim_ln]|].
    field; lra.
  - unfold n. cbn [pow]. rewrite pow_sqr. pose (pow_le _ k (Rle_0_sqr (1 - y))) as P.
    pose (Rmult_le_pos _ _ (Rle_0_sqr (1 - y)) P). pose (Rinv_0_lt_compat y Y). unfold Rsqr in *. nra.
Qed.

Lemma ln_above_series k x : 0 < x -> - ln x <= ln_series (S (2 * k)) (1 - / x).
Proof. intros. rewrite <- ln_Rinv by easy. now apply ln_below_series, Rinv_0_lt_compat. Qed.

(** Derivatives *)

Notation has_slope := derivable_pt_lim.

Lemma rises f f' c x :
  (forall y, c <= y /\ y <= x -> has_slope f y (f' y) /\ 0 <= f' y) -> c <= x -> f c <= f x.
Proof.
  intros H L. apply (least_at f f'). rewrite Rmin_left, Rmax_right by easy.
  intros y Y. destruct (H y Y). split; [easy | nra].
Qed.

Lemma falls f f' c x :
  (forall y, x <= y /\ y <= c -> has_slope f y (f' y) /\ 0 <= - f' y) -> ~ c <= x -> f c <= f x.
Proof.
  intros H L. apply (least_at f f'). rewrite Rmin_right, Rmax_left by lra.
  intros y Y. destruct (H y Y). split; [easy | nra].
Qed.

Lemma slope_of_constant c y : has_slope (fun _ => c) y 0.
Proof. apply derivable_pt_lim_const. Qed.

Lemma slope_of_variable y : has_slope (fun y => y) y 1.
Proof. apply derivable_pt_lim_id. Qed.

Section Slopes.
  Context {f g : R -> R} {y a b : R} (F : has_slope f y a) (G : has_slope g y b).

  Lemma slope_of_Plus : has_slope (fun y => f y + g y) y (a + b).
  Proof. now apply derivable_pt_lim_plus. Qed.
  Lemma slope_of_Minus : has_slope (fun y => f y - g y) y (a - b).
  Proof. now apply derivable_pt_lim_minus. Qed.
  Lemma slope_of_Times : has_slope (fun y => f y * g y) y (a * g y + f y * b).
  Proof. now apply derivable_pt_lim_mult. Qed.
  Lemma slope_of_Neg : has_slope (fun y => - f y) y (- a).
  Proof. now apply derivable_pt_lim_opp. Qed.
  Lemma slope_of_Over d : has_slope (fun y => f y / d) y (a / d).
  Proof. now apply derivable_pt_lim_scal_right. Qed.
  Lemma slope_of_Pow n : has_slope (fun y => f y ^ n) y (IZR (Z.of_nat n) * f y ^ pred n * a).
  Proof.
    rewrite <- INR_IZR_INZ. now apply (derivable_pt_lim_comp f (fun u => u ^ n)), derivable_pt_lim_pow.
  Qed.
  Lemma slope_of_exp : has_slope (fun y => exp (f y)) y (exp (f y) * a).
  Proof. now apply (derivable_pt_lim_comp f exp), derivable_pt_lim_exp. Qed.
  Lemma slope_of_ln : 0 < f y -> has_slope (fun y => ln (f y)) y (/ f y * a).
  Proof. intros. now apply (derivable_pt_lim_comp f ln), derivable_pt_lim_ln. Qed.
  Lemma slope_of_inverse : f y <> 0 -> has_slope (fun y => / f y) y (- (/ f y) ^ 2 * a).
  Proof.
    intros. apply derivable_pt_lim_ext with (fun y => 1 / f y); [intros; lra|].
    eapply derivative_is; [apply (derivable_pt_lim_div (fun _ => 1)); eauto using slope_of_constant|].
    unfold Rsqr. now field.
  Qed.
  Lemma slope_of_power e : 0 < f y -> has_slope (fun y => f y ** e) y (f y ** e * (e * / f y) * a).
  Proof.
    intros P. apply (derivable_pt_lim_comp f (fun u => u ** e)); [easy|].
    apply derivable_pt_lim_locally_ext with (fun u => Rpower u e) 0 (f y + 1); [lra | |].
    - intros u [? _]. now rewrite power_by_exp.
    - eapply derivative_is; [now apply derivable_pt_lim_power|]. rewrite power_by_exp by easy.
      unfold Rminus. rewrite Rpower_plus, Rpower_Ropp, Rpower_1 by easy. unfold Rpower. lra.
  Qed.
End Slopes.

Lemma slope_of_natural_power n {f y a} : has_slope f y a ->
  has_slope (fun y => f y ** IZR (Z.of_nat n)) y (IZR (Z.of_nat n) * f y ^ pred n * a).
Proof.
  intros F. eapply derivable_pt_lim_ext; [|apply (slope_of_Pow F)].
  intros. symmetry. now apply power_natural.
Qed.

(* When Coq compares two formulas, it unfolds arithmetic on integers first and these last. *)
Strategy expand [real of_Z int_plus int_minus int_times int_neg int_abs int_max int_min int_cases].
Strategy opaque [power some first supremum greatest recursion sum cases floor ceil vector_number
                 exp ln Rabs Rmax Rmin IZR Rle].

"""The findings: each flaw that costs more than a slip, or that several errata and lapses share."""

from verify import Cause, Lapse

EXPONENT_41 = Cause(
    "The exponent of Theorem 2 should have ⌊(s−1)/2⌋ for ⌊s/2⌋",
    "theorem",
    downstream="For even s ≥ 4 we can neither derive the printed bound from (42) and (43) nor"
    " refute it. Odd s and Theorem 1 are not affected.",
    repair="Write ⌊(s−1)/2⌋ in (41), as in (43). Step (ii) of the proof is then an identity."
    " Beyond s = 3 the theorem also needs c_h ≤ 1/20, since (43) does.",
)
STEP_SIZE = Cause(
    "Theorem 1 does not state the bound on the step size that its proof assumes",
    "theorem",
    downstream="None: no other statement rests on Theorem 1.",
    repair="Add 0 < η < (1−γ)²/5 to the hypotheses. Or let the MDP depend on η, and multiply c₃ by"
    " (1 + 5η/(1−γ)²)². Either way the conclusion is unchanged.",
)
UNSTATED_35 = Cause(
    "Lemma 7 does not state the hypothesis (35) that its proof uses",
    "statement",
    downstream="Without (35) the lemma is unproved for s > 3, though we have no counterexample. The"
    " theorems are not affected.",
    repair="Assume (35) in Lemma 7 when s > 3. The induction supplies (35a) through (44). It does"
    " not return to (35b), which follows from (43) at s = 3 and Lemma 4 once c₃ is large enough.",
)
BUFFER_WAIT = Cause(
    "The proof of Lemma 18 does not reach (144b) at s = 3",
    "statement",
    downstream="We have no counterexample to the lemma, and the theorems are not affected.",
    repair="State (144b) for s ≥ 4, and ask in (143) that t₃(τ₃) exceed t₂(γ⁴ − 1/4) by"
    " c₀/(η(1−γ)²). That gives (144c) at s = 4 directly, and the induction supplies the margin.",
    changes=("pg.lemma7",),
)
LEAST_SIZE = Cause(
    "Lemma 18 and five other lemmas invoke Lemma 4 without its lower bounds on |S|",
    "gap",
    downstream="None. (28) does not imply these bounds, but every use of them can be avoided, and"
    " the theorems have them through (42).",
    repair="(31b) holds at any size, by a sharper argument, and with it (144c) at s = 3. The other"
    " uses need only (102) and (114), whose proofs do not use the size.",
)
RANGE_54 = Cause(
    "The range of Remark 5 should begin at s′ = s + 1",
    "slip",
    downstream="None: at s′ = s, (27) and (72) need only V(s) < τ_s, which is (26).",
    repair="Write s < s′ ≤ H in (54).",
)
DEPTH = Cause(
    "The bound c_h < 0.19 of (28) does not leave the margins that Appendices E and F need",
    "theorem",
    downstream="These proofs need γ^(2s) − 1/4 to exceed τ_s by a margin, which is absent near the"
    " top of the longest chains that (28) allows. There Lemma 7, (43) and Theorem 2 are unproved"
    " beyond s = 3; we have no counterexample there. Lemmas 17 and 18 can do without the margin,"
    " and Theorem 1 keeps its form for every γ > 0.96.",
    repair="Take c_h ≤ 1/20 in (28); we call the result (28′). Where that leaves no room for three"
    " states, which is for γ < 59/60, take H = 3: (28) is enough for it.",
    changes=("pg.lemma7", "pg.eq43", "pg.eq44", "pg.theorem2"),
)
FACTOR_220 = Cause(
    "(220) and (222) have one factor 1−γ too many",
    "gap",
    downstream="With the factor corrected, the printed argument gives (38c) with (1−γ)³ for (1−γ)²."
    " A further estimate restores it, so the conclusions of Lemma 7 and of the theorems stand.",
    repair="Write 1−γ for (1−γ)² in (220) and (222). Sharpen Lemma 5 to θ(s,a₂) ≥ (2/3)"
    " log(1/(1−γ)) at the end of the initial stage; (223) then gains the factor, and (38c) keeps"
    " its constant.",
)
PARTITION = Cause(
    "Under (28) the sets of the partition (10) cannot add up to |S|",
    "gap",
    downstream="None once the MDP is padded, since the added states enter only through"
    " μ(s) = 1/|S|.",
    repair="Add states that are absorbing, unrewarded and unreachable, up to |S|.",
)
FACTOR_140 = Cause(
    "(140) omits the factor 1/2 of (116)",
    "slip",
    downstream="None: (136), and with it Lemmas 15 and 5, hold with their printed constants.",
    repair="Follow the reciprocal of π(a₁|s̄). That gives (140) with the product of the old and the"
    " new probability in place of the square, and (136) follows directly.",
)
TERM_114 = Cause(
    "A term is lost in the derivation of (114)",
    "gap",
    downstream="None: (114) and Lemma 4 hold with their printed constants.",
    repair="Keep the term 2/(ηc_m(1−γ)) and bound it by (103). Under (28) the lead in (110) is"
    " above 1/6, which makes room for it.",
)
LAST_STEP = Cause(
    "Lemmas 3, 4, 5 and 7 use bounds one step beyond the range for which they are proved",
    "slip",
    downstream="None: all four keep their conclusions and constants.",
    repair="Treat the step into each crossing time separately. It is driven by the iterate before"
    " it, for which the bounds hold, and the constants have room for it.",
)
OPTIMUM_IN_LEMMA_8 = Cause(
    "Lemma 8 uses Lemma 1 under a weaker hypothesis than Lemma 1 states",
    "slip",
    downstream="None: Lemma 8 holds as printed.",
    repair="Prove V(s) ≤ γ^(2s) by induction on s together with (47), for which γ^(2H) ≥ 1/2 is"
    " enough.",
)
TIME_INDEX = Cause(
    "The Q-values in Lemma 13 should carry the index t − 1",
    "slip",
    downstream="None: the proof, and the use in Lemma 12, take the Q-values before the step.",
    repair="Write Q^(t−1) for Q^(t) in all three parts. As printed, (ii) and (iii) are true, and"
    " (i) is unproved.",
    changes=("pg.lemma13.i",),
)
REFERENCE_CONSTANT = Cause(
    "The conditions on c_ref in Appendix F do not agree",
    "slip",
    downstream="None: Lemma 7 keeps its constants.",
    repair="Take c_ref = c_p/16128 throughout, and write ≤ 1/2 in (214).",
)
EQUALS_SIGN = Cause(
    "“=” stands for “≤” in four displays",
    "slip",
    downstream="None: in each the inequality goes the way that the proof needs.",
    repair="Write ≤ for Q(s+2,a₁) in B.2.1, in (187), in (212) and in the third line of (220).",
)
NO_SIZE = Lapse(
    "For s = 3 the proof takes t₁(τ₁) ≤ t₂(τ₂) from Lemma 4, without its bound on |S|.",
    "The proof of (31a) never uses that bound: (102) holds under (28) alone.",
    cause=LEAST_SIZE,
)

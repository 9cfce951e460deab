"""The findings on the REPS appendix. Errata and lapses name the one they share."""

from verify import Cause

INVERTED_ETA = Cause(
    "The logarithm in Theorem 4's η belongs in the numerator",
    "theorem",
    r"""The rate in $\epsilon$ and $1 - \gamma$ is not affected. Theorem 4 appears in the section
    that proves Theorem 2 of the main text. We have not seen that theorem, which may need the same
    change.""",
    r"""Take $\eta = 2\log(|S||A|/\beta)/\epsilon$, and multiply $T$ by $16\log(|S||A|/\beta)$. The
    constant 16 rests on our reconstruction of Corollary 2; the counterexample does not.""",
)

EUCLIDEAN_DIAMETER = Cause(
    "The steps of Lemmas 19 and 10 are too short for their rates",
    "statement",
    r"""The proof bounds $\|v_t - v_\star\|_2^2$ by $D^2$, where $D$ bounds only the largest entry,
    and the steps are tuned to that. On MDPs with many states both printed bounds then fail, by more
    than any constant or logarithm. The rate $1/\sqrt T$ stands.""",
    r"""In both lemmas take $\tau_t = 1/(2\eta\sqrt t)$, and the printed bounds hold. The proof then
    uses $\|v_t - v_\star\|_2^2 \le 4|S|D^2$, and for Lemma 19 counts $\|\epsilon_t\|_2^2$ by its
    mean. That lemma also holds with its printed step, once its bound is multiplied by $|S|$.
    Printed or repaired, the lemmas bound only the gap in the dual, and the appendix does not go on
    to the loss of the policy.""",
)
SQUARED_NORM = Cause(
    "Lemmas 3 and 23 use the norm of E where Lemma 2 has its square",
    "statement",
    r"""Lemma 3 fails for two states and $\gamma > \sqrt3 - 1$, and is true otherwise. Lemma 23 is
    true as printed. Both need another proof. With two states, Algorithm 4 needs a slightly shorter
    step; no count of steps changes.""",
    r"""Bound $E$ as an operator on $\ell_1$, where its norm is at most $1 + \gamma$. The KL dual is
    then $(1 + \gamma)^2\eta$-smooth in $\ell_\infty$ and the Tsallis dual
    $(1 + \gamma)^2\eta/(2\alpha)$-smooth in $\ell_2$, whatever the size of the MDP.""",
    changes=("reps.theorem4",),
)
WEIGHTS_ABOVE_ONE = Cause(
    "Lemma 17 and Corollary 4 take the weights B to be at most 1",
    "statement",
    r"Only the last bound of each statement. Corollary 5 already has the factor $1/\beta$.",
    r"Divide the last bound by $\min b$ in Lemma 17, and by $\beta$ in Corollary 4.",
)
ETA_IN_THE_WEIGHTS = Cause(
    "Corollary 4 fails for small η, and for large ηε",
    "statement",
    "Corollary 5 stands, since its proof can keep the errors in $A$ and in $q$ apart.",
    r"Assume $\eta\epsilon < 1/2$, and write $38\max(\eta, 1)\,\epsilon$ for $111\eta\epsilon$.",
    changes=("reps.corollary4.b",),
)
POSITIVE_PART = Cause(
    "The Tsallis maximiser needs a positive part",
    "statement",
    """The maximiser can have exact zeros, so a candidate may give a state no mass. Lemmas 21 to 24
    stand with their constants.""",
    r"""Take the positive part of $u + x_*$ in $\lambda(u)$. In a state of no mass, let the policy
    be arbitrary, and take $z_s = 0$ in the proof of Lemma 21.""",
)

MEAN_VALUE = Cause(
    "The mean value theorem gives Lemma 1 only up to a factor 2",
    "slip",
    "Lemma 1 stands as printed.",
    "Integrate the gradient along the segment, in place of taking it at one point.",
)
RARE_PAIRS = Cause(
    "The proof of Lemma 4 applies Assumption 3 to pairs, and it bounds only states",
    "gap",
    "Lemma 4 stands, with its constant.",
    r"""Bound the average of $\log(\lambda/q)$ under the policy, which is all that $\bar v$ depends
    on. It lies between $\log\rho$ and $\log(1/\beta)$.""",
)
SEPARATE_RANGES = Cause(
    "The ranges in the proof of Lemma 5 add up to more than its bound",
    "gap",
    "Lemma 5 stands, with its constant.",
    r"""Bound the two logarithms together. Their sum is an average of $\log(\lambda/q)$, which lies
    between $\log\rho$ and $\log(1/\beta)$.""",
)
EARLY_STEPS = Cause(
    "The early steps of Lemma 10 are outside the conditions of Lemma 19",
    "gap",
    r"Lemma 10 needs only a convention for $\hat W$ at a pair that a batch has missed.",
    r"""Bound the gap by $4D$ at each step with $\xi_t \ge 1$, whatever its estimate is. At the
    later steps, the proof of Lemma 18 needs only $\xi_t < 1$.""",
)
REUSED_SAMPLES = Cause(
    "Lemma 10 reuses samples, while Lemma 18 is for a fixed v",
    "gap",
    "A batch that is reused must be $1 + |S|/8$ times as large. The bound is unchanged.",
    r"""The error of $\hat W$ is linear in $v$, so take a union bound over the corners of the box.
    That is argued in prose; the machine's proof is for fresh batches.""",
)
NORM_OF_THE_BIAS = Cause(
    "The bias in Lemma 18 can have more than two nonzero entries",
    "gap",
    "Lemma 18 stands, and (32) has room to spare.",
    "Take the norm before the expectation.",
)
CONSTANT_OF_COROLLARY5 = Cause(
    "The constants of Corollaries 3 and 4 are too large to give Corollary 5",
    "gap",
    "Corollary 5 stands as printed, and even with 280 for 480.",
    r"""If the exponents err by at most $a$ and $q$ by a share $b$, then $\hat B/B$ lies between
    $e^{-2a}/(1 + b)$ and $e^{2a}/(1 - b)$. Use this in place of Corollary 4.""",
)
SMALLER_BATCH = Cause(
    "Condition (35) has 280 where Lemma 18 has 480",
    "slip",
    "Neither (35) nor the constant 525 of Lemma 10 need change.",
    "State Corollary 5 and Lemma 18 with 280, for which they hold.",
)
RADIUS_FOR_DIAMETER = Cause(
    "The proof of Lemma 19 uses the radius of the box where it needs the diameter",
    "gap",
    "Two terms of the sum double. With the longer step, the bound has room for that.",
    r"Use $\|v_t - v_\star\|_\infty \le 2D$, and bound the gradient by 2 in $\ell_1$.",
)
MARTINGALE_TERM = Cause(
    "The martingale term of Lemma 19 does not fit into its bound as argued",
    "gap",
    "With the longer step, the bound of Lemma 19 has room for it.",
    """Set an increment to 0 when its batch is inaccurate, use Lemma 13 in place of (36), and add
    the term to the others before taking the maximum.""",
)
LOST_ALPHA = Cause(
    "The proof of Lemma 22 drops the factor α of (46)",
    "gap",
    r"Lemma 22 stands for $\alpha \le 2$, the range in which it is used.",
    r"""The two terms of the penalty have opposite signs, so bound each side separately. For
    $\alpha > 2$, write $\alpha$ for the 2 in (43).""",
)
_CURVATURE = r"""The Tsallis dual is $(1 + \gamma)^2\eta/\alpha$-smooth in $\ell_\infty$, so
    Lemma 11 gives $\|\nabla J_D\|_1 \le \sqrt{8\eta\epsilon/\alpha}$, free of $|S|$ and $|A|$."""
GRADIENT_NORM = Cause(
    "The gradient bound behind Corollary 7 loses the factors √|S| and √|A|",
    "gap",
    "Given Lemma 24, Corollary 7 keeps its printed $T$.",
    _CURVATURE,
)
HALF_THE_STEPS = Cause(
    "Theorem 5 takes half the steps that Corollary 7 asks for",
    "gap",
    r"""Given Lemma 24, Theorem 5 keeps its printed $\eta$ and $T$. Lemma 24 is open for Algorithm 4
    as our copy has it, which is a finding of its own.""",
    rf"Double $T$, or sharpen Corollary 7 by a factor $\sqrt{{2|S|}}$, as follows. {_CURVATURE}",
)

UNSTATED_HYPOTHESES = Cause(
    "Lemmas 9 and 22 leave out hypotheses that hold wherever they are used",
    "slip",
    "Nothing else changes.",
    r"Add that $f$ is convex and $x_t \in \mathcal D$ to Lemma 9, and $\alpha \le 2$ to Lemma 22.",
)
WHICH_MINIMISER = Cause(
    "Lemmas 5 and 22 speak of one minimiser among a line of them",
    "slip",
    "Nothing else changes: the later proofs need only some minimiser in the box.",
    "Say that $v^*$ is the minimiser that satisfies (15), or (46).",
)
FACTOR_UNDER_THE_ROOT = Cause(
    "(28) and (30) drop the factor 1.4 of Lemma 13 under the root",
    "slip",
    "Lemmas 14 and 15 stand, with their constants.",
    r"Carry $1.4\ln\ln(2t)$ through both proofs.",
)
SIGN_OF_THE_BIAS = Cause("The bias in the proof of Lemma 19 has the opposite sign", "slip")
SHIFTED_SUM = Cause("The sum in the proof of Lemma 19 is shifted by one step", "slip")

STALE_GRADIENT = Cause(
    "Algorithm 4 probably means the gradient at the point that it has just computed",
    "reading",
    r"""Our copy takes both steps from $x_t$, after computing $x_{t+1}$. We check Theorems 4 and 5,
    Lemma 24 and Corollaries 6 and 7 with $x_{t+1}$. For the listing as we read it, we have neither
    a proof of Lemma 24 and what follows from it, nor a counterexample.""",
    "Write $x_{t+1}$ for $x_t$ in the last two lines of the listing.",
    changes=tuple(
        f"reps.{x}" for x in ("theorem4", "lemma24", "corollary6", "corollary7", "theorem5")
    ),
)
READ_HYPOTHESES = Cause(
    "Lemmas 2, 4 and 12 need hypotheses that the appendix does not state",
    "reading",
    "They hold wherever the lemmas are used, and the main text may well state them.",
    r"""Take an $\ell_p$ norm in Lemma 2, rewards in $[0, 1]$ in Lemma 4, and in Lemma 12 either a
    Lipschitz gradient or an $x^*$ that minimises $h$.""",
)
LOST_SYMBOLS = Cause(
    "Symbols that our machine-read copy may have lost",
    "reading",
    "Nothing else changes, and the published text may well have them.",
    "Restore the symbol, which in each case the neighbouring lines show.",
)

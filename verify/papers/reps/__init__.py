"""Pacchiano, Lee, Bartlett and Nachum, *Near Optimal Policy Optimization via REPS*, NeurIPS 2021,
appendix.

Each result has a module, named by its number and topic. It opens with the statement and its proof,
and the steps of the printed proof follow. The appendix takes them in this order:

- B–D: Lemmas 1–5, after the facts of the main text in ``entropy_conjugate``, ``kl_candidate``,
  ``dual_optimum``, ``duality`` and ``strong_duality``;
- E, F: Lemmas 11 and 12, Corollary 2, Theorem 4, Algorithm 4 and Theorem 1;
- G, H: Lemmas 9 and 13–15, Corollary 3, Lemmas 16 and 17, Corollaries 4 and 5, Lemmas 18, 19, 10;
- I: ``tsallis_conjugate``, Lemmas 20–24, Corollaries 6 and 7, Theorem 5.

``new_prices`` and ``dual_steps`` have the arguments that the two regularisers share.
``theory`` has the symbols, the assumptions and the settings. ``instances`` supplies what the
results are tested on, and ``causes`` lists the findings.
"""

from pathlib import Path

from verify import Paper

PAPER = Paper(
    "reps",
    "Pacchiano, Lee, Bartlett and Nachum (NeurIPS 2021, appendix)",
    title="REPS",
    source="Our copy was extracted from the PDF by machine, which can lose a symbol. We have not"
    " seen the main text, and reconstruct its assumptions and algorithms from the proofs."
    " Theorem 1, Corollary 2 and the rate of Algorithm 4 are our reconstructions.",
    main=("reps.theorem4", "reps.theorem5"),
    equations="7-51",  # The appendix continues the numbers of the main text.
    names={"kl_range": "KL range", "matrix_e": "matrix E"},
    effort=0.02,
    corpus=Path(__file__).with_name("corpus.json"),
)

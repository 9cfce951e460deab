"""The hard MDP and softmax PG in the statement language: symbols, hypotheses and axioms."""

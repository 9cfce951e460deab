"""Any MDP and its regularised programme in the statement language: symbols, axioms and facts."""

"""The search for a counterexample: drawing instances, climbing, and simplifying what is found."""

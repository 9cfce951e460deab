"""From a formula to a claim: its test, its instances, and the ways in which it may be proved."""

"""All the trusted code: formulas, the rules of inference, and the two provers that they ask."""

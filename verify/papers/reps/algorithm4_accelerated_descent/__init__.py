"""Algorithm 4: accelerated gradient descent, and its rate."""

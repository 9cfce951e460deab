"""Theories that assume nothing: MDPs, convexity and probability."""

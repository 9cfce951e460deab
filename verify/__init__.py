"""A referee that runs."""

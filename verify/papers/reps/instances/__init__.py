"""Generators and closed forms that several results are tested on."""

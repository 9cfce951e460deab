"""Corollary 5: enough samples give the weights B to a relative error ξ."""

"""Measures each package beside its peers. `model` is all that a suite needs."""

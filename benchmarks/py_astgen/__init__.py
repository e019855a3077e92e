"""Benchmarks of py-astgen."""

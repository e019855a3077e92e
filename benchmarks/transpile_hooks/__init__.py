"""Benchmarks of transpile-hooks."""

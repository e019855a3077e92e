"""Benchmarks of lua-embed."""

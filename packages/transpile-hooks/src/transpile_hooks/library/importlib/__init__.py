"""Modules are found when compiling, so only `importlib.metadata` is here."""

"""Compilation units: finding them, ordering them, checking them and caching the library."""

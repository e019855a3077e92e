"""Turns existing JSON, and dict literals in Python, into specs that give equal results."""

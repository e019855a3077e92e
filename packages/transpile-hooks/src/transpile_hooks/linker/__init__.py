"""Choosing the parts of the JavaScript runtime that a program needs."""

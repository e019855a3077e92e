"""Format strings: their syntax, their types, and their expansion into direct calls."""

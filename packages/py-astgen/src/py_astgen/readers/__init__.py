"""Ways into our nodes: from Python objects, from JSON and from source text."""

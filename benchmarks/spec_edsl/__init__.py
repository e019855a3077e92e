"""spec-edsl beside hand-written dicts, a builder, JSON and YAML."""

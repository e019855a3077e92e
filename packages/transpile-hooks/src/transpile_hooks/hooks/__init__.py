"""Loading plugins and asking them. Our own replacements of builtins are the last plugin."""

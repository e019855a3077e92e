"""A static site generator that builds soupault's sites, on lua-embed's public API alone.

`build` drives it: `config` reads the settings, `sources` finds the files, `pages` takes one
page through templates, `widgets` and `plugins`, and `output` publishes the result.
"""

SOUPAULT_VERSION = "5.3.0"
"""The release whose behaviour this follows, which is what version checks compare with."""

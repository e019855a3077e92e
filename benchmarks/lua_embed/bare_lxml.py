"""The baseline for site builds: parses, serialises and writes each page, and nothing more."""

import os

import lxml.html

for folder, _, names in os.walk("site"):
    for name in names:
        with open(os.path.join(folder, name), encoding="utf-8") as source:
            tree = lxml.html.fromstring(source.read())
        target = os.path.join("build", os.path.relpath(folder, "site"), name.removesuffix(".html"))
        os.makedirs(target, exist_ok=True)
        with open(os.path.join(target, "index.html"), "wb") as page:
            page.write(lxml.html.tostring(tree, encoding="utf-8"))

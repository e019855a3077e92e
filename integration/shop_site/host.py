"""Gives the site's plugins a function that is written in OCaml."""

from pathlib import Path

import caml_llvm
from lua_embed import Library

pricing = caml_llvm.load(Path(__file__).with_name("pricing.ml"))
library = Library("shop")


@library.function
def price(cents: int, percent_off: int) -> str:
    return pricing.price(cents, percent_off)

"""`python -m caml_llvm` is the `caml-llvm` command."""

import sys

from caml_llvm.cli import main

sys.exit(main())

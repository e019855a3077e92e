"""`python -m transpile_hooks`."""

import sys

from transpile_hooks.cli import main

sys.exit(main())

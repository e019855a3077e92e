"""`python -m py_astgen`."""

import sys

from py_astgen.cli import main

sys.exit(main())

"""`python -m spec_edsl`."""

import sys

from spec_edsl.cli import main

sys.exit(main())

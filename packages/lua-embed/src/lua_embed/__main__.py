"""`python -m lua_embed`."""

import sys

from lua_embed.cli import main

if __name__ == "__main__":
    sys.exit(main())

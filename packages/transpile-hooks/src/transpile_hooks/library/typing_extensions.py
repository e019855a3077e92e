"""The backports of `typing`, all of which ours has."""

from typing import *  # noqa: F403

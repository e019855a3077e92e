"""Loggers, levels, formatters and handlers that write to streams."""

from __future__ import annotations

from ._handlers import Filter as Filter
from ._handlers import Handler as Handler
from ._handlers import NullHandler as NullHandler
from ._handlers import StreamHandler as StreamHandler
from ._loggers import *  # noqa: F403
from ._records import *  # noqa: F403

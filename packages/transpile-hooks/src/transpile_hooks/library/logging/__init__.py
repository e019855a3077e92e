"""Loggers, levels, formatters and handlers that write to streams."""

from __future__ import annotations

from logging._handlers import Filter as Filter
from logging._handlers import Handler as Handler
from logging._handlers import NullHandler as NullHandler
from logging._handlers import StreamHandler as StreamHandler
from logging._loggers import *  # noqa: F403
from logging._records import *  # noqa: F403

"""The exceptions of `asyncio`, under the name that tracebacks show."""

from asyncio._tasks import CancelledError as CancelledError
from asyncio._tasks import InvalidStateError as InvalidStateError
from builtins import TimeoutError as TimeoutError

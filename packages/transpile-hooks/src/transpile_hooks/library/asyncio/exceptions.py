"""The exceptions of `asyncio`, under the name that tracebacks show."""

from builtins import TimeoutError as TimeoutError

from ._tasks import CancelledError as CancelledError
from ._tasks import InvalidStateError as InvalidStateError

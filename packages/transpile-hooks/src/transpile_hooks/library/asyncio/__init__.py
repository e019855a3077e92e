"""Coroutines on an event loop, which take their turns in the order that they do under CPython."""

from builtins import TimeoutError as TimeoutError
from inspect import iscoroutinefunction as iscoroutinefunction

from ._loop import get_event_loop as get_event_loop
from ._loop import get_running_loop as get_running_loop
from ._loop import new_event_loop as new_event_loop
from ._loop import set_event_loop as set_event_loop
from ._sync import *  # noqa: F403
from ._tasks import *  # noqa: F403
from ._waiting import *  # noqa: F403

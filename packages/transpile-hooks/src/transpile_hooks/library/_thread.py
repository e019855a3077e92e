"""What packages take from below `threading`."""

from threading import RLock as RLock
from threading import get_ident as get_ident

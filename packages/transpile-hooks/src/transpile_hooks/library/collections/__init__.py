"""Container types."""

from ._deque import deque
from ._dicts import Counter, OrderedDict, defaultdict
from ._namedtuple import namedtuple
from ._wrappers import ChainMap, UserDict, UserList, UserString

__all__ = [
    "ChainMap",
    "Counter",
    "OrderedDict",
    "UserDict",
    "UserList",
    "UserString",
    "defaultdict",
    "deque",
    "namedtuple",
]

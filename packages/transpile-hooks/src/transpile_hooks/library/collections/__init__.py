"""Container types."""

from collections._deque import deque
from collections._dicts import Counter, OrderedDict, defaultdict
from collections._namedtuple import namedtuple
from collections._wrappers import ChainMap, UserDict, UserList, UserString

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

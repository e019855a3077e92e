"""Python's syntax as typed nodes, named and shaped as in `ast` without contexts and positions.

The order of fields is public: other languages write them by position.
"""

from py_astgen.nodes.expressions import *  # noqa: F403
from py_astgen.nodes.operators import *  # noqa: F403
from py_astgen.nodes.patterns import *  # noqa: F403
from py_astgen.nodes.statements import *  # noqa: F403

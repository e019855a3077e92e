"""The structures that `plans` writes and `native` reads: offsets in bytes, and their codes."""

# A node says how to convert the values of one type.
KIND = 0
PLAN = 8
"""The `Plan` that owns the node."""
NUMBER = 16
"""The node's address, as a Python int."""
IDENTITY = 24
"""The node of the same type with Python objects for its variables. Handles are checked by it."""
ITEM = 32
"""The node of what a list, an array or an option holds."""
CLASS = 40
"""Of a handle."""
BOX = 48
"""The kind of a boxed integer."""
CASES = 56
"""The address of a variant's, record's or tuple's cases: constant ones first, each by tag."""
CASE_COUNT = 64
CONSTANT_COUNT = 72
CODE = 80
"""A top-level function's export; 0 for a closure."""
ARITY = 88
"""How many arguments the export takes."""
WRAPPER = 96
"""The export that makes a closure of a Python callable."""
CALLBACK = 104
"""The shape in which such a callable is called."""
LAST_COUNT = 112
LAST_NAMES = 120
LAST_SHAPE = 128
"""The shape for the last call's number of positional arguments and tuple of keywords."""
LEAST_SEEN = 136
MOST_SEEN = 144
"""Bounds on what a handle of this type records of the Python objects in it."""
NODE_SIZE = 152

# What has been given for type variables. An int or a str is held just as OCaml's own are.
SEEN_INT = 1
SEEN_STRING = 2
SEEN_ANYTHING = 7

# The kinds of node.
UNPLANNED = 0
INT = 1
FLOAT = 2
STRING = 3
BOOL = 4
UNIT = 5
CHAR = 6
BYTES = 7
BOXED = 8
DYNAMIC = 9
OPTION = 10
LIST = 11
ARRAY = 12
DATA = 13
HANDLE = 14
FUNCTION = 15
EXCEPTION = 16

# A case is a constructor, a record or a tuple. Its fields follow it.
CASE_CLASS = 0
CASE_LAYOUT = 8
CASE_TAG = 16
"""A block's tag; or as a value, a constant or the hash of a polymorphic variant."""
CASE_INSTANCE = 24
CASE_IS_MUTABLE = 32
CASE_SIZE = 40
CASE_FIELDS = 48
FIELD_NODE = 0
FIELD_OFFSET = 8
"""Where the Python object keeps it."""
FIELD_NAME = 16
"""0 in a tuple."""
FIELD_SIZE = 24

# The layouts of a case.
CONSTANT = 0
BLOCK = 1
UNBOXED = 2
PREFIXED = 3
"""The fields follow a hash, or an exception's constructor."""

# A shape matches Python's arguments with OCaml's parameters, which follow it.
SHAPE_COUNT = 0
SHAPE_RESULT = 8
SHAPE_RESULT_PLACE = 16
SHAPE_TAKEN = 24
"""How many arguments a callable gets by position."""
SHAPE_NAMES = 32
"""A callable's tuple of keywords."""
SHAPE_PARAMS = 40
PARAM_NODE = 0
PARAM_SOURCE = 8
"""The position of the argument, or -1 for `()` or `None`."""
PARAM_PLACE = 16
"""What an error calls it."""
PARAM_SIZE = 24

# A frame is a container that is being converted. One without a node starts a conversion.
FRAME_NODE = 0
FRAME_OBJECT = 8
FRAME_INDEX = 16
"""Of the next part."""
FRAME_COUNT = 24
FRAME_BLOCK = 32
FRAME_CASE = 40
FRAME_ENTRY = 48
FRAME_SIZE = 56

# Why the host is told that a call failed or cannot go on.
EXITED = 258
BUSY = 300
DEAD = 301

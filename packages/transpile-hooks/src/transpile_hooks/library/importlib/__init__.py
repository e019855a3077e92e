"""Modules are found when compiling, which leaves only their names and `importlib.metadata`."""


class _ModuleSpec:
    def __init__(self, name: str, parent: str) -> None:
        self.name = name
        self.parent = parent

"""Leaving out the methods of library classes whose names nothing mentions."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence

from transpile_hooks.frontend.modules import SourceModule
from transpile_hooks.frontend.scopes import FunctionNode
from transpile_hooks.linker.index import runtime_index

_WORD = re.compile(r"\w+")
_REFLECTION = re.compile(r"\b(?:dir|getattr|hasattr)\(")


class MethodFilter:
    def __init__(self, user_texts: Sequence[str]) -> None:
        self._keeps_all = any([_REFLECTION.search(text) for text in user_texts])
        self._texts = user_texts
        self._words: set[str] = set()
        self._left_out: dict[ast.ClassDef, tuple[SourceModule, list[FunctionNode]]] = {}

    def note(self, code: ast.AST) -> None:
        """Count the names in library code that is part of the program."""
        pending = [code]
        while pending:
            node = pending.pop()
            if isinstance(node, ast.Attribute):
                self._words.add(node.attr)
            elif isinstance(node, ast.Name):
                self._words.add(node.id)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                self._words.update(_WORD.findall(node.value))
            skipped = (
                self._left_out[node][1]
                if isinstance(node, ast.ClassDef) and node in self._left_out
                else ()
            )
            pending += [child for child in ast.iter_child_nodes(node) if child not in skipped]

    def needed(self, module: SourceModule, node: ast.ClassDef) -> list[ast.stmt]:
        if not module.is_library:
            return node.body
        # A bare annotation is there for the type checker alone.
        body = [each for each in node.body if not isinstance(each, ast.AnnAssign) or each.value]
        if self._keeps_all or node not in module.tree.body:
            return body
        if not self._left_out:
            self._words.update(_WORD.findall(" ".join(self._texts)), runtime_index().method_words)
        waiting = [each for each in node.body if isinstance(each, FunctionNode)]
        self._left_out[node] = module, waiting
        self.note(node)
        while ready := [each for each in waiting if self._is_mentioned(each)]:
            for method in ready:
                waiting.remove(method)
                self._words.add(method.name)
                self.note(method)
        return [each for each in body if each not in waiting]

    def outdated(self) -> list[tuple[SourceModule, ast.ClassDef]]:
        """The classes that lack a method whose name has come up since they were lowered."""
        return [
            (module, node)
            for node, (module, waiting) in self._left_out.items()
            if any([self._is_mentioned(method) for method in waiting])
        ]

    def _is_mentioned(self, method: FunctionNode) -> bool:
        is_abstract = any([getattr(d, "id", "") == "abstractmethod" for d in method.decorator_list])
        return is_abstract or method.name.startswith("__") or method.name in self._words

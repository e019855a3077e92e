"""Asking the plugins in order, and blaming the right one when something goes wrong."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from compilerkit_core.source import Span
from transpile_hooks import ir
from transpile_hooks.errors import CompileError, refuse
from transpile_hooks.hooks import builtins
from transpile_hooks.hooks.loading import Plugin, describe_crash, load_plugin
from transpile_hooks.options import Options
from transpile_hooks.plugin import ApplyInfo, Compiler, Declaration


class PluginHost:
    def __init__(self, options: Options, find_member: Callable[[str, str], ir.Expr | None]) -> None:
        self.compiler = Compiler(options, find_member)
        self.plugins = [load_plugin(each) for each in options.plugins]
        self.has_plugins = bool(self.plugins)
        self.modules = {name for p in self.plugins for name in getattr(p.hooks, "MODULES", ())}
        self.sources: dict[str, str] = {}
        for plugin in reversed(self.plugins):
            self.sources |= getattr(plugin.hooks, "SOURCES", {})

    def replace(self, info: ApplyInfo, *, builtins_only: bool) -> ir.Expr | None:
        answer = None if builtins_only else self._first("try_replace", info, info.range, ir.Expr)
        return answer or builtins.try_replace(self.compiler, info)

    def declare(self, declaration: Declaration) -> Sequence[ir.Stmt] | None:
        answer: ir.Body | None = self._first("try_declare", declaration, declaration.range, ir.Body)
        return answer

    def transform(self, module: ir.Module) -> ir.Module:
        for plugin in self.plugins:
            module = self._ask(plugin, "transform", module, module.span, ir.Module) or module
        return module

    def _first(self, hook: str, subject: object, span: Span, expected: object) -> Any:
        for plugin in self.plugins:
            answer = self._ask(plugin, hook, subject, span, expected)
            if answer is not None:
                return answer
        return None

    def _ask(self, plugin: Plugin, hook: str, subject: object, span: Span, expected: object) -> Any:
        function: Callable[[Compiler, object], Any] | None = getattr(plugin.hooks, hook, None)
        if function is None:
            return None
        try:
            answer = function(self.compiler, subject)
        except CompileError:
            raise
        except (Exception, SystemExit) as error:
            what, where = describe_crash(error)
            message = f"the plugin `{plugin.name}` failed in `{hook}`: {what}"
            raise refuse("plugin-crashed", message, span, note=where) from error
        if answer is None:
            return None
        from transpile_hooks.hooks.validation import fault_in

        if fault := fault_in(answer, expected):
            message = f"the plugin `{plugin.name}` gave an ill-formed result from `{hook}`: {fault}"
            raise refuse("plugin-result", message, span)
        return answer

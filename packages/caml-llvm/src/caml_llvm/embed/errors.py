"""What loading and calling OCaml can raise or warn of."""

from __future__ import annotations

from typing import Any

from compilerkit_core.diagnostics import Diagnostic


class OCamlError(Exception):
    """An OCaml exception. Each one that a module declares has a subclass of its own.

    `args` are the constructor's arguments.
    """

    __module__ = "caml_llvm"

    name: str = ""
    """The constructor, such as `Not_found`."""
    qualified_name: str = ""
    """The name that OCaml prints, such as `Shop.Sold_out`."""

    @property
    def payload(self) -> Any:
        """The argument; or None if there is none, or a tuple if there are several."""
        return self.args[0] if len(self.args) == 1 else self.args or None

    def __str__(self) -> str:
        arguments = ", ".join([repr(arg) for arg in self.args])
        return f"{self.qualified_name}({arguments})" if self.args else self.qualified_name

    def __reduce__(self) -> tuple[Any, ...]:
        """A module's own classes cannot be found again, as from another process."""
        names = {"name": self.name, "qualified_name": self.qualified_name}
        return OCamlExit if isinstance(self, OCamlExit) else OCamlError, self.args, names


class OCamlExit(OCamlError):
    """OCaml called `exit`. That ends the call, and neither the interpreter nor the module."""

    __module__ = "caml_llvm"

    name = qualified_name = "exit"

    @property
    def code(self) -> int:
        return int(self.args[0])


class CompileWarning(UserWarning):
    """One of the compiler's warnings, such as a match that is not exhaustive."""

    __module__ = "caml_llvm"

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic

    def __str__(self) -> str:
        from compilerkit_core.render import render

        return render([self.diagnostic]).rstrip("\n")

"""Templates in Jingoo's syntax, run on Jinja2.

Jingoo is nearly Jinja2. Its other spellings (`&&`, `elseif`, `switch`) are rewritten in the
source; `c ? a : b` and `x => e` need the parser.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any

import jinja2
from jinja2 import compiler, nodes, parser, runtime, sandbox
from jinja2.utils import Namespace

from compilerkit_core.diagnostics import DiagnosticError
from lua_embed.site.filters import FUNCTIONS, add, apply, as_markup, is_null, show
from lua_embed.site.problems import problem

_STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_TAG = re.compile(
    rf"(?P<raw>\{{%-?\s*raw\s*-?%\}}.*?\{{%-?\s*endraw\s*-?%\}}|\{{#.*?#\}})"
    rf"|(?P<open>\{{[{{%]-?)(?P<code>(?:{_STRING}|[^\"'])*?)(?P<close>-?[%}}]\}})",
    re.DOTALL,
)
_SPELLINGS = {"&&": " and ", "||": " or ", "!": " not ", "?": " __then ", "=>": " __arrow "}
_SPELLINGS |= {"null": "none"}
_WORD = re.compile(rf"{_STRING}|&&|\|\||!(?!=)|\?|=>|\bnull\b", re.DOTALL)
_STATEMENTS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"^\s*else ?if\b", " elif"),
    (r"^\s*(end)?function\b", r" \1macro"),
    (r"^\s*endmacro\b.*", " endmacro "),
    (r"^\s*set\s+([\w.]+)\s*([-+*/%])=(.*)", r" set \1 = \1 \2 (\3) "),
    (r"^\s*switch\b(.*)", r" set __subject = \1 %}{% if false "),
    (r"^\s*case\b(.*)", lambda case: f" elif __subject in [{case[1].replace(' or ', ',')}] "),
    (r"^\s*default\s*$", " else "),
    (r"^\s*endswitch\s*$", " endif "),
    (r"^\s*rawinclude\b(.*)", r" print __read(\1) "),
]


def _respell(tag: re.Match[str]) -> str:
    if tag["raw"]:
        return tag[0]

    def word(found: re.Match[str]) -> str:
        # Jingoo keeps the backslash of an escape that it does not know, such as a regex's.
        return _SPELLINGS.get(found[0]) or re.sub(
            r"""(\\[\\nrt"'])|\\""", lambda m: m[1] or r"\\", found[0]
        )

    if not tag["code"].strip() and "%" in tag["open"]:
        return ""
    code = _WORD.sub(word, tag["code"])
    for pattern, replacement in _STATEMENTS if "%" in tag["open"] else ():
        code = re.sub(pattern, replacement, code, flags=re.DOTALL)
    return tag["open"] + code + tag["close"]


class _Parser(parser.Parser):
    def parse_condexpr(self) -> nodes.Expr:
        first = super().parse_condexpr()
        if self.stream.skip_if("name:__then"):
            chosen = self.parse_condexpr()
            self.stream.expect("colon")
            return nodes.CondExpr(first, chosen, self.parse_condexpr(), lineno=first.lineno)
        if self.stream.skip_if("name:__arrow"):
            arguments = [first, self.parse_condexpr()]
            return nodes.Call(nodes.Const("lambda"), arguments, [], None, None, lineno=first.lineno)
        return first

    def parse_for(self) -> nodes.For:
        loop = super().parse_for()
        in_pairs = nodes.Const(isinstance(loop.target, nodes.Tuple))
        loop.iter = nodes.Filter(
            loop.iter, "__items", [in_pairs], [], None, None, lineno=loop.lineno
        )
        return loop


class _Generator(compiler.CodeGenerator):
    def visit_Call(
        self, node: nodes.Call, frame: compiler.Frame, forward_caller: bool = False
    ) -> None:
        if not isinstance(node.node, nodes.Const):
            super().visit_Call(node, frame, forward_caller=forward_caller)
            return
        parameters, body = node.args
        inner = frame.inner()
        names = (
            [parameters] if isinstance(parameters, nodes.Name) else parameters.find_all(nodes.Name)
        )
        self.write(
            f"(lambda {', '.join([inner.symbols.declare_parameter(n.name) for n in names])}: "
        )
        self.visit(body, inner)
        self.write(")")


def _function(value: Any) -> Any:
    """An unset name may be that of a function; so `title` is a variable and a function too."""
    if isinstance(value, jinja2.Undefined) and value._undefined_name in FUNCTIONS:
        return (
            partial(apply, value._undefined_name)
            if value._undefined_obj is jinja2.utils.missing
            else value
        )
    return value


_TAKE_FUNCTIONS = (
    "map",
    "select",
    "reject",
    "fold",
    "find",
    "exists",
    "forall",
    "groupby",
    "compose",
)


def _call(name: str, *arguments: Any, **keywords: Any) -> Any:
    if name in _TAKE_FUNCTIONS and arguments:
        arguments = (_function(arguments[0]), *arguments[1:])
    return apply(name, *arguments, **keywords)


def _filter(name: str, value: Any, *arguments: Any, **keywords: Any) -> Any:
    return _call(name, *arguments, value, **keywords)


def _items(value: Any, in_pairs: bool) -> Any:
    return (
        () if is_null(value) else value.items() if in_pairs and isinstance(value, dict) else value
    )


class _Null(jinja2.ChainableUndefined):
    __hash__ = jinja2.Undefined.__hash__

    def __eq__(self, other: object) -> bool:
        return is_null(other)


class _Environment(sandbox.SandboxedEnvironment):
    code_generator_class = _Generator
    intercepted_binops = frozenset(["+", "/"])

    def _parse(self, source: str, name: str | None, filename: str | None) -> nodes.Template:
        return _Parser(self, _TAG.sub(_respell, source), name, filename).parse()

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Data has no methods: `e.title` and `e.items` are always fields."""
        if isinstance(obj, dict):
            return obj.get(attribute)
        return (
            super().getattr(obj, attribute)
            if isinstance(obj, runtime.LoopContext | Namespace)
            else None
        )

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(argument, str):
            return self.getattr(obj, argument)
        return super().getitem(obj, int(argument) if isinstance(argument, float) else argument)

    def call(__self, __context: runtime.Context, __obj: Any, *args: Any, **kwargs: Any) -> Any:
        if _function(__obj) is not __obj:
            named = {key: value for key, value in kwargs.items() if not key.startswith("_")}
            return _call(__obj._undefined_name, *args, **named)
        return super().call(__context, __obj, *args, **kwargs)


def _divide(left: Any, right: Any) -> Any:
    return int(left / right) if type(left) is type(right) is int else left / right


class Templates:
    """Compiles and renders templates. `read` gives the text of an included file."""

    def __init__(
        self, read: Callable[[str], str], output: Callable[[Any], str] = as_markup
    ) -> None:
        self._environment = environment = _Environment(
            loader=jinja2.FunctionLoader(read),
            cache_size=0,
            finalize=output,
            keep_trailing_newline=True,
            undefined=_Null,
        )
        environment.binop_table |= {"+": add, "/": _divide}
        environment.filters |= {name: partial(_filter, name) for name in FUNCTIONS}
        environment.filters["__items"] = _items
        environment.tests["defined"] = lambda value: not is_null(value)
        environment.tests["undefined"] = environment.tests["none"] = is_null
        environment.globals = {"namespace": Namespace, "__read": read}
        environment.globals["printf"] = lambda format, *values: format % values
        self.compile = lru_cache(maxsize=256)(self._compile)

    def _compile(self, source: str) -> Callable[[Mapping[str, Any]], str]:
        try:
            template = self._environment.from_string(source)
        except jinja2.TemplateSyntaxError as error:
            line = [*source.splitlines(), ""][min(error.lineno - 1, source.count("\n"))].strip()
            message = f"line {error.lineno} of the template, `{line[:80]}`: {error.message}"
            raise problem("bad-template", message) from None
        except (RecursionError, SyntaxError):
            raise problem("bad-template", "the template is nested too deeply") from None

        def render(variables: Mapping[str, Any]) -> str:
            try:
                return template.render(variables)
            except DiagnosticError:
                raise
            except Exception as error:
                raise problem("template-failed", f"the template failed: {error}") from None

        return render


def shell_word(value: Any) -> str:
    """For a template that makes a command: marks where each value starts and ends."""
    return f"\0{show(value)}\0"

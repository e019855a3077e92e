"""Which function prints which node. The tables live in `state`, so that all can reach them."""

from collections.abc import Callable
from typing import Any

from py_astgen.printer import (
    blocks,
    compound,
    fstrings,
    functions,
    literals,
    operators,
    primaries,
    simple,
)
from py_astgen.printer.state import EXPRESSIONS, ITEMS, STATEMENTS, Printer
from py_astgen.schema import by_class


def install() -> None:
    expressions: dict[str, Callable[[Printer, Any, int], str]] = {
        "Attribute": primaries.attribute,
        "Await": functions.await_,
        "BinOp": operators.binary,
        "BoolOp": operators.boolean,
        "Call": primaries.call,
        "Compare": operators.compare,
        "Constant": literals.constant,
        "Dict": primaries.dict_display,
        "DictComp": functions.comprehension,
        "FormattedValue": fstrings.formatted_value,
        "GeneratorExp": functions.comprehension,
        "IfExp": operators.conditional,
        "Interpolation": primaries.misplaced,
        "JoinedStr": fstrings.joined_string,
        "Lambda": functions.lambda_,
        "List": primaries.list_display,
        "ListComp": functions.comprehension,
        "Name": primaries.name,
        "NamedExpr": functions.named,
        "Set": primaries.set_display,
        "SetComp": functions.comprehension,
        "Slice": primaries.misplaced,
        "Starred": primaries.misplaced,
        "Subscript": primaries.subscript,
        "TemplateStr": fstrings.template_string,
        "Tuple": primaries.tuple_display,
        "UnaryOp": operators.unary,
        "Yield": functions.yield_,
        "YieldFrom": functions.yield_,
    }
    statements: dict[str, Callable[[Printer, Any, str], None]] = {
        "AnnAssign": simple.annotated_assign,
        "Assert": simple.assert_,
        "Assign": simple.assign,
        "AsyncFor": compound.for_,
        "AsyncFunctionDef": compound.function,
        "AsyncWith": compound.with_,
        "AugAssign": simple.augmented_assign,
        "BlankLine": blocks.blank_line,
        "Break": simple.jump,
        "ClassDef": compound.class_,
        "Comment": blocks.comment,
        "Continue": simple.jump,
        "Delete": simple.delete,
        "Expr": simple.expression_statement,
        "For": compound.for_,
        "FunctionDef": compound.function,
        "Global": simple.declaration,
        "If": compound.if_,
        "Import": simple.import_,
        "ImportFrom": simple.import_from,
        "Match": compound.match,
        "Nonlocal": simple.declaration,
        "Pass": simple.pass_,
        "Raise": simple.raise_,
        "Return": simple.return_,
        "Try": compound.try_,
        "TryStar": compound.try_,
        "TypeAlias": simple.type_alias,
        "While": compound.while_,
        "With": compound.with_,
    }
    EXPRESSIONS.update(by_class(expressions))
    ITEMS.update(by_class(expressions | {"Starred": primaries.starred}))
    STATEMENTS.update(by_class(statements))

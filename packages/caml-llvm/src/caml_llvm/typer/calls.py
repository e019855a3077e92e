"""Function application: matching labelled, optional and plain arguments to parameters."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from caml_llvm.syntax import ast
from caml_llvm.typer import predefined, tree
from caml_llvm.typer.annotations import parameter_type
from caml_llvm.typer.definitions import value_decl
from caml_llvm.typer.env import Env
from caml_llvm.typer.errors import Rejected, agree, error, plural
from caml_llvm.typer.expand import expand_head
from caml_llvm.typer.levels import Mismatch
from caml_llvm.typer.paths import Ident
from caml_llvm.typer.rules import check, infer, rule
from caml_llvm.typer.state import state
from caml_llvm.typer.types import Arrow, Con, Type, Var, resolve
from caml_llvm.typer.unify import Unifier, unify
from compilerkit_core.diagnostics import Label
from compilerkit_core.source import Span

Given = list[tuple[str, ast.Expr]]


class Slot(NamedTuple):
    """A parameter, and the argument for it. One that has none is `open`, or else defaults."""

    label: str
    type: Type
    given: tuple[str, ast.Expr] | None
    open: bool = False


@rule(ast.Apply)
def apply(env: Env, expr: ast.Apply, expected: Type) -> tree.Expr:
    callee, given = infer(env, expr.function), list(expr.args)
    if len(given) == 2 and isinstance(callee, tree.Variable) and not (given[0][0] or given[1][0]):
        # `x |> f` and `f @@ x` are calls of `f`, so its labels and parameter types count.
        primitive = value_decl(callee.path).primitive
        side = primitive and {"%apply": 0, "%revapply": 1}.get(primitive.names[0])
        if (
            side is not None
            and _takes_function(callee.type, side)
            and (side == 0 or is_inferred(given[1][1]))
        ):
            callee, given = infer(env, given[side][1]), [given[1 - side]]
    if state.equations:
        _note_equations(callee.type)
    slots, result = _match_arguments(callee, given)
    args = [fill(env, slot) for slot in slots]
    for slot in reversed(slots):
        if slot.open:
            result = Arrow(state.level, slot.label, slot.type, result)
    agree(expr.span, result, expected)
    return tree.Apply(result, callee, tuple(args), span=expr.span)


def _note_equations(type: Type) -> None:
    """To see how many arguments a function takes may need an equation, even on its result."""
    with suppress(Mismatch):
        while isinstance(arrow := Unifier().head(resolve(type)), Arrow):
            type = arrow.result


def _takes_function(type: Type, position: int) -> bool:
    arrow = expand_head(type)
    if not isinstance(arrow, Arrow):
        return False
    return _takes_function(arrow.result, 0) if position else isinstance(resolve(arrow.param), Arrow)


def _match_arguments(callee: tree.Expr, given: Given) -> tuple[list[Slot], Type]:
    slots: list[Slot] = []
    type = callee.type
    in_order = None
    while given:
        arrow = expand_head(type)
        if isinstance(arrow, Var):
            label = given[0][0]
            param = parameter_type(label, Var(state.level))
            unify(arrow, guess := Arrow(state.level, label, param, Var(state.level), True))
            arrow = guess
        if not isinstance(arrow, Arrow) or (arrow.guessed and arrow.label != given[0][0]):
            raise _cannot_apply(callee, given[0], slots)
        if arrow.label == given[0][0] and (not arrow.label or arrow.guessed):
            slots.append(Slot(arrow.label, arrow.param, given.pop(0)))
        else:
            if in_order is None:
                labels, is_open = parameter_labels(arrow)
                only_plain = not any([slot.label for slot in slots])
                in_order = only_plain and not is_open and takes_in_order(labels, given)
            slots.append(take(arrow.label, arrow.param, given, in_order))
        type = arrow.result
    return slots, type


def parameter_labels(type: Type) -> tuple[list[str], bool]:
    """The labels of a function type, and whether its result may be yet another function."""
    labels = []
    while isinstance(type := expand_head(type), Arrow):
        labels.append(type.label)
        type = type.result
    return labels, isinstance(type, Var)


def takes_in_order(labels: Sequence[str], given: Given) -> bool:
    """A call that gives every required argument may leave out all the labels."""
    required = [label for label in labels if label[:1] != "?"]
    return len(required) == len(given) and any(required) and not any([each[0] for each in given])


def take(label: str, type: Type, given: Given, in_order: bool) -> Slot:
    """Remove from `given` the argument for one parameter."""
    optional = label[:1] == "?"
    if in_order and not optional:
        return Slot(label, type, given.pop(0))
    for index, (written, _) in enumerate(given):
        if written.lstrip("?") == label.lstrip("?"):
            return Slot(label, type, given.pop(index))
    defaults = optional and any([not written for written, _ in given])
    return Slot(label, type, None, open=not defaults)


def fill(env: Env, slot: Slot) -> tree.Expr | None:
    if slot.given is None:
        return None if slot.open else tree.Construct(slot.type, predefined.NONE, ())
    written, arg = slot.given
    if slot.label[:1] != "?" or written[:1] == "?":
        return check_argument(env, arg, slot.type)
    option = expand_head(slot.type)
    assert isinstance(option, Con)
    value = check_argument(env, arg, option.args[0])
    return tree.Construct(option, predefined.SOME, (value,), span=arg.span)


def is_inferred(expr: ast.Expr) -> bool:
    """Whether the expression's type is found without help from its context."""
    if type(expr) in _INFERRED:
        return True
    if isinstance(expr, ast.Sequence):
        return is_inferred(expr.second)
    if isinstance(expr, ast.LetOpen):
        return is_inferred(expr.body)
    if isinstance(expr, ast.If) and expr.otherwise is not None:
        return is_inferred(expr.then) and is_inferred(expr.otherwise)
    return False


_INFERRED = {ast.Ident, ast.Apply, ast.Field, ast.Constraint, ast.Coerce, ast.Send, ast.New}


def check_argument(env: Env, expr: ast.Expr, expected: Type) -> tree.Expr:
    """Where a plain function is expected, leading optional parameters take their defaults."""
    wanted = expand_head(expected)
    if not isinstance(wanted, Arrow) or wanted.label or not is_inferred(expr):
        return check(env, expr, expected)
    function = infer(env, expr)
    defaults: list[tree.Expr | None] = []
    rest = function.type
    while isinstance(head := expand_head(rest), Arrow) and head.label[:1] == "?":
        defaults.append(tree.Construct(head.param, predefined.NONE, ()))
        rest = head.result
    if isinstance(head, Arrow):
        erasable = not head.label and (_is_plain(head.result) or _is_plain(wanted.result))
    else:
        erasable = isinstance(head, Var) and _is_plain(wanted.result)
    if not defaults or not erasable:
        agree(expr.span, function.type, expected)
        return function
    agree(expr.span, rest, expected)
    return tree.Apply(rest, function, (*defaults, None), span=expr.span)


def _is_plain(type: Type) -> bool:
    labels, is_open = parameter_labels(type)
    return not is_open and not any(labels)


def _cannot_apply(callee: tree.Expr, extra: tuple[str, ast.Expr], slots: list[Slot]) -> Rejected:
    label, arg = extra
    name = f"`{callee.span.text}`" if isinstance(callee, tree.Variable) else "this function"
    kind = Label(callee.span, f"this has type `{callee.type}`")
    if not isinstance(expand_head(callee.type), Arrow):
        subject = name if isinstance(callee, tree.Variable) else "this"
        message = f"{subject} is not a function, so it cannot take an argument"
        rejected = error("not-a-function", message, kind, secondary=[Label(arg.span, "argument")])
    elif label or any([slot.open for slot in slots]) or len(slots) < len(_labels(callee)):
        how = f"labelled `{label if label[:1] == '?' else '~' + label}`" if label else "unlabelled"
        message = f"{name} takes no {'further ' * (not label)}argument that is {how} here"
        rejected = error("wrong-label", message, arg.span, secondary=[kind])
    else:
        message = f"{name} takes {plural(len(slots), 'argument')}, but is given more"
        extra_label = Label(arg.span, "this one is too many")
        rejected = error("too-many-arguments", message, kind, secondary=[extra_label])
    rejected.found = callee.type
    return rejected


def _labels(callee: tree.Expr) -> list[str]:
    return parameter_labels(callee.type)[0]


@rule(ast.LetOp)
def binding_operators(env: Env, expr: ast.LetOp, expected: Type) -> tree.Expr:
    """`let* x = a and* y = b in c` is `( let* ) (( and* ) a b) (fun (x, y) -> c)`."""

    def call(operator: ast.Name, left: ast.Expr, right: ast.Expr, span: Span) -> ast.Apply:
        name = ast.LongIdent(None, operator.text, span=operator.span)
        return ast.Apply(ast.Ident(name, span=name.span), (("", left), ("", right)), span=span)

    first, *others = expr.bindings
    pattern, value = first.pattern, first.value
    for other in others:
        pattern = ast.PTuple((pattern, other.pattern), span=pattern.span.to(other.pattern.span))
        value = call(other.operator, value, other.value, value.span.to(other.value.span))
    param = ast.Param("", None, pattern, span=pattern.span)
    function = ast.Function((param,), None, expr.body, span=expr.span)
    typed = apply(env, call(first.operator, value, function, expr.span), expected)
    return _left_operands_first(typed, len(expr.bindings)) if others else typed


def _left_operands_first(call: tree.Expr, depth: int) -> tree.Expr:
    """Unlike those of other calls, the operands of `and*` are evaluated from left to right."""
    if not depth or not isinstance(call, tree.Apply) or call.args[0] is None:
        return call
    left, name = _left_operands_first(call.args[0], depth - 1), Ident("value", "left")
    binding = tree.Binding(tree.PVar(left.type, name), left)
    args = (tree.Variable(left.type, name), *call.args[1:])
    return tree.Let(call.type, False, (binding,), tree.Apply(call.type, call.callee, args))

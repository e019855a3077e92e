"""Which operators only ints and floats can answer, anywhere in a program.

If no class defines `__mul__`, then `x * 0.5` is a float or an error, whatever `x` is.
"""

from __future__ import annotations

from transpile_hooks import ir
from transpile_hooks.analysis.survey import Source, Survey

_METHODS = {
    **{"+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv"},
    **{"<<": "lshift", ">>": "rshift", "&": "and"},
}


def plain_operators(survey: Survey) -> frozenset[str]:
    signs = _Signs(survey)
    if survey.mentions_complex or not all([signs.is_real(power) for power in survey.powers]):
        return frozenset()
    return frozenset(
        op
        for op, name in _METHODS.items()
        if survey.defined_names.isdisjoint([f"__{name}__", f"__r{name}__", f"__i{name}__"])
    )


class _Signs:
    def __init__(self, survey: Survey) -> None:
        self.usage = survey.usage
        self.parameters = {p.variable for function in survey.functions for p in function.parameters}
        self.known: dict[ir.Variable, bool] = {}
        self.may_be_objects = not survey.defined_names.isdisjoint(["__mul__", "__abs__", "__pow__"])

    def is_real(self, power: ir.Binary) -> bool:
        is_whole = isinstance(power.right, ir.Const) and isinstance(power.right.value, int)
        return is_whole or self.is_positive(power.left)

    def is_positive(self, value: Source) -> bool:
        """Whether a value is never a negative number."""
        match value:
            case ir.Const(int() | float() as number):
                return number >= 0
            case _ if self.may_be_objects:
                return False
            case ir.Binary("**", _, ir.Const(2)) | ir.RuntimeCall("$py$abs" | "$py$len"):
                return True
            case ir.Binary("*", ir.Name(left), ir.Name(right)) if left is right:
                return True
            case ir.Binary("+" | "*" | "/", first, second):
                return self.is_positive(first) and self.is_positive(second)
            case ir.Name(variable) if variable not in self.parameters:
                if variable not in self.known:
                    self.known[variable] = False
                    stores = self.usage[variable].stores
                    self.known[variable] = all([self.is_positive(each) for each in stores])
                return self.known[variable]
        return False

"""Missing and unused cases, both found in one walk over the tests that the patterns make."""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.typer import shapes, tree
from caml_llvm.typer.env import Env
from caml_llvm.typer.errors import error
from caml_llvm.typer.examples import Step, example
from caml_llvm.typer.shapes import Row
from caml_llvm.typer.types import Type
from compilerkit_core.source import Span

# Coverage is NP-hard. Past this many rows visited, a match is taken as partial, in silence.
_BUDGET = 400_000


class _GiveUp(Exception):
    pass


def check_coverage(env: Env, cases: Sequence[tree.Case], type: Type, span: Span | None) -> bool:
    """Whether some case always matches. Without a `span`, that is not required."""
    rows = [Row((shapes.shape_of(case.pattern),), index) for index, case in enumerate(cases)]
    if len(cases) == 1 and rows[0].shapes[0] is None and not _is_special(cases[0]):
        return True
    search = _Search(cases, type)
    try:
        search.explore(rows, 1, span is not None)
    except _GiveUp:
        return False
    if search.missing is not None and span is not None:
        message = f"no case matches `{search.missing}`"
        if any([case.guard is not None for case in cases]):
            message += ", unless a guard holds"
        env.warnings.add("partial-match", message, span)
    for index, case in enumerate(cases):
        if index in search.reached:
            _check_alternatives(env, rows[index].shapes[0], search.choices)
        elif not isinstance(case.body, tree.Unreachable):
            message = "this case is never used: earlier ones match all that it does"
            env.warnings.add("redundant-case", message, case.pattern.span)
    return search.missing is None


def check_pattern_coverage(env: Env, pattern: tree.Pattern, span: Span) -> None:
    check_coverage(env, [tree.Case(pattern, None, tree.Expr(pattern.type))], pattern.type, span)


def _is_special(case: tree.Case) -> bool:
    return case.guard is not None or isinstance(case.body, tree.Unreachable)


def _check_alternatives(env: Env, shape: shapes.Shape | None, taken: set[int]) -> None:
    if shape is None or isinstance(shape.pattern, tree.PRange):
        return
    for part in shape.args:
        if shape.key is shapes.EITHER and part is not None and id(part.pattern) not in taken:
            if part.pattern.span != shape.pattern.span:
                message = "this alternative is never used"
                env.warnings.add("redundant-subpat", message, part.pattern.span)
        else:
            _check_alternatives(env, part, taken)


class _Search:
    """`steps` describes the values under study, in preorder."""

    def __init__(self, cases: Sequence[tree.Case], type: Type) -> None:
        self.cases = cases
        self.type = type
        self.refutes = any([isinstance(case.body, tree.Unreachable) for case in cases])
        self.steps: list[Step] = []
        self.reached: set[int] = set()
        self.choices: set[int] = set()
        self.missing: str | None = None
        self.gaps = 0
        self.work = 0

    def explore(self, rows: list[Row], width: int, find_gaps: bool) -> None:
        self.work += len(rows)
        if self.work > _BUDGET:
            raise _GiveUp
        find_gaps = find_gaps and self.missing is None
        for index, row in enumerate(rows):
            if any(row.shapes):
                rows = rows[index:]
                break
            self.reach(row)
            if self.cases[row.case].guard is None:
                return
        else:
            self.gaps += 1
            if find_gaps:
                self.missing = example(self.steps, self.type, thorough=len(self.cases) == 1)
            return
        if find_gaps or any([row.tracked for row in rows]):
            self.split(shapes.without_alternatives(rows), width, find_gaps)

    def split(self, rows: list[Row], width: int, find_gaps: bool) -> None:
        tests = shapes.first_tests(rows)
        sample = next(iter(tests.values())).pattern if tests else None
        complete = sample is not None and shapes.is_complete(sample, tests)
        if not complete:
            gaps = self.gaps
            self.steps.append(Step(sample, tests.keys()))
            self.explore(shapes.defaults(rows), width - 1, find_gaps)
            self.steps.pop()
            # The rows just tried are in every group, so they leave no gap there either.
            find_gaps = find_gaps and self.gaps > gaps
        for test, group in shapes.specialized(rows, tests, complete or self.refutes).values():
            self.steps.append(Step(test.pattern, None, test.key))
            self.explore(group, width - 1 + len(test.args), find_gaps)
            self.steps.pop()

    def reach(self, row: Row) -> None:
        self.reached.add(row.case)
        self.choices.update(row.choices)
        case = self.cases[row.case]
        if isinstance(case.body, tree.Unreachable):
            found = example(self.steps, self.type, thorough=True)
            if found is not None:
                message = f"this case cannot be refuted: `{found}` would reach it"
                raise error("not-refuted", message, case.pattern.span)

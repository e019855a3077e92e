"""The type checker: syntax trees in, typed trees and signatures out.

From the bottom up:

- `paths`, `types`, `declarations` and `tree` are the data, and `definitions` reads paths.
- `copying`, `expand`, `levels`, `unify`, `rows`, `refine`, `compare` and `substitution`
  operate on types. They know no syntax and no environment.
- `rules` dispatches on expressions, to `expressions`, `data`, `calls`, `functions`, `cases`,
  `bindings`, `objects` and `subtyping`. `patterns` and `annotations` serve them all.
- `structures`, `signatures`, `modules` and `inclusion` are the module language, and the
  `class*` modules the classes. `coverage` finds missing and unused cases.
- `check` is the entry point, `hints` adds advice to errors, and `printing` shows signatures.
"""

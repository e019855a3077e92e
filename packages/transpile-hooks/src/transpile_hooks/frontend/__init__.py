"""From Python files to the IR. `program.ProgramBuilder` is the way in."""

"""What every compilerkit tool shares: sources, nodes, passes and diagnostics.

Import from the submodules. This file stays empty so that a command pays, at
start-up, only for the parts that it uses.
"""

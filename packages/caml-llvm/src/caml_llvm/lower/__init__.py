"""From the typed tree to the IR.

Modules and classes are evaluated here, at compile time, so that a name stands for one known
definition. Functions are lowered when first used, so that unused code costs nothing.
"""

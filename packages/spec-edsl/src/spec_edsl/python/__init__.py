"""The front end for Python functions: from their bytecode to the tree, and back in place."""

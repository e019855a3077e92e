"""From the IR to ESTree, and from ESTree to JavaScript with a source map."""

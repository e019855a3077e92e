"""What other languages get: trees as JSON, and the node types in their own syntax."""

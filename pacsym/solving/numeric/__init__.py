"""Finding where an inequality changes, in ball arithmetic."""

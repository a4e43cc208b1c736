"""Text search: the lines that match a pattern."""

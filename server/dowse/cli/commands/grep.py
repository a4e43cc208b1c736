"""The command that lists the lines that match a pattern."""

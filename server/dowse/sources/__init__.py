"""The gate: which files, and which of their text, may enter the index."""

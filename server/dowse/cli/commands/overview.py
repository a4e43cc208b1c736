"""The command that maps a folder, or outlines a file."""

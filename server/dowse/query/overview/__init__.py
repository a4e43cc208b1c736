"""The overview of a folder, and the outline of a file."""

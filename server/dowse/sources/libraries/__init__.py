"""The packages that a workspace has installed, and answers from their docs. None is ever imported or run."""

"""The records of the languages, a family to a module."""

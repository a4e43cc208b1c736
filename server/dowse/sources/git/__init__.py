"""Git's history and index, read with dulwich's parsers from files that are opened here.

Dulwich's `Repo` is not used: it follows config includes, `commondir`, alternates and links to any file, and sets up
hooks and filters. Importing dulwich is slow, so the package's users import its modules only when they need them.
"""

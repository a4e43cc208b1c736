"""The one process per user that owns every index."""

"""Segments, their side tables, snapshots, and the files that hold them."""

"""Segments, snapshots and the vector store."""

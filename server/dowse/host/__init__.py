"""A workspace's life: building, buffers, vectors and upkeep."""

"""Finding where a pasted route, variable, key or message stands in the code."""

"""Registering `dowse mcp` with coding agents, by editing their own settings files."""

"""Who calls what, worked out from names, scopes, imports and written types. Nothing is ever run."""

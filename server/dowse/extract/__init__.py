"""From text to definitions and searchable units."""

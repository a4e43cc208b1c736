"""From text to definitions and searchable chunks."""

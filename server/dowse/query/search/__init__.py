"""From a snapshot and a question to ranked hits."""

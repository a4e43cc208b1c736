"""Models that embed, local or behind an endpoint, and the stores that keep their vectors."""

"""What every part shares: operations, limits, settings, places and errors."""

"""The only writer of the daemon's state: it keeps indexes current, and publishes their snapshots."""

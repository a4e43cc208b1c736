"""How a front end finds, starts and talks to the daemon."""

"""The contract with clients: operations, their typed arguments and replies, and limits."""

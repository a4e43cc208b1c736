"""Failures that a user can act on."""


class DowseError(Exception):
    """Its message is one sentence for the user, and names the cause."""


class CancelledError(DowseError):
    """The client no longer wants the answer."""

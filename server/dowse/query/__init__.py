"""Answers, as pure functions of a snapshot and arguments."""

"""Answers from a library's documentation."""

"""Functional languages."""

from dowse.languages.records import DASH_COMMENTS, HASH_COMMENTS, Dialect, Language

LANGUAGES = (
    Language(
        "elixir",
        ".ex .exs",
        line_comments=HASH_COMMENTS,
        block_comment=None,
        depth=14,
        has_clauses=True,
        calls="elixir",
        dialect=Dialect(
            self_names=("__MODULE__",), super_names=(), implicit_self=True, overriding=("function", "method", "macro")
        ),
    ),
    Language(
        "haskell",
        ".hs",
        line_comments=DASH_COMMENTS,
        block_comment=("{-", "-}"),
        depth=10,
        has_clauses=True,
        calls="haskell",
        dialect=Dialect(self_names=(), super_names=(), accessors=True, locator="paths"),
    ),
)

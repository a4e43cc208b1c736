"""Functional languages."""

from dowse.languages.records import DASH_COMMENTS, HASH_COMMENTS, Dialect, Language

_OCAML = Language(
    "ocaml",
    ".ml",
    line_comments=(),
    block_comment=("(*", "*)"),
    depth=24,
    dialect=Dialect(stubs=(".mli",)),
    # A query cannot see blank lines, so a doc comment that follows one is given to it as a plain comment.
    noise=(rb"\n[ \t]*\n[ \t]*\(\*(\*)(?=\s)",),
)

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
    _OCAML._replace(files=".mli", grammar="ocaml_interface"),
    _OCAML._replace(queries="ocaml ocaml_values"),
)

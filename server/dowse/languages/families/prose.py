"""Documents, which are indexed by heading."""

from dowse.languages.records import Language

# A few hundred nested quotes or lists crash the Markdown grammar.
_DEEP_MARKDOWN = rb"\n((?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t]){40}.*)"
# A Python distribution's METADATA holds its README.
_MARKDOWN_FILES = ".md .markdown .mdx llms.txt llms-full.txt metadata"
# Deep lists hang the reStructuredText grammar, so the Markdown one is shown the titles alone, underlined its own way.
_RST_TITLE = rb"(?m)^ ?(?:\d\. )?([\w`:\x80-\xff].{0,120}\n([-=~^\"'`#*+])\2{2,}) *$"
_RST_UNDERLINE = rb"(?m)^([~^\"'`#*+]{3,}) *$"

LANGUAGES = (
    Language("markdown", _MARKDOWN_FILES, line_comments=(), block_comment=None, noise=(_DEEP_MARKDOWN,)),
    Language(
        "rst",
        ".rst",
        queries="markdown",
        line_comments=(),
        block_comment=None,
        grammar="markdown",
        islands=_RST_TITLE,
        stand_ins=((_RST_UNDERLINE, b"---", b""),),
    ),
)

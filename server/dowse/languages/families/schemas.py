"""Languages that describe data and infrastructure."""

from dowse.languages.records import DASH_COMMENTS, Language

# The grammar knows few dialects, so it is shown no routine's body, and procedures as functions.
_SQL_ROUTINES = (
    (rb"(?is)\b(?:as|do)\s*(\$(\w{0,40})\$.*?(?:\$\2\$|\Z))", b"'", b"'"),
    (rb"(?i)create\s+(?:or\s+replace\s+)?(procedure)", b"function", b""),
    (rb"(?is)create\s+(?:or\s+replace\s+)?function\s+[\w.\"]+\s*(\([^;']{15,4000}?\bas)\s*'", b"(", b")returns int as"),
)

LANGUAGES = (Language("sql", ".sql", line_comments=DASH_COMMENTS, depth=6, stand_ins=_SQL_ROUTINES),)

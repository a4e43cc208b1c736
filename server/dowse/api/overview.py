"""The reply that gives a folder's overview, or a file's outline."""

from typing import Literal

from msgspec import field

from dowse.api.replies import Reply
from dowse.api.results import Location
from dowse.core.text import counted

Section = Literal["about", "parts", "entry_points", "routes", "tests", "definitions", "outline"]

TITLES: dict[Section, str] = {
    "about": "About",
    "parts": "Parts (→ what each uses on its level)",
    "entry_points": "Entry points",
    "routes": "HTTP routes",
    "tests": "Tests",
    "definitions": "Most used definitions",
    "outline": "Outline",
}
_NOUNS: dict[Section, str] = {
    "about": "remark",
    "parts": "part",
    "entry_points": "entry point",
    "routes": "route",
    "tests": "test folder",
    "definitions": "definition",
    "outline": "definition",
}


class OverviewEntry(Location, kw_only=True):
    """One row. Its `kind` is a definition's, or `folder`, `file`, `script` or `route`."""

    section: Section
    # All that the row says, on one line.
    text: str
    # How many of the rows above it hold it, as a class does a method and a folder a subfolder.
    depth: int = 0
    # What a folder's row opens: the file that describes it, or else its largest.
    file: str | None = None
    cell: int | None = None
    description: str | None = None
    signature: str | None = None
    files: int | None = None
    lines: int | None = None
    # The part is only the files that lie directly in its folder.
    own_files: bool = False
    # The parts of its own level that this one uses, most used first: each a path, with `/*` for a folder's own files.
    depends_on: list[str] | None = None
    method: str | None = None
    # It starts with `…` if what comes before it is not known.
    route: str | None = None
    # How many other files use the definition.
    used_by: int | None = None

    @property
    def row(self) -> str:
        """The row as plain text, with its place unless the text names that. The budget counts these."""
        indent = "  " * self.depth
        if self.section == "outline":
            cell = f"cell {self.cell}, " if self.cell else ""
            end = f"-{self.end_line}" if self.end_line > self.start_line else ""
            return f"{indent}{cell}{self.start_line}{end} {self.text}"
        if self.kind in ("folder", "file"):
            return indent + self.text
        return f"{indent}{self.text}  {self.path}:{self.name_line or self.start_line}"


class OverviewReply(Reply[OverviewEntry], kw_only=True):
    """Rows in the order of `TITLES`. Their text, with the titles and notes, fits the budget."""

    # The folder or file, as results name it: "" is the whole workspace.
    path: str = ""
    # Its size and languages. It holds no repository text.
    summary: str = ""
    # How many rows of each section did not fit.
    left_out: dict[Section, int] = field(default_factory=dict)
    truncated: bool = False


def left_out_note(left_out: dict[Section, int]) -> str:
    """The note of a reply that its budget has cut. A client that shows fewer rows replaces it."""
    counts = ", ".join(counted(count, _NOUNS[section]) for section, count in left_out.items())
    return f"Left out: {counts}. Raise the token budget{'' if 'outline' in left_out else ', or map a subfolder'}."

"""Takes the source cells from a notebook's JSON, and nothing else."""

import json
import re
from typing import Any

from dowse.core import cells

BROKEN = "broken notebook (not JSON in nbformat 4)"

_INLINE_DATA = re.compile(r"(?<=;base64,)[A-Za-z0-9+/=]{200,}")


def cell_text(notebook: str) -> str | None:
    """The text that stands for a notebook; None if it is broken."""
    try:
        document = json.loads(notebook)
        if not isinstance(document["cells"], list):
            return None
        markers = {"code": cells.PYTHON if _is_python(document) else cells.PLAIN, "markdown": cells.MARKDOWN}
        return cells.join((markers.get(cell["cell_type"], cells.PLAIN), _source(cell)) for cell in document["cells"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return None


def _source(cell: Any) -> str:
    # A pasted image is an attachment in all but name.
    return _INLINE_DATA.sub("…", "".join(cell["source"]))


def _is_python(document: Any) -> bool:
    try:
        return "python" in document["metadata"]["kernelspec"]["language"].lower()
    except (LookupError, TypeError, AttributeError):
        return True

"""The oddest names that the system allows. Windows forbids colons and ASCII's control characters."""

from platforms import WINDOWS

COLON_NAME = "post/a1.py" if WINDOWS else "post/a:1.py"
CONTROL = "\x9b" if WINDOWS else "\x1b"

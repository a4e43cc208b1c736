"""`python -m dowse`."""

import sys

from dowse.cli.main import main

if __name__ == "__main__":
    sys.exit(main())

import pytest

from cli.odd_names import COLON_NAME, CONTROL
from support import LIBRARY, write

ORIGINAL = """def total_weight(parcels):
    weight = 0
    for parcel in parcels:
        if parcel.packed:
            weight += parcel.grams * parcel.count
    return round(weight / 1000, 2)
"""
RENAMED = ORIGINAL.replace("weight", "mass").replace("parcel", "crate")
# Assembled here so that no scanner mistakes this file for a leak.
TOKEN = "gh" + "p_" + "Vd8Kq2Nw7Xr4" + "Lc9Tb3Hm6Zs1" + "Fy5Gj0PaUe2R"

FILES = LIBRARY | {
    ".dowse.toml": "",
    ".gitignore": "scratch.py\n",
    "scratch.py": "x = 1\n",
    "logo.png": bytes(range(256)) * 8,
    COLON_NAME: ORIGINAL,
    "post/crates.py": RENAMED,
    "post/rounds.py": "def deliver(van):\n" + "    van.drive()\n" * 25 + "    van.refuel(diesel=True)\n",
    "post/login.py": f'def courier_login():\n    return "{TOKEN}"\n',
    f"odd/[red]{CONTROL}[31m.py": 'def shout():\n    return "[bold]größe[/oops] \x1b]0;title\x07 \u202e"\n',
}


@pytest.fixture(scope="package")
def project(dowse, tmp_path_factory):
    """An indexed workspace that no test changes."""
    root = write(tmp_path_factory.mktemp("project"), FILES)
    dowse.json("index", root)
    return root

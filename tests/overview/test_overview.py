"""A folder's overview and a file's outline."""

import io
import json

import msgspec
import pytest

from dowse.api.overview import OverviewReply
from dowse.cli.commands.overview import draw_parts
from dowse.cli.output import Output
from dowse.core.errors import DowseError
from dowse.mcp.overview_pages import render
from support import write

TOKEN = "ghp_" + "u8Kq2ZxT7vLm4NcR9bWd3YfH6sJa1PeG5oXi"
USER = "from shop.cart import Cart\n\n\ndef {name}(rows):\n    rows.total()\n    return Cart(rows)\n"
FILES = {
    "README.md": "# Shop\r\n\r\n[![CI](a.svg)](b)\r\n\r\nSells [things](x.md) online. It is small.\r\n",
    "pyproject.toml": '[project]\nname = "shop"\n\n[project.scripts]\nshop = "web.views:show"\n',
    "src/shop/__init__.py": '"""Carts and prices."""\n',
    "src/shop/cart.py": "class Cart:\n    def __init__(self, items: dict[str, int] = {}):  # Empty.\n"
    "        self.items = items\n\n    def total(self) -> int: return sum(self.items.values())\n",
    "src/web/__init__.py": "",
    "src/web/views.py": USER.format(name="show"),
    "src/web/admin.py": USER.format(name="audit"),
    "src/web/schema_pb2.py": USER.format(name="generated"),
    "vendor/lib.py": USER.format(name="vendored"),
    "testing/test_cart.py": USER.format(name="test_cart"),
    "testing/test_more.py": USER.format(name="test_more"),
    "testing/helpers.py": USER.format(name="helper"),
    "packages/ui/package.json": json.dumps(
        {"name": "ui", "description": "The storefront.", "bin": "cli.js", "scripts": {"start": f"run --key {TOKEN}"}},
        indent=2,
    ),
    "packages/ui/cli.js": "export const add = (a, b) => a + b;\nexport function one() { return 1; }\n",
    "packages/hidden/package.json": '{"description": "Ignored words here."}',
    "packages/hidden/a.js": "export function a() {}\n",
    "packages/key/README.md": f"Deploy it with {TOKEN} as the key.\n",
    "packages/key/a.js": "export function b() {}\n",
    "packages/odd]#;/a.js": "export function c() {}\n",
    "packages/big/core/a.js": "export function a() {}\n" * 30,
    **{f"packages/big/{name}.js": f"export function {name}() {{}}\n" for name in "xyz"},
    ".gitignore": "packages/hidden/package.json\n",
    **{f"more/m{number}.py": f"def unused_{number}():\n    return {number}\n" for number in range(80)},
}


@pytest.fixture
def shop(keyword_host, tmp_path):
    keyword_host.index(root := write(tmp_path / "w", FILES))
    return root


def texts(reply, section):
    return [row["text"] for row in reply["results"] if row["section"] == section]


def test_a_folder_is_mapped_within_its_budget(keyword_host, shop):
    reply = keyword_host.do("get_overview", shop)
    assert texts(reply, "about")[0] == "Sells things online."
    assert {
        "src/shop/ (2 files, 6 lines) Carts and prices.",
        "src/web/ (2 files, 12 lines) → shop",
        "packages/ui/ (2 lines) The storefront.",
        "packages/hidden/ (1 line)",
        "packages/key/ (1 line)",
    } <= set(texts(reply, "parts"))
    assert texts(reply, "entry_points") == ["command shop = web.views:show", "command ui = cli.js"]
    assert texts(reply, "tests") == ["testing/ (3 files, 18 lines)"]
    assert texts(reply, "definitions") == ["Cart (class, 2 files)"]
    assert TOKEN[4:12] not in json.dumps(reply) and not reply["truncated"]

    small = msgspec.convert(keyword_host.do("get_overview", shop, maxTokens=300), OverviewReply)
    small.notes = [note for note in small.notes if note.startswith("Left out")]
    page = render(small, 1_200)
    assert 1_000 < len(page) <= 1_200 and all(row.row in page for row in small.results)
    assert f"Left out: {small.left_out['parts']} parts." in page and "src/web/" in page and "Cart" in page

    draw_parts(Output(drawn := io.StringIO()), msgspec.convert(reply, OverviewReply))
    nodes = {
        line.split('"')[1].split()[0]: line.split("[")[0].strip()
        for line in drawn.getvalue().split("\n")
        if '"' in line
    }
    assert f"{nodes['src/web']} --> {nodes['src/shop']}" in drawn.getvalue()
    assert "packages/odd#93;#35;#59;" in nodes

    lib = keyword_host.do("get_overview", shop / "packages" / "big")
    draw_parts(Output(drawn := io.StringIO()), msgspec.convert(lib, OverviewReply))
    assert 'p0["packages/big (' in drawn.getvalue() and '["packages/big/#42; (3 lines)"]' in drawn.getvalue()

    keyword_host.roots = [str(shop / "src" / "web")]
    confined = json.dumps(keyword_host.do("get_overview", shop / "src" / "web")["results"])
    assert "views.py" in confined and "Cart" not in confined and "shop" not in confined


def test_a_file_is_outlined_without_bodies(keyword_host, shop):
    def outline(path):
        rows = keyword_host.do("get_overview", shop / path)["results"]
        return [(row.get("depth", 0), row["text"]) for row in rows]

    assert outline("src/shop/cart.py") == [
        (0, "class Cart"),
        (1, "def __init__(self, items: dict[str, int] = {})"),
        (1, "def total(self) -> int"),
    ]
    assert outline("packages/ui/cli.js") == [(0, "export const add = (a, b)"), (0, "export function one()")]
    with pytest.raises(DowseError, match="is not indexed"):
        outline("packages/hidden/package.json")

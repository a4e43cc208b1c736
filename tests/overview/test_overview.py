"""A folder's overview and a file's outline."""

import io
import json

import msgspec
import pytest

from dowse.api import limits
from dowse.api.overview import OverviewReply
from dowse.cli.commands.overview import draw_parts
from dowse.cli.output import Output
from dowse.client.protocol import Options
from dowse.core.errors import DowseError
from dowse.mcp.overview_pages import render
from dowse.query.overview import usage
from holding import held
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
        f"packages/key/ (1 line) Deploy it with {'MASKED_SECRET'.ljust(len(TOKEN), '_')} as the key.",
    } <= set(texts(reply, "parts"))
    assert texts(reply, "entry_points") == [
        "command shop = web.views:show",
        "command ui = cli.js",
        "script start = run --key MASKED_SECRET",
    ]
    assert texts(reply, "tests") == ["testing/ (3 files, 18 lines)"]
    assert texts(reply, "definitions") == ["Cart (class, 2 files)"]
    assert TOKEN[4:12] not in json.dumps(reply) and not reply["truncated"]

    small = msgspec.convert(keyword_host.do("get_overview", shop, maxTokens=300), OverviewReply)
    small.notes = [note for note in small.notes if note.startswith("Left out")]
    page = render(small, 1_200)
    assert 1_000 < len(page) <= 1_200 and all(row.row in page for row in small.results)
    assert f"Left out: {small.left_out['parts']} parts" in page and "src/web/" in page and "Cart" in page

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
    with pytest.raises(DowseError, match="does not exist"):
        outline("src/new.py")
    keyword_host.open_file(shop / "src" / "new.py", "def typed(a):\n    return a\n")
    assert outline("src/new.py") == [(0, "def typed(a)")]


def test_a_sample_is_the_same_each_time_and_can_be_cancelled(keyword_host, shop, monkeypatch):
    monkeypatch.setattr(usage, "_MOST_FILES", 30)
    first, second = (keyword_host.do("get_overview", shop) for _ in range(2))
    assert first["results"] == second["results"] and "uses were read in 30 of" in str(first["notes"])

    read = []
    monkeypatch.setattr(usage.Usage, "_read_imports", lambda _, file: (read.append(file), cancel()))

    def cancel():
        keyword_host.requests[-1].token.cancelled = True

    with pytest.raises(Exception, match="was cancelled"):
        keyword_host.do("get_overview", shop)
    assert len(read) == 1


def test_a_partial_index_is_not_mapped_as_an_empty_folder(keyword_host, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "KEYWORD_WAIT_SECONDS", 0)
    root = write(tmp_path / "w", {"a.py": "def a():\n    return 1\n"})
    with held(monkeypatch, keyword_host.shared.parser, "files"):
        reply = keyword_host.call("get_overview", {"path": str(root)}, Options())
        with pytest.raises(DowseError, match="not indexed yet"):
            keyword_host.call("get_overview", {"path": str(root / "a.py")}, Options())
    assert "The index is partial" in render(msgspec.convert(reply, OverviewReply), 8_000)


def test_conventions_of_applications_do_not_mislead(keyword_host, tmp_path):
    files = {
        "api/pom.xml": "<project>\n<description>Serves the pets.</description>\n</project>\n",
        "api/src/main/java/com/example/demo/App.java": "class App {\n  public static void main(String[] a) {}\n}\n",
        "bin/faker": "#!/usr/bin/env ruby\n# This file was generated by Bundler.\nload 1\n",
        "db/migrate/001_add.rb": "class Add\nend\n",
        "admin/List.cs": "namespace Admin;\npublic class List {}\n",
        "core/Cart.cs": "namespace Core;\npublic class Cart { List<int> items = new List<int>(); }\n",
        "web/Usings.cs": "global using Core;\n",
        "web/Page.cs": "namespace Web;\npublic class Page { Cart cart = new Cart(); }\n",
    }
    keyword_host.index(root := write(tmp_path / "w", files))
    reply = keyword_host.do("get_overview", root)
    assert sorted(row["text"] for row in reply["results"] if row["section"] == "parts" and not row.get("depth")) == [
        "admin/ (2 lines)",
        "api/ (3 lines) Serves the pets.",
        "core/ (2 lines)",
        "web/ (2 files, 3 lines) → core",
    ]
    assert texts(reply, "entry_points") == ["App.main()"]

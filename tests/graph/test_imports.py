"""Imports lead to the right namesake, and one that cannot be followed leaves its calls in place."""

import pytest

from call_graph import check, graph_of
from support import write

SCRIPT = "export function pay() {}\nexport default function main() {}\n"
PATHS = '{"compilerOptions": {"paths": {"till": ["./src/money/cash.ts"], "@m/*": ["./src/money/*"]}}}'

# The settings under which a module in `src/web/` means `src/money/cash.ts`.
SCRIPT_IMPORTS = [
    ("@m/cash", {"tsconfig.json": '{"references": [{"path": "./tsconfig.app.json"}]}', "tsconfig.app.json": PATHS}),
    ("till", {"tsconfig.json": '{"extends": ["./none", "./shared"]}', "shared.json": PATHS}),
    ("till", {"tsconfig.base.json": PATHS}),
    ("money/cash", {"jsconfig.json": '{"compilerOptions": {"baseUrl": "src"}}'}),
    (
        "@m/cash",
        {
            "tsconfig.json": '{"extends": "./config/base.json", "compilerOptions": {"paths": {"@m/*": ["money/*"]}}}',
            "config/base.json": '{"compilerOptions": {"baseUrl": "../src"}}',
        },
    ),
    ("@/money/cash", {}),
    ("~/money/cash.js", {"package.json": '{"name": "shop"}'}),
    ("#m/cash", {"package.json": '{"imports": {"#m/*": "./src/money/*.js"}}'}),
    ("#till", {"package.json": '{"imports": {"#till": {"node": "./dist/money/cash.js"}}}'}),
    ("@z/kit/till", {"package.json": '{"name": "@z/kit", "exports": {"./till": "./src/money/cash.ts"}}'}),
    ("kit/m/cash", {"package.json": '{"name": "kit", "exports": {"./m/*": {"types": "./dist/money/*.d.ts"}}}'}),
    ("@z/kit", {"src/money/package.json": '{"name": "@z/kit", "exports": {"import": ["./cash.js"]}}'}),
    ("@z/kit", {"src/money/package.json": '{"name": "@z/kit", "main": "cash.js"}'}),
    *(
        ("@z/kit", {"src/money/package.json": '{"name": "@z/kit", "main": "cash.js"}'} | monorepo)
        for monorepo in (
            {"package.json": '{"workspaces": ["src/*"], "dependencies": {"@z/kit": "^1"}}'},
            {"package.json": '{"dependencies": {"@z/kit": "1"}}', "pnpm-workspace.yaml": "packages:\n  - 'src/**'\n"},
        )
    ),
    ("kit/cash", {"package.json": '{"dependencies": {"kit": "file:src/money"}}'}),
    ("@money/cash", {}),
    ("@app/money/cash", {"package.json": "[not json"}),
    ("@/money/cash", {"package.json": '{"imports": 1, "exports": [], "name": 2}', "tsconfig.json": '{"extends": "."}'}),
]


@pytest.mark.parametrize(("module", "settings"), SCRIPT_IMPORTS)
def test_a_script_import_is_followed(tmp_path, module, settings):
    files = {
        "src/money/cash.ts": SCRIPT,
        "old/cash.ts": SCRIPT,
        "src/web/a.ts": f"import {{ pay as settle }} from '{module}'\nsettle() // => src/money/cash.ts:pay as settle\n",
        "src/web/b.ts": f"import go from '{module}'\ngo() // => src/money/cash.ts:main as go\n",
    }
    check(tmp_path, files | settings)


GO_MOD = "module example.com/shop\n\nrequire github.com/other/model v1.0.0\n"
GO_SAVE = "package model\n\nfunc Save() {}\n"
PY_PAY = "def pay(): pass\n"


def go(module, expected):
    return f'package main\n\nimport "{module}"\n\nfunc main() {{\n\tmodel.Save() // => {expected}\n}}\n'


PROJECTS = {
    "$lib": {
        "web/package.json": '{"name": "web"}',
        "web/src/lib/cash.ts": SCRIPT,
        "web/src/cash.ts": SCRIPT,
        "web/src/routes/a.ts": "import { pay } from '$lib/cash'\npay() // => web/src/lib/cash.ts:pay\n",
    },
    "scripts that are not found": {
        "package.json": '{"dependencies": {"stripe": "^1"}}',
        "cash.ts": SCRIPT,
        "a.ts": "import { pay } from 'stripe'\npay() // => !pay\n",
        "b.ts": "import { pay } from 'node:bank'\npay() // => !pay\n",
        "c.ts": "import { pay as settle } from 'unlisted'\nsettle() // => ?settle\n",
        "d.ts": "import * as bank from '@corp/bank'\nbank.pay() // => ?pay\n",
        "e.ts": "import { pay } from '#generated'\npay() // => pay\n",
        "f.ts": "export * from './missing'\n",
        "g.ts": "import { pay } from './f'\npay() // => pay\n",
    },
    "Go packages named unlike their folders": {
        "go.mod": GO_MOD,
        "go-records/a.go": GO_SAVE,
        "api/v1/a.go": GO_SAVE,
        "one/main.go": go("example.com/shop/go-records", "go-records/a.go:Save"),
        "two/main.go": go("example.com/shop/api/v1", "api/v1/a.go:Save"),
        "three/main.go": go("github.com/other/model", "!Save"),
        "four/main.go": go("github.com/unlisted/model", "?Save"),
    },
    "a replaced Go module": {
        "app/go.mod": GO_MOD + "replace github.com/other/model => ../fork // Ours for now.\n",
        "fork/a.go": GO_SAVE,
        "old/a.go": GO_SAVE,
        "app/main.go": go("github.com/other/model", "fork/a.go:Save"),
    },
    "Go with no go.mod": {
        "internal/model/a.go": GO_SAVE,
        "old/a.go": GO_SAVE,
        "main.go": go("example.com/shop/internal/model", "internal/model/a.go:Save"),
    },
    **{
        f"a Python package's folder in {name}": {
            name: text,
            "lib/cash.py": PY_PAY,
            "old/cash.py": PY_PAY,
            "a.py": "from shop.cash import pay\npay() # => lib/cash.py:pay\n",
        }
        for name, text in {
            "pyproject.toml": '[tool.setuptools.package-dir]\nshop = "lib"\n',
            "setup.py": "setup(package_dir={'shop': 'lib'})\n",
            "setup.cfg": "[options]\npackage_dir =\n    shop = lib\n",
        }.items()
    },
    "Python off the search path": {
        "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["stripe>=1", "PyYAML"]\n',
        "libs/core/python/shop/cash.py": PY_PAY,
        "tools/helpers.py": PY_PAY,
        "tools/stripe.py": PY_PAY,
        "a.py": "from shop.cash import pay\npay() # => libs/core/python/shop/cash.py:pay\n",
        "b.py": "import helpers\nhelpers.pay() # => tools/helpers.py:pay\n",
        "c.py": "import stripe, yaml, os\nstripe.pay() # => !pay\nyaml.pay() # => !pay\nos.pay() # => !pay\n",
        "d.py": "from unlisted import pay\npay() # => ?pay\n",
    },
    "declarations": {
        "cash.js": "export class Till {\n  ringUp() {}\n}\n",
        "cash.d.ts": "export declare class Till {\n  ringUp(): void\n}\nexport interface Card {\n  swipe(): void\n}\n",
        "a.ts": """import type { Card } from './cash'
function run(it, card: Card) {
  it.ringUp() // => cash.js:Till.ringUp
  card.swipe() // => cash.d.ts:Card.swipe
}
""",
        "cash.py": "class Till:\n    def ring_up(self): pass\n",
        "cash.pyi": "class Till:\n    def ring_up(self) -> None: ...\n",
        "a.py": "def run(it):\n    it.ring_up() # => cash.py:Till.ring_up\n",
    },
}


@pytest.mark.parametrize("project", PROJECTS)
def test_imports(tmp_path, project):
    check(tmp_path, PROJECTS[project])


@pytest.mark.parametrize(("module", "resolution"), [("@/money/cash", "exact"), ("@money/cash", "likely")])
def test_a_path_that_only_looks_right_is_not_exact(tmp_path, module, resolution):
    graph = graph_of(tmp_path, {"src/money/cash.ts": SCRIPT, "a.ts": f"import {{ pay }} from '{module}'\npay()\n"})
    assert [site.resolution for site in graph.calls_in(graph.files.at("a.ts"), 2, 2)] == [resolution]


def test_settings_outside_the_workspace_are_not_read(tmp_path):
    (tmp_path / "outer.json").write_text('{"compilerOptions": {"paths": {"till": ["./inner/cash.ts"]}}}')
    files = {"tsconfig.json": '{"extends": "../outer.json"}', "cash.ts": SCRIPT}
    check(tmp_path / "inner", files | {"a.ts": "import { pay } from 'till'\npay() // => ?pay\n"})


@pytest.mark.parametrize(("symbol", "path"), [("model.User", "go-records/a.go"), ("client.User", "client/model.go")])
def test_a_go_symbol_is_qualified_by_its_package(dowse, tmp_path, symbol, path):
    files = {
        "go-records/a.go": "package model\n\ntype User struct{}\n",
        "client/model.go": "package client\n\ntype User int\n",
    }
    root = write(tmp_path / "shop", files | {"go.mod": GO_MOD, ".dowse.toml": ""})
    assert dowse.json("refs", symbol, root)["subject"]["path"] == path

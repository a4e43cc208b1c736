"""Packages as pip, npm and pnpm really install them. These tests download."""

import json
import shutil
import subprocess
import sys

import pytest

from support import write


def run(folder, *command):
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr


def listed(client, root, name):
    return {each["id"]: each for each in client.do("resolve-library-id", root, libraryName=name)["results"]}


def answer(client, root, library, query):
    return client.do("query-docs", root, libraryId=library, query=query)["results"]


@pytest.fixture(scope="module", params=["npm", "pnpm"])
def install(request, tmp_path_factory):
    npm = shutil.which("npm") or pytest.fail("These tests need npm.")
    if request.param == "npm":
        return lambda root: run(root, npm, "install", "--ignore-scripts", "--no-audit")
    tools = write(tmp_path_factory.mktemp("pnpm"), {"package.json": "{}"})
    run(tools, npm, "install", "--ignore-scripts", "--no-audit", "pnpm@9")
    pnpm = shutil.which("pnpm", path=tools / "node_modules/.bin")
    options = ("--ignore-scripts", "--no-frozen-lockfile", "--store-dir", tools / "store")
    return lambda root: run(root, pnpm, "install", *options)


def test_pip(dowse, tmp_path):
    root, client = write(tmp_path / "app", {"requirements.txt": "PyYAML==6.0.2\nidna==3.7\n"}), dowse.client()
    run(root, sys.executable, "-m", "venv", "env")
    pip = (root / ("env/Scripts/python" if sys.platform == "win32" else "env/bin/python"), "-m", "pip", "install")
    run(root, *pip, "-r", "requirements.txt", "types-PyYAML==6.0.12.20240917")
    assert listed(client, root, "yaml")["/pypi/PyYAML/6.0.2"]["direct"]
    passages = answer(client, root, "yaml", "safe_load a document")
    assert "yaml.safe_load" in {each.get("import_name") for each in passages}
    assert answer(client, root, "idna", "encode a domain")[0]["version"] == "3.7"
    run(root, *pip, "idna==3.10")
    assert answer(client, root, "idna", "encode a domain")[0]["version"] == "3.10"


def test_a_javascript_monorepo(dowse, tmp_path, install):
    def manifest(name, dependencies, **more):
        return json.dumps({"name": name, "version": "1.0.0", "dependencies": dependencies, **more})

    files = {
        "package.json": manifest("app", {"debug": "4.3.4", "@types/debug": "4.1.12"}, workspaces=["apps/*"]),
        "pnpm-workspace.yaml": "packages: ['apps/*']",
        "apps/old/package.json": manifest("old", {"commander": "11.1.0"}),
        "apps/new/package.json": manifest("new", {"commander": "12.1.0"}),
    }
    root, client = write(tmp_path / "app", files), dowse.client()
    install(root)
    users = {key: each["used_by"] for key, each in listed(client, root, "commander").items()}
    assert users == {"/npm/commander/11.1.0": ["apps/old"], "/npm/commander/12.1.0": ["apps/new"]}
    assert not listed(client, root, "ms")["/npm/ms/2.1.2"]["direct"]
    assert "@types/debug" in {each["library_name"] for each in answer(client, root, "debug", "Debugger interface")}
    install(write(root, {"apps/old/package.json": manifest("old", {"commander": "12.1.0"})}))
    users = {key: each["used_by"] for key, each in listed(client, root, "commander").items()}
    assert users == {"/npm/commander/12.1.0": ["apps/new", "apps/old"]}


def test_an_editable_install(dowse, tmp_path):
    files = {
        "coin/pyproject.toml": "[project]\nname = 'coin'\nversion = '1.0'\n",
        "coin/coin/__init__.py": 'def melt():\n    """Melts a coin."""\n',
    }
    run(root := write(tmp_path / "app", files), sys.executable, "-m", "venv", "env")
    python = root / ("env/Scripts/python" if sys.platform == "win32" else "env/bin/python")
    run(root, python, "-m", "pip", "install", "-e", "./coin")
    assert answer(dowse.client(), root, "coin", "melt a coin")[0]["import_name"] == "coin.melt"

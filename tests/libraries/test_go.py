import pytest

from dowse.client.environments import HOME
from dowse.sources.gate import Gate
from dowse.sources.libraries.go import find_modules
from dowse.sources.libraries.library import Project
from platforms import HAS_LINKS, needs_links
from support import write

CODE = "package coin\n"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GOMODCACHE", str(tmp_path / "mod"))
    monkeypatch.setenv("GOENV", "off")
    monkeypatch.delenv("GOPATH", raising=False)
    return tmp_path / "mod"


@pytest.fixture
def find(tmp_path, cache):
    def find(files):
        root = write(tmp_path / "app", files)
        inventory = find_modules(Project(root, Gate(root).scan().folders))
        return {library.id: library for library in inventory.libraries}, inventory.notes

    return find


def test_required_modules_are_found_in_the_cache(find, cache):
    doc = "// Copyright.\n\n// Package coin counts\n// money. It is exact.\npackage coin\n"
    write(cache, {"github.com/!big!mint/coin/v2@v2.1.0-!r!c1/doc.go": doc, "gopkg.in/ore.v3@v3.0.1/a.go": CODE})
    required = '"github.com/BigMint/coin/v2" v2.1.0-RC1 // why\n gopkg.in/ore.v3 v3.0.1 // indirect\n'
    absent = "require example.org/a v1.0.0\nrequire example.org/b v1.0.0\nexclude example.org/c v1.0.0\n"
    found, notes = find({"go.mod": f"module shop\nrequire (\n{required})\n{absent}"})
    coin, ore = found.values()
    assert coin.id == "/go/github.com/BigMint/coin/v2/v2.1.0-RC1" and coin.is_direct and not ore.is_direct
    assert (coin.summary, coin.repository, ore.aliases) == ("Package coin counts money", "BigMint/coin", ("ore",))
    assert len(notes) == 1 and "2 required Go modules" in notes[0]


@pytest.mark.parametrize("setting", [HOME, "GOPATH", "GOENV"])
def test_where_the_cache_lies(find, tmp_path, monkeypatch, setting):
    monkeypatch.delenv("GOMODCACHE")
    write(tmp_path, {"go/pkg/mod/example.org/coin@v1.0.0/a.go": CODE, "env": f"GOPATH={tmp_path / 'go'}\n"})
    monkeypatch.setenv(setting, str(tmp_path / {HOME: "", "GOPATH": "go", "GOENV": "env"}[setting]))
    assert list(find({"go.mod": "require example.org/coin v1.0.0"})[0]) == ["/go/example.org/coin/v1.0.0"]


def test_vendored_modules_count_only_at_the_required_version(find):
    files = {"vendor/modules.txt": "# example.org/coin v1.0.0\n## explicit\n", "vendor/example.org/coin/a.go": CODE}
    assert find(files | {"go.mod": "require example.org/coin v1.0.0"})[0]
    assert not find({"go.mod": "require example.org/coin v1.10.0"})[0]


def test_replacements(find, cache):
    write(cache, {f"example.org/{name}/a.go": CODE for name in ("coin@v1.0.0", "fork@v1.5.0", "fork@v1.6.0")})
    required = "require example.org/coin v1.0.0\nreplace example.org/coin v0.9.0 => example.org/fork v9.0.0\n"
    found, _ = find(
        {"a/go.mod": required, "b/go.mod": required + "replace example.org/coin => example.org/fork v1.5.0"}
    )
    assert {it.folder.name: it.users for it in found.values()} == {"coin@v1.0.0": ("a",), "fork@v1.5.0": ("b",)}
    found, _ = find({"go.work": "use (\n./a\n./b\n)\nreplace example.org/coin => example.org/fork v1.6.0"})
    assert {key: it.users for key, it in found.items()} == {"/go/example.org/coin/v1.6.0": ("a", "b")}


def test_a_replacing_folder_keeps_the_rules_of_its_workspace(find):
    files = {"coin/a.go": CODE, "coin/private.go": CODE, ".dowseignore": "private.go"}
    found, _ = find(files | {"shop/go.mod": "require coin v0.0.0\nreplace coin => ../coin"})
    assert found["/go/coin/local"].parts == ("a.go",)


@pytest.mark.parametrize(
    "source",
    ["../private", "{}/private", pytest.param("./link", marks=needs_links), "example.org/../../private v1.0.0"],
)
def test_a_replacement_cannot_lead_elsewhere(find, cache, tmp_path, source):
    write(tmp_path, dict.fromkeys(("private/a.go", "private@v1.0.0/a.go", "app/a.go", "mod/example.org/a.go"), CODE))
    if HAS_LINKS:
        (tmp_path / "app/link").symlink_to(tmp_path / "private")
    replace = f"replace example.org/coin => {source.format(tmp_path)}"
    assert find({"go.mod": f"require example.org/coin v1.0.0\n{replace}"})[0] == {}


def test_links_and_malformed_lines_are_passed_over(find, cache, tmp_path):
    write(tmp_path, {"private/a.go": CODE, "mod/example.org/ore@v1.0.0/a.go": CODE})
    if HAS_LINKS:
        (cache / "example.org/coin@v1.0.0").symlink_to(tmp_path / "private")
    lines = "example.org/coin v1.0.0\nexample.org/ore v1.0.0/..\nalone\nexample.org/ore v1.0.0\n"
    assert list(find({"go.mod": f"replace =>\nrequire (\n{lines}"})[0]) == ["/go/example.org/ore/v1.0.0"]

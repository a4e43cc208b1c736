import pytest

from dowse.sources.gate import Gate
from dowse.sources.libraries.cargo import find_crates
from dowse.sources.libraries.library import Project
from platforms import needs_links, set_home
from support import write

CRATES_IO = "registry+https://github.com/rust-lang/crates.io-index"
SOURCES = "registry/src/index.crates.io-1949cf8c6b5b557f"


def entry(name, version, source=CRATES_IO, needs=()):
    origin = f'source = "{source}"\n' if source else ""
    return f'[[package]]\nname = "{name}"\nversion = "{version}"\n{origin}dependencies = {list(needs)}\n'


def crate(folder, name, version, more=""):
    return {f"{folder}/Cargo.toml": f'[package]\nname = "{name}"\nversion = "{version}"\n{more}'}


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("CARGO_HOME", str(tmp_path / "cargo"))
    return tmp_path / "cargo"


@pytest.fixture
def find(tmp_path, home):
    def find(files):
        root = write(tmp_path / "app", files)
        inventory = find_crates(Project(root, Gate(root).scan().folders))
        return {library.id: library for library in inventory.libraries}, inventory.notes

    return find


def test_locked_versions_are_found_with_their_users(find, home):
    about = (
        'description = """Coins\n and notes"""\nrepository = "https://github.com/mint/coin.git"\n[lib]\nname = "cash"'
    )
    for name, version in (("coin", "1.0.0"), ("coin", "2.0.0"), ("coin", "3.0.0"), ("metal", "0.1.0")):
        write(home, crate(f"{SOURCES}/{name}-{version}", name, version, about))
    lock = entry("old", "0.1.0", "", ["coin 1.0.0"]) + entry("new", "0.1.0", "", [f"coin 2.0.0 ({CRATES_IO})", "old"])
    lock += entry("coin", "1.0.0", needs=["metal"]) + entry("coin", "2.0.0") + entry("metal", "0.1.0")
    found, notes = find({"Cargo.lock": lock} | crate("a/old", "old", "0.1.0") | crate("new", "new", "0.1.0"))
    assert {key: (it.is_direct, it.users) for key, it in found.items()} == {
        "/cargo/coin/1.0.0": (True, ("a/old",)),
        "/cargo/coin/2.0.0": (True, ("new",)),
        "/cargo/metal/0.1.0": (False, (".",)),
    }
    coin = found["/cargo/coin/2.0.0"]
    assert (coin.summary, coin.repository, coin.aliases, notes) == ("Coins and notes", "mint/coin", ("cash",), [])


def test_the_default_home_and_a_changed_lock(find, tmp_path, monkeypatch):
    monkeypatch.delenv("CARGO_HOME")
    set_home(monkeypatch, tmp_path)
    for version in ("1.0.0", "1.10.0"):
        write(tmp_path / ".cargo", crate(f"{SOURCES}/coin-{version}", "coin", version))
        assert list(find({"Cargo.lock": entry("coin", version)})[0]) == [f"/cargo/coin/{version}"]


def test_vendored_crates_count_only_at_the_locked_version(find):
    files = crate("vendor/coin", "coin", "2.0.0") | crate("vendor/coin-1.0.0", "coin", "1.0.0")
    files["vendor/coin/Cargo.lock"] = entry("unrelated", "1.0.0")
    found, notes = find(files | {"Cargo.lock": "".join(entry("coin", f"{major}.0.0") for major in range(1, 5))})
    assert [library.folder.name for library in found.values()] == ["coin-1.0.0", "coin"]
    assert len(notes) == 1 and "2 locked crates" in notes[0] and "cargo fetch" in notes[0]


def test_git_checkouts_and_other_registries(find, home):
    for commit in ("abcdef1", "1234567"):
        write(home, crate(f"git/checkouts/mint-0011223344556677/{commit}/crates/coin", "coin", "1.0.0"))
    write(home, crate(f"{SOURCES}/bank-1.0.0", "bank", "1.0.0"))
    write(home, crate("registry/src/own.example.org-0011223344556677/bank-1.0.0", "bank", "1.0.0"))
    lock = entry("coin", "1.0.0", f"git+https://example.org/us/mint.git?branch=a/b#abcdef1{'0' * 33}")
    found, _ = find({"Cargo.lock": lock + entry("bank", "1.0.0", "sparse+https://own.example.org/index/")})
    assert found["/cargo/coin/1.0.0"].folder.parts[-3:] == ("abcdef1", "crates", "coin")
    assert found["/cargo/bank/1.0.0"].folder.parent.name.startswith("own.")


@needs_links
def test_neither_names_nor_links_lead_elsewhere(find, home, tmp_path):
    write(tmp_path, crate("private/coin-1.0.0", "coin", "1.0.0") | {"app/main.rs": ""})
    write(home, crate(f"{SOURCES}/metal-1.0.0", "metal", "1.0.0"))
    (home / SOURCES / "coin-1.0.0").symlink_to(tmp_path / "private/coin-1.0.0")
    (tmp_path / "app/vendor").symlink_to(tmp_path / "private")
    lock = entry("coin", "1.0.0") + entry("../../../../private/coin", "1.0.0") + entry("metal", "1.0.0/..")
    assert find({"Cargo.lock": lock})[0] == {}


def test_broken_metadata_hides_nothing_else(find, home):
    write(home, {f"{SOURCES}/coin-1.0.0/Cargo.toml": "[package]\nname = "})
    found, notes = find(
        {"a/Cargo.lock": "[[package", "b/Cargo.lock": "[[package]]\nname = 1\n" + entry("coin", "1.0.0")}
    )
    assert list(found) == ["/cargo/coin/1.0.0"] and len(notes) == 1

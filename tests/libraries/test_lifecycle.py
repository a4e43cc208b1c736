"""Libraries through the real daemon, with Cargo's layout standing for every ecosystem's."""

import shutil
from pathlib import Path

import pytest

from dowse.core.errors import DowseError
from dowse.sources.libraries import naming
from dowse.sources.libraries.library import Library
from support import Installation, paths, write

SOURCES = "cargo/registry/src/index.crates.io-1949cf8c6b5b557f"


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libraries")
    caches = {"CARGO_HOME": str(folder / "cargo"), "GOMODCACHE": str(folder / "mod")}
    installation = Installation(folder / "home", **caches).without_model()
    yield installation
    installation.stop()


@pytest.fixture
def client(machine):
    client = machine.client()
    yield client
    client.close()


@pytest.fixture
def project(machine, tmp_path):
    def project(folder, name, version, files=None):
        code = f"/// Melts a coin down.\npub fn melt_{version[0]}() {{}}\n"
        write(machine.home.parent / SOURCES / f"{name}-{version}", {"src/lib.rs": code} | (files or {}))
        lock = f'[[package]]\nname = "{name}"\nversion = "{version}"\nsource = "sparse+https://example.org/"\n'
        return write(tmp_path / folder, {"Cargo.lock": lock, ".dowse.toml": "", "main.rs": "fn main() {}\n"})

    return project


def ask(client, root, library, query="melt a coin"):
    return client.do("query-docs", root, libraryId=library, query=query)


def answer(client, root, library):
    first = ask(client, root, library)["results"][0]
    return first["version"], first["symbol"]


def shelves(machine):
    return set((machine.home / "library-indexes").glob("*/"))


def test_each_project_gets_its_version_and_an_upgrade_shows_at_once(client, project):
    old, new = project("old", "coin", "1.0.0"), project("new", "coin", "2.0.0")
    assert [answer(client, root, "coin") for root in (old, new)] == [("1.0.0", "melt_1"), ("2.0.0", "melt_2")]
    assert answer(client, project("old", "coin", "3.0.0"), "coin") == ("3.0.0", "melt_3")


def test_one_version_is_shared_and_pruned_with_its_last_user(machine, client, project):
    first, second, kept = project("a", "ore", "1.0.0"), project("b", "ore", "1.0.0"), project("c", "gem", "1.0.0")
    client.do("prune")
    ask(client, kept, "gem")
    before = shelves(machine)
    assert ask(client, first, "ore")["index"]["library"] == ask(client, second, "ore")["index"]["library"]
    shutil.rmtree(first)
    assert client.do("prune")["dropped_libraries"] == []
    assert len(shelves(machine) - before) == 1
    project("b", "ore", "2.0.0")
    assert client.do("prune")["dropped_libraries"] == ["/cargo/ore/1.0.0"]
    assert shelves(machine) == before and answer(client, kept, "gem") == ("1.0.0", "melt_1")


def test_a_secret_is_masked_and_nothing_is_run(machine, client, project, tmp_path):
    token, ran = "ghp_" + "x7Kq2mV9pL4nR8sT1wY6zB3cD5fG0hJaEuIo", tmp_path / "ran"
    files = {
        "src/keys.rs": f'/// Melts a coin remotely.\npub fn remote() {{ login("{token}"); }}\n',
        "build.rs": f'fn main() {{ std::fs::write("{ran}", ""); }}\n',
        ".env": f"MELT_COIN={token}\n",
    }
    root = project("app", "vault", "1.0.0", files)
    write(root, {"vendor/vault/__init__.py": f"open({str(ran)!r}, 'w')\n"})
    reply = ask(client, root, "vault", "melt a coin remote login")
    assert "src/lib.rs" in paths(reply) and token not in str(reply)
    client.do("prune")
    assert token[4:].lower().encode() not in machine.stored_bytes().lower() and not ran.exists()


@pytest.mark.parametrize("wanted", ["absent", "/cargo/tin/9.0.0", "tin@9.0.0", "/cargo", "/npm/tin/1.0.0", "/../.."])
def test_errors_say_what_is_installed(client, project, wanted):
    with pytest.raises(DowseError, match=r"Installed.*/cargo/tin/1\.0\.0"):
        ask(client, project("app", "tin", "1.0.0"), wanted)


def test_go_modules_answer(machine, client, tmp_path):
    code = "package coin\n\n// Melt melts a coin down.\nfunc Melt() {}\n"
    write(machine.home.parent, {"mod/example.org/!mint/coin@v1.2.0/coin.go": code})
    root = write(tmp_path, {"go.mod": "require example.org/Mint/coin v1.2.0\n", "copy/coin.go": code})
    assert answer(client, root, "coin") == ("v1.2.0", "Melt")
    write(root, {"go.mod": "require example.org/Mint/coin v1.2.0\nreplace example.org/Mint/coin => ./copy\n"})
    assert answer(client, root, "coin") == ("local", "Melt")


def test_added_docs_outlive_upkeep_and_their_source(machine, client, project, tmp_path):
    root, guide = project("app", "tin", "1.0.0"), write(tmp_path / "guide", {"a.md": "# Coins\n\nMelt a coin.\n"})
    client.do("add_library", name="handbook", folder=str(guide), version="2")
    assert answer(client, root, "handbook") == ("2", "Coins")
    write(guide, {"a.md": "# Furnace\n\nMelt a coin.\n"})
    client.do("add_library", name="handbook", folder=str(guide), version="2")
    shutil.rmtree(guide)
    client.do("clear_index", root)
    client.do("prune")
    assert answer(client, root, "/docs/handbook/2") == ("2", "Furnace")
    before = shelves(machine)
    client.do("remove_library", name="handbook")
    assert len(before - shelves(machine)) == 1
    with pytest.raises(DowseError, match="not installed"):
        ask(client, root, "handbook")


def test_a_confined_client_cannot_add_docs(machine, tmp_path):
    agent = machine.client(roots=[write(tmp_path, {"a.md": "Text\n"})])
    with pytest.raises(DowseError):
        agent.do("add_library", name="guide", folder=str(tmp_path))
    agent.close()


INSTALLED = [
    Library("pypi", "PyYAML", "6.0.2", Path(), aliases=("yaml",), repository="yaml/pyyaml"),
    Library("npm", "next", "14.2.0", Path(), repository="vercel/next.js"),
    Library("npm", "@tanstack/react-query", "5.0.0", Path()),
    Library("cargo", "serde_json", "1.0.1", Path()),
    Library("go", "github.com/go-chi/chi/v5", "v5.1.0", Path(), aliases=("chi",), repository="go-chi/chi"),
]


@pytest.mark.parametrize(
    ("position", "spellings"),
    [
        (0, "pyyaml yaml /pypi/pyyaml /pypi/pyyaml/6.0.2 PyYAML==6.0.2 /yaml/pyyaml"),
        (1, "Next.js nextjs next@14.2.0 /vercel/next.js /vercel/next.js/v14.2.0"),
        (2, "@tanstack/react-query react-query /npm/@tanstack/react-query /npm/@tanstack/react-query/5.0.0"),
        (3, "serde-json /cargo/serde_json"),
        (4, "chi /go-chi/chi github.com/go-chi/chi/v5 /go/github.com/go-chi/chi/v5 github.com/go-chi/chi"),
    ],
)
def test_names_and_ids_are_forgiving(position, spellings):
    assert {naming.choose(INSTALLED, spelling)[0] for spelling in spellings.split()} == {INSTALLED[position]}


def test_a_misspelling_is_offered_but_never_chosen():
    assert naming.matching(INSTALLED, "serde_jsno") == [INSTALLED[3]]
    with pytest.raises(DowseError, match="near: /cargo/serde_json"):
        naming.choose(INSTALLED, "serde_jsno")


def test_one_option_among_many_is_found_and_shown_by_itself(client, project):
    options = [
        f"/// * `knob_{n}` - {'Turns a wheel a little further than the last one did. ' * 3}\n" for n in range(30)
    ]
    options[17] = f"/// * `shine` - Polishes the brass until it gleams. {'It takes a soft cloth. ' * 5}\n"
    source = f"/// Sets up the mint.\n///\n{''.join(options)}pub fn configure() {{}}\n"
    root = project("options", "mint", "1.0.0", {"src/setup.rs": source})
    first = ask(client, root, "mint", "polish brass")["results"][0]
    assert (first["symbol"], first["start_line"], first["end_line"]) == ("configure", 20, 20)


def test_public_names_that_do_not_fit_are_listed(client, project):
    doc = f"/// Stamps a coin. {'The die comes down hard. ' * 8}"
    source = "".join(f"{doc}{n}\npub fn stamp_{n}() {{}}\n\n{doc}{n}\nfn hidden_{n}() {{}}\n\n" for n in range(20))
    root = project("many", "press", "1.0.0", {"src/stamps.rs": source})
    reply = client.do("query-docs", root, libraryId="press", query="stamp a coin", maxTokens=500)
    assert len(reply["related"]) > 5
    assert all(name.startswith(("stamp_", "melt_")) for name in reply["related"])
    assert not set(reply["related"]) & {result["symbol"] for result in reply["results"]}


def test_an_error_says_why_a_required_library_is_missing(keyword_host, tmp_path):
    project = write(tmp_path / "project", {"go.mod": "module shop\n\nrequire example.org/absent v1.0.0\n"})
    with pytest.raises(DowseError, match="go mod download"):
        keyword_host.do("query-docs", project, libraryId="absent", query="use")

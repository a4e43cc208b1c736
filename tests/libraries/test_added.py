import pytest

from dowse.core import places
from dowse.core.errors import DowseError
from dowse.sources.libraries import added
from platforms import HAS_LINKS
from support import write


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("DOWSE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def guide(tmp_path):
    return write(tmp_path / "guide", {"start.md": "# Start\n"})


def held():
    return {
        library.id: sorted(file.name for file in library.folder.rglob("*") if file.is_file())
        for library in added.find_added().libraries
    }


def test_only_docs_that_the_gate_admits_are_copied(guide, tmp_path):
    others = ("a/b.mdx", "c.rst", "llms.txt", "notes.txt", "run.py", ".env.md", "draft.md", "../outside.md")
    write(guide, dict.fromkeys(others, "Text\n") | {".gitignore": "draft.md"})
    if HAS_LINKS:
        (guide / "link.md").symlink_to(tmp_path / "outside.md")
    assert added.add("guide", guide)[1:] == (4, 1 if HAS_LINKS else 0)
    assert held() == {"/docs/guide/latest": ["b.mdx", "c.rst", "llms.txt", "start.md"]}


def test_adding_again_replaces_that_version_only(guide, home):
    added.add("guide", guide, "1")
    added.add("guide", guide, "2")
    (guide / "start.md").rename(guide / "next.md")
    added.add("guide", guide, "2")
    assert held() == {"/docs/guide/1": ["start.md"], "/docs/guide/2": ["next.md"]}
    assert len(list(home.rglob("*.md"))) == 2
    assert [library.id for library in added.remove("Guide", "1")] == ["/docs/guide/1"]
    with pytest.raises(DowseError, match="Added: /docs/guide/2"):
        added.remove("guide", "1")
    added.remove("guide")
    assert held() == {} and not list(home.rglob("*.md"))


def test_a_failed_copy_leaves_the_last_one(guide, home, monkeypatch):
    def fail(*_, **__):
        raise OSError(28, "No space left on device")

    added.add("guide", guide)
    monkeypatch.setattr(places, "write_whole", fail)
    with pytest.raises(DowseError, match="No space"):
        added.add("guide", write(guide, {"more.md": "More\n"}))
    assert held() == {"/docs/guide/latest": ["start.md"]} and len(list(home.rglob("*.md"))) == 1


@pytest.mark.parametrize(("name", "version"), [("", ""), ("../up", ""), ("a/b", ""), ("a\n", ""), ("a", "../1")])
def test_bad_names_are_refused(guide, name, version):
    with pytest.raises(DowseError, match="must start with"):
        added.add(name, guide, version)


def test_folders_without_docs_are_refused(tmp_path):
    with pytest.raises(DowseError, match="not a folder"):
        added.add("guide", tmp_path / "absent")
    with pytest.raises(DowseError, match="holds no Markdown"):
        added.add("guide", write(tmp_path / "code", {"run.py": "pass\n"}))
    assert held() == {}


def test_a_later_format_is_left_alone_and_hides_no_other(guide):
    record = added.add("later", guide).library.folder.parent / "docs.json"
    record.write_text(record.read_text().replace('"format":1', '"format":2'))
    added.add("guide", guide)
    assert list(held()) == ["/docs/guide/latest"] and added.find_added().notes and record.exists()

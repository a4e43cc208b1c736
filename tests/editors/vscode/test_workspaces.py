import json

from playwright.sync_api import expect

from support import LIBRARY, until, write


def test_a_workspace_cannot_choose_the_executable(window, editor, project):
    [command] = until(editor.language_servers).values()
    assert str(editor.folder / "bin/dowse") in command
    assert not (project.parent / "impostor-ran").exists()


def test_folders_come_and_go_without_a_reload(editor, dowse, tmp_path):
    def set_folders(*names):
        write(tmp_path, {"all.code-workspace": json.dumps({"folders": [{"path": name} for name in names]})})

    def finds_cover():
        window.search("rotate an image")
        until(window.rows)
        labels = [label for label, _ in window.rows()]
        window.press("Escape")
        return "turnCover" in labels

    write(tmp_path, LIBRARY | {"notes/plan.md": "# Plan\nAdd an image to each book.\n"})
    set_folders("lending", "notes")
    with editor.open(tmp_path / "all.code-workspace") as window:
        assert not finds_cover()
        set_folders("lending", "notes", "web")
        until(finds_cover)
        set_folders("lending", "notes")
        until(lambda: not finds_cover())


def test_a_restart_with_no_folder_says_so(editor, tmp_path):
    write(tmp_path, {"empty.code-workspace": json.dumps({"folders": []})})
    with editor.open(tmp_path / "empty.code-workspace", starts_dowse=False) as window:
        expect(window.side_view).to_contain_text("not yet added a folder")
        window.run("Dowse: Restart Server")
        expect(window.notifications).to_contain_text("No folder is open")
        expect(window.notifications.get_by_role("button", name="Open Folder")).to_be_visible()

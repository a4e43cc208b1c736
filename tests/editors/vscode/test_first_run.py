import json
import sys
from pathlib import Path

from playwright.sync_api import expect

from editors.vscode.launch import CodeServer
from support import DOWSE, until, write


def test_a_first_run_builds_its_own_environment(browser, own_dowse, library, tmp_path):
    programs = [Path(DOWSE).with_name("uv"), Path(sys.base_prefix, "bin/python3")]
    with CodeServer(browser, tmp_path / "editor", own_dowse, programs) as editor, editor.open(library) as window:
        [command] = until(editor.language_servers, 300).values()
        assert Path(command[0]).is_relative_to(editor.folder / "data")
        until(lambda: own_dowse.json("status", library)["index"]["state"] == "indexed", 180)
        window.search("deliver a message to a reader's inbox")
        window.expect_first_row("notify_member")
        expect(window.notifications).to_have_count(0)


def test_without_uv_or_python_one_message_says_so_and_the_setting_mends_it(browser, dowse, library, tmp_path):
    with CodeServer(browser, tmp_path / "editor", dowse, programs=[]) as editor, editor.open(library) as window:
        expect(window.notifications).to_have_count(1)
        expect(window.notifications).to_contain_text("Install uv")
        write(editor.folder, {"data/Machine/settings.json": json.dumps({"dowse.path": DOWSE})})
        [command] = until(editor.language_servers).values()
        assert DOWSE in command

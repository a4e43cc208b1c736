import json
import re
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from editors.vscode.launch import CodeServer
from editors.vscode.probing import probe
from support import DOWSE, until, write

USE_WHAT_IS_LEFT = """
import sys, lancedb
from dowse.extract.grammars import parse
from dowse.languages.table import LANGUAGES

for language in LANGUAGES:
    parse(language, b"a", float("inf"))
table = lancedb.connect(sys.argv[1]).create_table("vectors", [{"key": "a", "vector": [1.0]}])
assert table.search().where("key = 'a'").to_arrow().num_rows == 1
"""


def test_nothing_starts_before_trust_and_then_a_first_run_builds_its_own_environment(
    browser, own_dowse, library, tmp_path
):
    programs = [Path(DOWSE).with_name("uv"), Path(sys.base_prefix, "bin/python3")]
    settings = {"security.workspace.trust.startupPrompt": "never"}
    editor = CodeServer(browser, tmp_path / "editor", own_dowse, programs, settings, asks_for_trust=True)
    editor.install_probe()
    storage = editor.folder / "data/User/globalStorage/dowse.dowse"
    with editor, editor.open(library) as window:
        expect(window.page.locator("[id='status.workspaceTrust']")).to_contain_text("Restricted Mode", timeout=180_000)
        # The probe's answer shows that extensions have started.
        assert probe(window, tmp_path) == {"isTrusted": False, "isActive": False, "tools": []}
        assert not (storage.exists() or editor.language_servers() or window.status.count())

        # An earlier release left its environment here, and agents were given a path into it.
        write(storage, {"server/bin/dowse": "the earlier release"})
        window.run("Workspaces: Manage Workspace Trust")
        window.page.locator(".workspace-trust-editor").get_by_role("button", name="Trust", exact=False).first.click()
        progress = re.compile(r"MB on disk.*([1-9]\d* MB fetched|trimming)")
        expect(window.notifications.filter(has_text=progress)).to_be_visible(timeout=300_000)
        [command] = until(editor.language_servers, 600).values()
        [version] = storage.glob("server-*")
        assert Path(command[0]).is_relative_to(version)
        assert (storage / "server/bin/dowse").samefile(version / "bin/dowse")

        until(lambda: own_dowse.json("status", library)["index"]["state"] == "indexed", 180)
        window.search("deliver a message to a reader's inbox")
        window.expect_first_row("notify_member")
        expect(window.notifications).to_have_count(0)

    [site] = version.glob("lib/*/site-packages")
    assert not [*site.glob("tree_sitter_language_pack/bindings/cobol*"), *site.glob("pyarrow/*arrow_flight*")]
    subprocess.run([version / "bin/python", "-c", USE_WHAT_IS_LEFT, tmp_path / "store"], check=True)


def test_without_uv_or_python_one_message_says_so_and_the_setting_mends_it(browser, dowse, library, tmp_path):
    with CodeServer(browser, tmp_path / "editor", dowse, programs=[]) as editor, editor.open(library) as window:
        expect(window.notifications.filter(has_text="Install uv")).to_be_visible()
        expect(window.notifications).to_have_count(1)
        write(editor.folder, {"data/Machine/settings.json": json.dumps({"dowse.path": DOWSE})})
        [command] = until(editor.language_servers).values()
        assert DOWSE in command

from playwright.sync_api import expect

from editors.vscode.window import ROWS
from support import has_ended, until, write


def pick(window, entry):
    window.status.click()
    window.page.locator(ROWS).filter(has=window.page.locator(".label-name", has_text=entry)).click()


def test_the_menu_has_every_entry(window):
    window.status.click()
    for entry in ["Reindex", "Pause", "Clear", "Why", "Connect", "Log"]:
        expect(window.page.locator(f"{ROWS} .label-name", has_text=entry)).to_be_visible()


def test_pause_and_resume(window, dowse, project):
    pick(window, "Pause")
    until(lambda: dowse.json("status", project)["index"]["paused"])
    expect(window.status).to_contain_text("paused", ignore_case=True)
    pick(window, "Resume")
    until(lambda: not dowse.json("status", project)["index"]["paused"])


def test_why_a_file_is_not_indexed(window, project):
    write(project, {"drafts/sketch.py": "x = 1\n"})
    window.open_file("sketch.py")
    pick(window, "Why")
    expect(window.notifications).to_contain_text(".dowseignore")
    window.run("Notifications: Clear All Notifications")


def test_clear_asks_first_and_reindex_builds_again(window, dowse, project):
    def state():
        return dowse.json("status", project)["index"]["state"]

    pick(window, "Clear")
    confirm = window.page.locator(".monaco-dialog-box").get_by_role("button", name="Clear")
    expect(confirm).to_be_visible()
    assert state() == "indexed"
    confirm.click()
    until(lambda: state() == "not_found")
    pick(window, "Reindex")
    until(lambda: state() == "indexed")


def test_restart_starts_the_daemon_afresh(window, dowse):
    daemon = dowse.daemon()
    pick(window, "Restart")
    until(lambda: has_ended(daemon))
    window.search("notify_member")
    window.expect_first_row("notify_member")

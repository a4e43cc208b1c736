from playwright.sync_api import expect

from editors.vscode.launch import TERMINAL_TEXT
from support import write

TRACE = """Traceback (most recent call last):
  File "/srv/app/lending/mail.py", line 6, in notify_member
    with smtplib.SMTP("localhost") as relay:
ConnectionRefusedError: [Errno 111] Connection refused
"""


def expect_the_code(window):
    expect(window.title).to_contain_text("Code Behind the Report")
    window.expect_first_row("notify_member")
    window.press("Escape")


def test_a_selected_report(window, project):
    write(project, {"drafts/crash.txt": TRACE})
    window.open_file("crash.txt")
    window.press("Control+a")
    window.press("Shift+F10")
    window.click_menu("Find Code Behind the Selected Report")
    expect_the_code(window)


def test_a_copied_report_that_is_too_long_is_cut(window):
    window.copy(TRACE + "retrying\n" * 12_000)
    window.run("Dowse: Find Code Behind the Copied Report")
    expect(window.title).to_contain_text("the first 100,000 characters")
    expect_the_code(window)


def test_a_report_in_the_terminal(window):
    window.copy("mine")
    window.run("Terminal: Create New Terminal")
    expect(window.page.locator(".terminal-wrapper.active")).to_contain_text(TERMINAL_TEXT)
    window.run("Terminal: Select All")
    window.run("Dowse: Find Code Behind the Terminal Selection")
    expect(window.input).to_have_value(TERMINAL_TEXT)
    expect_the_code(window)
    assert window.clipboard() == "mine"
    window.run("Terminal: Kill All Terminals")

import json

import pytest
from playwright.sync_api import expect

from support import until, write

CALLER = "def {0}(days):\n    return late_charge(days, '{0}')\n"


def notebook(*cells):
    cells = [{"cell_type": "code", "metadata": {}, "outputs": [], "source": [source]} for source in cells]
    return json.dumps({"cells": cells, "metadata": {"language_info": {"name": "python"}}, "nbformat": 4})


@pytest.fixture
def keep(window, project):
    """Adds a file, and keeps the line in it that has a text. Gives that line's row."""
    made = []

    def keep(name, content, text, meanwhile=None):
        made.append(write(project, {name: content}) / name)
        window.run("Dowse: Search Text")
        expect(window.keep_button).to_be_visible()
        window.input.fill(text)
        expect(window.title).to_contain_text("1 line")
        if meanwhile:
            write(project, {name: meanwhile})
        window.keep_button.click()
        expect(window.side_view).to_contain_text(f"“{text}”: 1 line")
        return window.side_level(2)

    yield keep
    for file in made:
        for renamed in project.rglob(f"{file.stem}*"):
            renamed.unlink()


def test_a_row_follows_typing_and_undo(window, keep):
    row = keep("typed.py", CALLER.format("renew"), "'renew'")
    window.open_file("typed.py")
    window.go_to_line(1)
    window.page.keyboard.insert_text("# padding\n" * 30)
    expect(row).to_contain_text("32: return late_charge")
    row.click()
    window.expect_place("typed.py", 32)

    window.go_to_line(32)
    window.press("Control+Shift+K")
    expect(row).to_contain_text("(gone)")
    window.go_to_line(5)
    row.click()
    expect(window.notifications).to_contain_text("no longer in typed.py")
    window.expect_place("typed.py", 5)
    window.run("Notifications: Clear All Notifications")

    window.go_to_line(1)
    window.press("Control+z")
    expect(row).not_to_contain_text("(gone)")
    window.tidy()
    expect(row).to_have_text("2: return late_charge(days, 'renew')")


def test_a_row_follows_another_programs_changes(window, keep, project):
    text = CALLER.format("reserve")
    row = keep("rewritten.py", text, "'reserve'")
    write(project, {"rewritten.py": CALLER.format("other") + "\n\n" + text.replace("'", '"')})
    expect(row).to_contain_text('6: return late_charge(days, "reserve")')
    row.click()
    window.expect_place("rewritten.py", 6)

    write(project, {"rewritten.py": "\n" * 10 + text})
    expect(row).to_contain_text("12: return")
    row.click()
    window.expect_place("rewritten.py", 12)

    (project / "rewritten.py").rename(project / "lending/rewritten_too.py")
    expect(window.side_level(1)).to_contain_text("lending/rewritten_too.py")
    row.click()
    window.expect_place("rewritten_too.py", 12)

    (project / "lending/rewritten_too.py").unlink()
    expect(row).to_contain_text("(gone)")


def test_a_row_takes_no_lookalike_for_its_deleted_file_and_returns_with_the_file(window, keep, project):
    head = "".join(f"import module_{number}\n" for number in range(20))
    text = head + CALLER.format("waive")
    row = keep("switched.py", text, "'waive'")
    write(project, {"switched_twin.py": head + CALLER.format("forgive")})
    (project / "switched.py").unlink()
    expect(row).to_contain_text("(gone)")

    write(project, {"switched_copy.py": text})
    expect(window.side_level(1)).to_contain_text("switched_copy.py")
    write(project, {"switched.py": text})
    expect(window.side_level(1)).to_contain_text("switched.py")
    row.click()
    window.expect_place("switched.py", 22)


def test_results_are_kept_though_the_file_on_view_cannot_be_shown_again(window, project):
    (project / "drafts").mkdir(exist_ok=True)
    (project / "drafts/barcodes.bin").write_bytes(bytes(range(8)) * 100)
    window.choose("barcodes.bin", "barcodes.bin")
    expect(window.page.locator(".editor-instance")).to_contain_text("binary")
    window.search("notify_member")
    window.expect_first_row("notify_member")
    expect(window.tab).to_have_text("mail.py")
    window.keep_button.click()
    expect(window.side_view).to_contain_text("“notify_member”")
    expect(window.tab).to_have_text("barcodes.bin")
    window.run("View: Close All Editors")


def test_a_deleted_or_renamed_file_leaves_the_results_once_its_tab_is_closed(window, project):
    write(project, {"pulped.py": "ex_libris = 1\n", "rebound.py": "ex_libris = 2\n"})
    for name in ("pulped.py", "rebound.py"):
        window.open_file(name)
    (project / "pulped.py").unlink()
    renamed = (project / "rebound.py").rename(project / "rebound_too.py")
    window.run("View: Close All Editors")

    def finds_only_the_new_name():
        window.press("Escape")
        window.run("Dowse: Search Text")
        expect(window.keep_button).to_be_visible()
        window.input.fill("ex_libris")
        expect(window.title).to_contain_text("line")
        return window.rows() == [("ex_libris = 2", "rebound_too.py:1")]

    until(finds_only_the_new_name)
    window.press("Escape")
    renamed.unlink()


def test_a_row_follows_a_change_made_while_the_picker_was_open(keep):
    text = CALLER.format("recall")
    expect(keep("slipped.py", text, "'recall'", meanwhile="\n" * 5 + text)).to_contain_text("7: return")


def test_a_row_follows_its_notebook_cell(keep, project):
    row = keep("sums.ipynb", notebook("tally = 1\n"), "tally")
    expect(row).to_contain_text("cell 1:1")
    write(project, {"sums.ipynb": notebook("import math\n", "# Counts.\ntally = 1\n")})
    expect(row).to_contain_text("cell 2:2")


def test_files_of_one_name_keep_their_own_rows_from_list_to_list(window, project):
    names = ["north", "south"]
    write(project, {f"{name}/branch.py": f"def open_{name}_branch():\n    return '{name}'\n" for name in names})
    for name in names:
        window.search(f"open_{name}_branch")
        window.expect_first_row(f"open_{name}_branch")
        window.keep_button.click()
        expect(window.side_view).to_contain_text(f"“open_{name}_branch”")
        until(lambda name=name: [name in row for row in window.side_texts()[:2]] == [True, True])
        # The next list's first file must not inherit this.
        window.side_level(1).filter(has_text=name).click()
        expect(window.side_level(2).filter(has_text=f"open_{name}_branch")).to_have_count(0)
    for name in names:
        (project / name / "branch.py").unlink()

from pathlib import PurePath

from playwright.sync_api import expect

from editors.vscode.launch import paused
from support import until, write

EMAIL = "deliver a message to a reader's inbox"


def test_rows_keep_the_order_of_dowse(window, dowse, project):
    # Left alone, VS Code hides the rows whose label lacks the text, or moves them below those that have it.
    for query in ["money owed for a late book", "over", "an"]:
        hits = dowse.json("search", query, project, "--limit", 50)["results"]
        expected = [(hit["symbol"], f"{hit['path']}:{hit['start_line']}") for hit in hits if hit["symbol"]]
        assert len(expected) > 1
        window.search(query)
        until(lambda expected=expected: [row for row in window.rows() if row in expected] == expected)
        window.press("Escape")


def test_moving_previews_and_escape_goes_back(window):
    window.open_file("loans.py")
    window.go_to_line(5)
    window.search(EMAIL)
    window.expect_first_row("notify_member")
    expect(window.tab).to_have_text("mail.py")
    window.press("ArrowDown")
    expect(window.tab).to_have_text(PurePath(window.rows()[1][1].partition(":")[0]).name)
    expect(window.input).to_be_focused()
    window.press("Escape")
    window.expect_place("loans.py", 5)
    expect(window.tabs).to_have_count(1)


def test_the_selection_is_the_starting_query(window):
    window.open_file("fines.py")
    window.go_to_line(1)
    window.press("Shift+End")
    window.open_picker()
    expect(window.input).to_have_value("def overdue_fee(days):")
    window.expect_first_row("overdue_fee")


def test_the_side_view_keeps_results_by_file(window):
    window.search(EMAIL)
    window.expect_first_row("notify_member")
    window.keep_button.click()
    expect(window.side_view).to_contain_text(EMAIL)
    expect(window.side_level(1).first).to_contain_text("mail.py")
    window.side_rows.filter(has_text="notify_member").click()
    window.expect_place("mail.py", 4)


def test_the_side_view_numbers_the_line_that_it_shows(window):
    # With "the", the docstring would match as well, and it comes first.
    window.search("the sendmail for relay")
    window.expect_first_row("notify_member")
    window.keep_button.click()
    window.side_rows.filter(has_text="7: relay.sendmail").click()
    window.expect_place("mail.py", 7)


def test_similar_code(window):
    window.open_file("fines.py")
    window.run("Dowse: Find Similar Code")
    expect(window.row("Loan.settle")).to_be_visible()


def test_go_to_symbol_in_workspace(window):
    window.choose("#notifymem", "notify_member")
    window.expect_place("mail.py", 4)


def test_go_to_symbol_takes_plain_words(window):
    window.choose("#money owed for a late book", "overdue_fee · mentions money")
    window.expect_place("fines.py", 1)
    window.choose("#photograph", "turnCover · nearest to photograph")
    window.expect_place("covers.ts", 1)


def test_a_better_answer_arrives_and_keeps_the_chosen_row(window, dowse, project):
    with paused(dowse):
        write(project, {"roof.py": 'def unfold_umbrella():\n    """Stay dry in a storm."""\n'})
        window.search("rain protection, email relay, book money")
        expect(window.title).to_contain_text("paused")
        expect(window.title).not_to_contain_text("dowse resume")
        window.expect_first_row("Resume Indexing")
        (best, _), (chosen, _) = window.rows()[1:3]
        expect(window.active_row).to_contain_text(best)
        window.press("ArrowDown")
        expect(window.active_row).to_contain_text(chosen)
        assert "unfold_umbrella" not in dict(window.rows())
    expect(window.row("unfold_umbrella")).to_be_visible()
    expect(window.active_row).to_contain_text(chosen)
    (project / "roof.py").unlink()


def test_a_notes_cure_is_a_row(window, project):
    write(project, {"drafts/idea.py": "def idea():\n    return 1\n"})
    window.open_file("idea.py")
    window.run("Dowse: Show Callers")
    expect(window.side_view).to_contain_text("No callers were looked for. The file is not indexed.")
    window.side_rows.filter(has_text="Why Is This File Not Indexed?").click()
    expect(window.notifications.filter(has_text=".dowseignore")).to_be_visible()
    window.run("Notifications: Clear All Notifications")

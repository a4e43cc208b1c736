import pytest
from playwright.sync_api import expect

from support import LIBRARY, write

MARKUP = "$(bug) [a](command:x) <b>"
FILES = {
    "lending/desk.py": f'def close():\n    return "é😀", Overdue_fees(1)  # {MARKUP}\n',
    "ledger.md": "".join(f"entry {number}\n" for number in range(1, 1101)),
}


@pytest.fixture(scope="module")
def shared_window(editor, dowse, tmp_path_factory):
    project = write(tmp_path_factory.mktemp("texts") / "library", LIBRARY | FILES)
    with editor.open(project) as window:
        dowse.json("index", project)
        yield window


def search_text(window, text=None):
    window.run("Dowse: Search Text")
    expect(window.keep_button).to_be_visible()
    if text:
        window.input.fill(text)


def test_lines_are_grouped_and_open_at_the_match(window):
    window.open_file("fines.py")
    window.go_to_line(1)
    for key in ["ArrowRight"] * 4 + ["Control+Shift+ArrowRight"]:
        window.press(key)
    search_text(window)
    expect(window.input).to_have_value("overdue_fee")
    expect(window.title).to_contain_text("4 lines")
    assert [place for _, place in window.rows()] == [
        f"lending/{place}" for place in ["desk.py:2", "fines.py:1", "loans.py:1", "loans.py:9"]
    ]
    assert window.rows()[0][0].replace("\u2060", "").endswith(MARKUP)
    expect(window.row("return overdue_fee(self.days_late)")).to_contain_text("Loan.settle")
    window.press("Enter")
    window.expect_place("desk.py", 2)
    expect(window.cursor).to_contain_text("Col 18")

    search_text(window, "days_late")
    expect(window.title).to_contain_text("3 lines")
    window.keep_button.click()
    expect(window.side_level(1).locator(".label-name")).to_have_text(["Loan.__init__", "Loan.settle"])
    expect(window.side_level(2)).to_have_count(3)
    window.side_level(2).filter(has_text="9: return").click()
    window.expect_place("loans.py", 9)


def test_toggles_and_a_bad_pattern(window):
    search_text(window, "overdue_fee")
    for key, remark in [("Alt+c", "(Match Case) · 3 lines"), ("Alt+c", "Text · 4 lines"), ("Alt+w", "Word) · 3 lines")]:
        window.press(key)
        expect(window.title).to_contain_text(remark)
    window.press("Alt+w")
    window.input.fill(" overdue_fee(")
    expect(window.title).to_contain_text("Text · 2 lines")
    window.picker.get_by_label("Use Regular Expression").click()
    expect(window.title).to_contain_text("Bad pattern")
    assert window.rows() == []
    window.input.fill(r"^def \w+fee\(")
    window.expect_first_row("def overdue_fee(days):")
    window.press("Alt+r")
    expect(window.title).not_to_contain_text("Regular")
    expect(window.notifications).to_have_count(0)


def test_a_cut_list_says_so_and_gives_more(window):
    search_text(window, "entry ")
    expect(window.title).to_contain_text("200 of 1,100 lines")
    window.press("ArrowUp")
    window.row("Show More").click()
    expect(window.title).to_contain_text("1,000 of 1,100 lines")
    expect(window.active_row).to_contain_text("entry 201")
    window.keep_button.click()
    expect(window.side_view).to_contain_text("1,000 of 1,100 lines")
    expect(window.side_level(2).first).to_contain_text("entry")
    window.side_level(1).filter(has_text="ledger.md").first.click()
    window.side_rows.filter(has_text="Show More").click()
    expect(window.side_view).to_contain_text(": 1,100 lines in 1 file")


def test_the_overview_opens_its_places_and_its_parts(window):
    window.run("Dowse: Show Overview")
    expect(window.side_level(1).filter(has_text="Parts")).to_be_visible()
    window.side_level(2).filter(has_text="web").first.click()
    window.expect_place("covers.ts", 1)
    part = window.side_level(2).filter(has_text="lending").first
    part.hover()
    part.get_by_label("Show Overview with Dowse").click()
    expect(window.side_view).to_contain_text("lending: ")
    expect(window.side_rows.filter(has_text="web/")).to_have_count(0)
    expect(window.side_level(1).filter(has_text="Parts")).to_be_visible()


def test_the_explorer_outlines_a_file(window):
    window.open_file("loans.py")
    window.run("File: Reveal Active File in Explorer View")
    window.side_rows.filter(has_text="loans.py").click(button="right")
    window.click_menu("Show Overview with Dowse")
    expect(window.side_level(1).filter(has_text="class Loan")).to_be_visible()
    window.side_level(2).filter(has_text="settle").click()
    window.expect_place("loans.py", 8)

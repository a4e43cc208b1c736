"""What a user can do and see in one window. All knowledge of VS Code's page is here."""

import contextlib
import re

from playwright.sync_api import TimeoutError as PageTimeout
from playwright.sync_api import expect

from support import until

INPUT = ".quick-input-box input"
ROWS = ".quick-input-list .monaco-list-row"

# The list recycles its elements, so only their position gives the order on screen.
_READ_ROWS = """rows => rows
    .filter(row => row.offsetParent)
    .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
    .map(row => ['.label-name', '.label-description'].map(part => row.querySelector(part)?.textContent.trim() ?? ''))
"""

expect.set_options(timeout=60_000)


class Window:
    def __init__(self, page):
        self.page = page
        self.press = page.keyboard.press
        self.input = page.locator(INPUT)
        self.picker = page.locator(".quick-input-widget")
        self.title = self.picker.locator(".quick-input-title")
        self.active_row = self.picker.locator(".monaco-list-row.focused")
        self.status = page.locator(".statusbar-item[id$='dowse.status']")
        self.tabs = page.locator(".tabs-container .tab")
        self.tab = page.locator(".tabs-container .tab.active .label-name")
        self.cursor = page.locator("[id='status.editor.selection']")
        self.text = page.locator(".editor-instance .view-lines").first
        self.side_view = page.locator(".part.sidebar")
        self.side_rows = self.side_view.locator(".monaco-list-row")
        self.notifications = page.locator(".notifications-toasts .notification-list-item")

    def rows(self):
        """The label and description of each row of the open picker, from the top."""
        return [tuple(row) for row in self.page.locator(ROWS).evaluate_all(_READ_ROWS)]

    def row(self, label):
        named = self.page.locator(".label-name", has_text=re.compile(rf"^\s*{re.escape(label)}\s*$"))
        return self.page.locator(ROWS).filter(has=named).first

    def choose(self, typed, label):
        """Quick Open lists only what existed when it opened, so open it again until the row is there."""

        def chosen():
            try:
                self.press("F1")
                self.input.fill(typed, timeout=5000)
                self.row(label).click(timeout=5000)
            except PageTimeout:
                self.press("Escape")
                return False
            return True

        until(chosen)

    def run(self, title):
        self.choose(f">{title}", title)

    def open_file(self, name):
        self.choose(name, name)
        expect(self.tab).to_have_text(name)
        # The tab comes before the editor, which would miss keys.
        expect(self.page.locator(f".monaco-editor.focused[data-uri$='/{name}']")).to_be_visible()
        expect(self.cursor).to_be_visible()

    def go_to_line(self, line):
        self.press("F1")
        self.input.fill(f":{line}")
        expect(self.page.locator(ROWS).first).to_contain_text(f"line {line}")
        self.press("Enter")
        self.expect_place(None, line)

    def append(self, text):
        self.press("Control+End")
        self.page.keyboard.type(text)

    def open_picker(self):
        self.run("Dowse: Search by Meaning")
        expect(self.keep_button).to_be_visible()

    def search(self, query):
        self.open_picker()
        self.input.fill(query)

    def expect_first_row(self, label):
        until(lambda: [row[0] for row in self.rows()[:1]] == [label])

    @property
    def keep_button(self):
        return self.picker.get_by_label("Keep Results in Side View").first

    def side_level(self, level):
        """The side view's rows at a depth, from 1."""
        return self.side_rows.and_(self.page.locator(f"[aria-level='{level}']"))

    def side_texts(self):
        """The text of each row of the side view, from the top."""
        return [" ".join(row) for row in self.side_rows.evaluate_all(_READ_ROWS)]

    def click_menu(self, name):
        entry = self.page.get_by_role("menuitem", name=name)
        expect(entry).to_be_visible()

        def has_closed():
            # A menu ignores a click that comes just after it opens.
            with contextlib.suppress(PageTimeout):
                entry.click(timeout=2000)
            return not entry.is_visible()

        until(has_closed)

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")

    def copy(self, text):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)

    def expect_place(self, name, line):
        if name:
            expect(self.tab).to_have_text(name)
        expect(self.cursor).to_contain_text(f"Ln {line},")

    def widen_side_view(self, pixels):
        box, mouse = self.side_view.bounding_box(), self.page.mouse
        x, y = box["x"] + box["width"], box["y"] + box["height"] / 2
        mouse.move(x, y)
        mouse.down()
        mouse.move(x + pixels, y)
        mouse.up()

    def tidy(self):
        """Leaves no picker, editor or unsaved text."""
        self.press("Escape")

        def is_tidy():
            # A picker that closes brings back the editor behind its preview, so a tab may still come or go.
            if tabs := self.tabs.count():
                self.run("View: Revert and Close Editor")
                with contextlib.suppress(AssertionError):
                    expect(self.tabs).to_have_count(tabs - 1, timeout=3000)
            return not self.tabs.count()

        until(is_tidy)

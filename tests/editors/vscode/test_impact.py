import json

import pytest
from playwright.sync_api import expect

from repositories import commit, git
from support import LIBRARY, until, write

SHOP = {
    "prices.py": "def net_price(gross):\n    return gross / 1.2\n",
    "cart.py": "from prices import net_price\n\n\ndef total(gross):\n    return net_price(gross)\n",
    "tests/test_net prices.py": "from prices import net_price\n\n\ndef test_net():\n    assert net_price(0) == 0\n",
}


@pytest.fixture(scope="module")
def shared_window(editor, dowse, tmp_path_factory):
    """Two folders. The shop is a repository, on a branch that has changed a price."""
    top = tmp_path_factory.mktemp("folders")
    shop = commit(top / "shop", SHOP)
    git(shop, "branch", "stable")
    commit(shop, {"prices.py": SHOP["prices.py"].replace("1.2", "1.25")})
    for folder in (write(top / "library", LIBRARY), shop):
        dowse.json("index", folder)
    workspace = {"folders": [{"path": "library"}, {"path": "shop"}], "settings": {"git.enabled": True}}
    write(top, {"both.code-workspace": json.dumps(workspace)})
    with editor.open(top / "both.code-workspace") as window:
        yield window


def test_an_impact_covers_every_folder_and_leads_with_broken_callers(window):
    window.open_file("prices.py")
    window.go_to_line(2)
    window.press("End")
    window.page.keyboard.type(" + 1")
    window.open_file("fines.py")
    window.press("Control+a")
    window.page.keyboard.type("RATE = 1")
    window.run("Dowse: Impact of My Unsaved Changes")
    expect(window.side_view).to_contain_text("Looked in library, shop.")
    expect(window.side_view).to_contain_text("broken caller")
    expect(window.side_rows.filter(has_text="shop/cart.py:5")).to_contain_text("total")

    group = window.side_level(1).first
    expect(group).to_contain_text("Broken callers (")
    assert group.locator(".monaco-icon-label-container").evaluate("label => label.scrollWidth <= label.clientWidth")
    broken = window.side_rows.filter(has_text="library/lending/loans.py:9")
    expect(broken.locator(".codicon-error")).to_be_visible()

    deleted = window.side_rows.filter(has_text="(deleted)")
    expect(deleted.locator(".label-description")).to_have_text("(deleted) library/lending/fines.py")
    deleted.click()
    expect(window.notifications).to_contain_text("overdue_fee is deleted")
    window.run("Notifications: Clear All Notifications")
    broken.click()
    window.expect_place("loans.py", 9)

    window.tidy()
    window.run("Dowse: Impact of My Unsaved Changes")
    expect(window.side_view).to_contain_text("nothing to list. Looked in library, shop.")
    expect(window.side_rows).to_have_count(0)
    expect(window.side_view).not_to_contain_text("give a symbol")


def test_impact_since_a_branch_and_its_tests(window):
    def offers_the_branch():
        window.press("Escape")
        window.run("Dowse: Impact Since a Branch")
        expect(window.row("HEAD")).to_be_visible()
        expect(window.picker.locator(".monaco-progress-container.active")).to_have_count(0)
        return ("stable", "") in window.rows()

    # VS Code finds its repositories in its own time.
    until(offers_the_branch)
    window.row("stable").click()
    expect(window.side_view).to_contain_text("Impact since stable")
    # The other folder has no repository, and the answer must say so.
    expect(window.side_view).to_contain_text("not in a git repository")
    tests = window.side_level(1).filter(has_text="Tests to run (1)")
    tests.hover()
    tests.get_by_label("Copy Paths of the Tests to Run").click()
    expect(window.notifications).to_contain_text("1 test file")
    assert window.clipboard() == "'tests/test_net prices.py'"
    window.run("Notifications: Clear All Notifications")

    window.run("Dowse: Impact Since a Branch")
    expect(window.row("HEAD")).to_be_visible()
    window.input.fill("HEAD~1")
    window.expect_first_row("HEAD~1")
    window.press("Enter")
    expect(window.side_view).to_contain_text("Impact since HEAD~1")
    expect(window.side_rows.filter(has_text="shop/prices.py")).to_contain_text("net_price")

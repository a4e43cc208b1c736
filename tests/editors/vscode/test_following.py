from playwright.sync_api import expect

from support import LIBRARY, write

FILES = LIBRARY | {
    ".vscode/settings.json": '{"dowse.navigation": true}',
    "lending/tabs.py": "class Tab:\n    def settle(self):\n        return 0\n",
    "lending/desk.py": "def close(thing):\n    thing.settle()\n",
    "lending/hooks.py": "from lending.fines import overdue_fee\n\nregister(overdue_fee)\n",
    "fees.yaml": "late: overdue_fee\n",
}


def test_callers_references_impact_and_navigation(editor, dowse, tmp_path):
    project = write(tmp_path / "library", FILES)
    dowse.json("index", project)
    with editor.open(project) as window:
        window.open_file("tabs.py")
        window.go_to_line(3)
        window.run("Dowse: Show Callers")
        expect(window.side_view).to_contain_text("Callers of Tab.settle")
        window.side_rows.filter(has_text="(ambiguous) 2: thing.settle()").click()
        window.expect_place("desk.py", 2)

        window.open_file("loans.py")
        window.go_to_line(1)
        window.press("End")
        window.run("Go to Definition")
        window.expect_place("fines.py", 1)

        window.run("Dowse: Show References")
        expect(window.side_view).to_contain_text("References to overdue_fee: 4 results in 2 files.")
        expect(window.side_view).to_contain_text("Not listed")
        expect(window.side_rows.filter(has_text="(call) 9:")).to_contain_text("Loan.settle")
        window.side_rows.filter(has_text="(value) 3: register(overdue_fee)").click()
        window.expect_place("hooks.py", 3)

        window.open_file("fines.py")
        window.go_to_line(3)
        window.press("End")
        window.page.keyboard.type(" + 1")
        window.run("Dowse: Impact of My Unsaved Changes")
        expect(window.side_rows.filter(has_text="fines.py")).to_contain_text("overdue_fee")
        window.side_rows.filter(has_text="Loan.settle").click()
        window.expect_place("loans.py", 9)
        window.tidy()

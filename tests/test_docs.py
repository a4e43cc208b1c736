"""The manual points only at what exists."""

import re
from pathlib import Path

import pytest

TOP = Path(__file__).parents[1]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [TOP / "README.md", *sorted(TOP.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_and_named_files(page):
    text = page.read_text(encoding="utf-8")
    for file, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{file}#{anchor}"
    for name in re.findall(r"`(\w+(?:/\w+)+\.py)", text):
        assert any((TOP / folder / name).exists() for folder in ("", "tests", "server/dowse")), name

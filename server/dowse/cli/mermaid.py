"""Call sites as a Mermaid flowchart. An arrow runs from caller to callee, and is dotted when in doubt."""

import re

from dowse.api.arguments import Json
from dowse.cli.output import Output, remark
from dowse.cli.trees import NOTHING_TRACED, TOP_LEVEL
from dowse.core.text import visible_line

_SPECIAL = re.compile(r"[^\w ./-]|__")


def render_mermaid(out: Output, reply: Json) -> None:
    subject = reply["subject"]
    numbers: dict[tuple[str | None, str], int] = {(subject["path"], subject["symbol"]): 0}
    arrows: dict[str, None] = {}
    for site in reply["results"]:
        caller = numbers.setdefault((site["path"], site["symbol"] or TOP_LEVEL), len(numbers))
        targets = [(site["target_path"], site["target"])]
        if reply["direction"] == "callees" and site.get("candidates"):
            targets = [(each["path"], each["symbol"]) for each in site["candidates"]]
        arrow = "-->" if site["resolution"] in ("exact", "likely") else f"-. {site['resolution']} .->"
        for target in targets:
            arrows[f"  n{caller} {arrow} n{numbers.setdefault(target, len(numbers))}"] = None
    out.line("flowchart LR")
    for (path, name), number in numbers.items():
        label = "<br>".join(_escaped(part) for part in (name, path) if part)
        out.line(f'  n{number}["{label}"]')
    for line in arrows:
        out.line(line)
    if not arrows:
        remark(NOTHING_TRACED[reply["direction"]])


def _escaped(text: str) -> str:
    """As entity codes, so that a name can neither end its label nor be read as HTML or Markdown."""
    return _SPECIAL.sub(lambda found: "".join(f"#{ord(each)};" for each in found[0]), visible_line(text))

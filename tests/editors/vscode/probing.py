"""Asking the probe extension what the editor knows of Dowse."""

import json

from support import until


def probe(window, folder):
    file = folder / "probe.json"
    file.unlink(missing_ok=True)
    window.run("Probe: Report")
    window.page.get_by_placeholder("The report's file").fill(str(file))
    window.press("Enter")
    until(file.exists, 180)
    return json.loads(file.read_text())

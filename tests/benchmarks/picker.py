"""Measure, inside real VS Code, how soon the picker answers and whether typing waits while Dowse indexes.

Run `make test-editors` once first, for the editor and the packaged extension. Nothing in FOLDER is changed.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from editors.vscode.launch import CodeServer, chromium
from support import Installation, until

QUERIES = [
    "follow a redirect",
    "parse cookie header",
    "close idle connections",
    "compress the response body",
    "retry after a timeout",
    "verify the certificate",
    "read a file in chunks",
    "write the access log",
    "graceful shutdown",
    "match a route",
]
TYPED = "the quick brown fox jumps over the lazy dog " * 2
KEY_INTERVAL_MS = 100
SETTLE_MS = 1000

# Records each keystroke, and the frame that shows each change to the text of `selector`.
WATCH = """selector => {
    window.watch?.stop();
    const target = document.querySelector(selector);
    const watch = (window.watch = { keys: [], frames: [] });
    const onKey = event => watch.keys.push(event.timeStamp);
    let shown = target.textContent;
    const observer = new MutationObserver(() => {
        if (shown === target.textContent) return;
        shown = target.textContent;
        requestAnimationFrame(() => watch.frames.push(performance.now()));
    });
    observer.observe(target, { subtree: true, childList: true, characterData: true });
    addEventListener("keydown", onKey, true);
    watch.stop = () => (observer.disconnect(), removeEventListener("keydown", onKey, true));
}"""


def watch_typing(page, selector, text):
    page.evaluate(WATCH, selector)
    page.keyboard.type(text, delay=KEY_INTERVAL_MS)
    page.wait_for_timeout(SETTLE_MS)
    return page.evaluate("[watch.keys, watch.frames]")


def typing_delays(window):
    window.press("Control+Home")
    window.press("Control+Shift+Enter")
    keys, frames = watch_typing(window.page, ".editor-instance .view-lines", TYPED)
    return [next(frame for frame in frames if frame > key) - key for key in keys]


def picker_delays(window):
    """From the last keystroke to the final rows. A keystroke that changes no row gives no figure."""
    for query in QUERIES * 2:
        window.open_picker()
        window.input.fill("")
        keys, frames = watch_typing(window.page, ".quick-input-list .monaco-list-rows", query)
        if frames and frames[-1] > keys[-1]:
            yield frames[-1] - keys[-1]
        window.press("Escape")


def report(name, delays):
    figures = f"median {median(delays):4.0f} ms   p95 {quantiles(delays, n=20, method='inclusive')[-1]:4.0f} ms"
    print(f"{name:32} {figures}   n {len(delays):3}   load average {os.getloadavg()[0]:.1f}", flush=True)


def measure(window, dowse, folder):
    def indexing():
        return dowse.json("status", folder)["index"]["state"] == "indexing"

    until(indexing)
    window.open_file(max(folder.glob("*.*"), key=lambda file: file.stat().st_size).name)
    delays = typing_delays(window)
    report("typing, while indexing" if indexing() else "typing (indexing ended early)", delays)
    dowse.json("index", folder, timeout=None)
    report("typing, idle", typing_delays(window))
    window.tidy()
    report("last keystroke to rows", list(picker_delays(window)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    folder = parser.parse_args().folder.resolve()
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        dowse = Installation(Path(scratch, "home"))
        try:
            with CodeServer(browser, Path(scratch, "editor"), dowse) as editor, editor.open(folder) as window:
                measure(window, dowse, folder)
        finally:
            dowse.stop()


if __name__ == "__main__":
    main()

import json
import shutil
import subprocess
import sys
import time

import pytest

from dowse.core.errors import DowseError
from dowse.query.graph.stack_traces import function_name, read_traces
from support import Installation, write

FILES = {
    ".dowse.toml": "",
    "shop/__init__.py": "",
    "shop/tax.py": "def levy(amount):\n    return 1 / amount\n\n\ndef spiral(n):\n    return spiral(n + 1)\n",
    "shop/cart.py": """from shop.tax import levy


class Cart:
    def total(self):
        try:
            return levy(0)
        except ZeroDivisionError as error:
            raise ValueError("no total") from error
""",
    "test_cart.py": "from shop.cart import Cart\n\n\ndef test_total():\n    assert Cart().total()\n",
    "sched.py": "def run():\n    return 1\n",
    "other/tax.py": "def levy(amount):\n    return 2\n",
    "web/index.js": """class Basket {
  add() {
    throw new Error("full");
  }
}
function fill() {
  try {
    new Basket().add();
  } catch (cause) {
    throw new Error("not filled", { cause });
  }
}
fill();
""",
    "jvm/com/shop/Till.java": """package com.shop;
public class Till {
  Till() {
    throw new IllegalStateException("shut");
  }
  public static void main(String[] words) {
    try {
      new Till();
    } catch (RuntimeException cause) {
      throw new RuntimeException("no till", cause);
    }
  }
}
""",
    "src/main.rs": """struct Scale;
impl Scale {
    fn weigh(&self) {
        panic!("too heavy");
    }
}
fn main() {
    Scale.weigh();
}
""",
    "post/van.go": 'package post\n\ntype Van struct{}\n\nfunc (v *Van) Load() {\n\tpanic("full")\n}\n',
    "post/van_test.go": "package post\n\nfunc TestLoad(t *testing.T) {\n\tnew(Van).Load()\n}\n",
    "rail/van_test.go": "package rail\n\nfunc TestCouple(t *testing.T) {\n\tt.Fail()\n}\n",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write(tmp_path_factory.mktemp("traced"), FILES)


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("home")).without_model()
    yield installation
    installation.stop()


@pytest.fixture(scope="module")
def debug(installation, root):
    client = installation.client()
    yield lambda trace: client.do("debug_context", root, input=trace)["results"]
    client.close()


def spots(frames):
    assert not [frame["mismatch"] for frame in frames if "mismatch" in frame]
    return [f"{frame['symbol']}:{frame['start_line']}" for frame in frames]


def python(*frames):
    return "\n".join(f'  File "{path}", line {line}, in {name}' for path, line, name in frames)


PYTEST = [sys.executable, "-m", "pytest", "--color=yes", "test_cart.py"]
PYTEST_SPOTS = ["levy:2", "Cart.total:7", "Cart.total:9", "test_total:5"]


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ([[sys.executable, "-c", "import test_cart; test_cart.test_total()"]], PYTEST_SPOTS),
        ([PYTEST], PYTEST_SPOTS),
        ([[*PYTEST, "--tb=short"]], PYTEST_SPOTS),
        ([["node", "web/index.js"]], ["Basket.add:3", "fill:8", "None:13", "fill:10", "None:13"]),
        (
            [["javac", "jvm/com/shop/Till.java"], ["java", "-cp", "jvm", "com.shop.Till"]],
            ["Till.Till:4", "Till.main:8", "Till.main:10"],
        ),
        ([["rustc", "-g", "src/main.rs"], ["{}/main"]], ["Scale.weigh:4", "main:8"]),
    ],
    ids=["python", "pytest", "pytest-short", "node", "java", "rust"],
)
def test_real_traces_from_another_folder(debug, tmp_path, monkeypatch, commands, expected):
    if not shutil.which(commands[0][0]):
        pytest.skip(f"needs {commands[0][0]}")
    monkeypatch.setenv("RUST_BACKTRACE", "1")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    write(tmp_path, FILES)
    for command in commands:
        done = subprocess.run(
            [word.format(tmp_path) for word in command], cwd=tmp_path, capture_output=True, text=True, timeout=60
        )
    log = done.stdout + done.stderr
    assert spots(debug(log)) == expected, log
    for prefix in ("2026-01-31T09:00:00.1234567Z ", "build\tRun tests\t2026-01-31T09:00:00.1Z ", "web-1  | "):
        assert spots(debug("".join(f"{prefix}{line}\r\n" for line in log.splitlines()))) == expected


GO_PANIC = """--- FAIL: TestLoad (0.00s)
panic: full [recovered]

goroutine 6 [running]:
panic({0x4f0, 0x55c})
\t/usr/local/go/src/runtime/panic.go:770 +0x132
example.com/shop/post.(*Van).Load(...)
\t/home/runner/work/shop/shop/post/van.go:6
example.com/shop/post.TestLoad.func1(0xc0000?)
\t/home/runner/work/shop/shop/post/van_test.go:4 +0x25
created by testing.(*T).Run in goroutine 1
\t/usr/local/go/src/testing/testing.go:1742 +0x390
"""
SAMPLES = {
    "go": (GO_PANIC, ["Van.Load:6", "TestLoad:4"]),
    "go-json": (
        "\n".join(json.dumps({"Action": "output", "Output": line}) for line in GO_PANIC.splitlines(True)),
        ["Van.Load:6", "TestLoad:4"],
    ),
    "go-test": ("--- FAIL: TestCouple (0.00s)\n    van_test.go:4: got 1, want 2\nFAIL", ["TestCouple:4"]),
    "jest": (
        "  ● fills\n\n    > 3 |     throw new Error();\n\n      at Basket.add (web/index.js:3:11)\n"
        "      at async fill (C:\\Users\\A B\\shop (2)\\web\\index.js:8:5)\n"
        "      at add (node_modules/web/index.js:3:1)",
        ["Basket.add:3", "fill:8"],
    ),
    "vitest": (
        " FAIL  a.test.js > fills\nError: full\n \u276f Basket.add web/index.js:3:11\n \u276f web/index.js:13:1",
        ["Basket.add:3", "None:13"],
    ),
    "module": ("Error: full\n    at fill (file:///C:/my%20shop/web/index.js:8:5)", ["fill:8"]),
    "cargo": ("---- t stdout ----\nthread 't' panicked at 'too heavy', src\\main.rs:4:9", ["Scale.weigh:4"]),
    "junit": ("\tat app//com.shop.Till.lambda$main$0(Till.java:8) ~[shop.jar:1]", ["Till.main:8"]),
    "windows": (python((r"D:\a\shop\shop\tax.py", 2, "levy")), ["levy:2"]),
    "installed": (python(("/ci/.tox/lib/python3.12/site-packages/shop/tax.py", 2, "levy")), ["levy:2"]),
}


@pytest.mark.parametrize("sample", SAMPLES)
def test_samples(debug, sample):
    assert spots(debug(SAMPLES[sample][0])) == SAMPLES[sample][1]


def test_a_library_is_not_taken_for_its_namesake(debug):
    for path in (
        "/usr/lib/python3.11/sched.py",
        r"C:\Python312\Lib\sched.py",
        "/v/site-packages/x/sched.py",
    ):
        assert debug(python((path, 2, "run"))) == []
    assert debug("\tat org.vendor.Till.main(Till.java:8)") == []
    assert debug(python(("/opt/vendor/cart.py", 7, "push"))) == []
    assert spots(debug(python(("/opt/vendor/sched.py", 2, "run"), ("/srv/shop/tax.py", 2, "levy")))) == ["levy:2"]


def test_a_frame_that_no_longer_matches_says_so(debug):
    frames = debug(
        python(("/a/shop/tax.py", 90, "<module>"), ("/a/shop/tax.py", 2, "gone"), ("/a/shop/tax.py", 6, "levy"))
    )
    assert [frame["mismatch"] for frame in frames] == [
        "the trace names levy, which is now at line 1",
        "the trace names gone, which is not at this line",
        "the file now ends at line 6",
    ]


def test_recursion_is_counted_and_a_tie_is_shown(debug):
    (frame,) = debug(python(*[("/a/shop/tax.py", 6, "spiral")] * 900))
    assert frame["repeats"] == 900 and "spiral(n + 1)" in frame["snippet"]
    (frame,) = debug(python(("/app/tax.py", 2, "levy")))
    assert {frame["path"], *frame["candidates"]} == {"shop/tax.py", "other/tax.py"}


def test_frames_are_cut_to_the_allowed_roots(installation, root):
    client = installation.client(roots=[root / "other"])
    trace = python((root / "shop/tax.py", 2, "levy"), ("other/../shop/tax.py", 2, "levy"), ("/app/tax.py", 2, "levy"))
    reply = client.do("debug_context", input=trace)
    client.close()
    assert "shop/" not in json.dumps(reply["results"])


def test_unreadable_input_is_refused_and_none_is_stored(debug, installation):
    with pytest.raises(DowseError, match="no stack frame"):
        debug("numbat said nothing")
    assert debug(python(("/numbat/shop/tax.py", 2, "numbat")))
    assert b"numbat" not in installation.stored_bytes()


@pytest.mark.parametrize(
    "piece", ["a", " ", ":1", "at ", "a(", 'File "', "a.py:", "\x1b]", "[", "_", "::{closure", ".func1", "a.", "\t"]
)
def test_reading_takes_linear_time(piece):
    body = piece * (1_900 // len(piece))
    lines = [f"x{body}!", f"at {body}!", f"at f{body}x (a.js:1:1)", f"File {body}!"]
    started = time.process_time()
    for trace in read_traces("\n".join(lines * 130)):
        for frame in trace:
            function_name(frame)
    assert time.process_time() - started < 2


def test_a_trace_that_was_copied_from_a_web_page():
    trace = '  File "shop/cart.py", line 5, in total'
    assert read_traces(trace.replace(" ", "\xa0")) == read_traces(trace) != []

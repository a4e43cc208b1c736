"""The logs in traces/logs are what the programs in traces/shop printed, with other folders in their paths."""

import json
import shutil
from itertools import chain, zip_longest
from pathlib import Path

from dowse.query.graph.stack_traces import function_name, read_traces
from dowse.query.reports.reading import read_report

HERE = Path(__file__).parent / "traces"
LOGS = {file.stem: file.read_text(encoding="utf-8") for file in (HERE / "logs").iterdir()}
# The lines of each trace, innermost first.
RUBY = "14 10 5 4 18 23 1 | 20 23 1"
LINES = {
    "ruby": RUBY,
    "ruby3": "14 10 5 4 18 23 1 | 20 17 23 1",
    "rspec": "14 | 20 17 23 1 3",
    "minitest": "7 | 4",
    "php": "10 6 5 15 20 | 17 20",
    "xdebug": "10 6 5 15 20 | 17 20",
    "exunit": "9 4 3 5 | 8",
    "erl": "9 4 3 | 9 4 3",
    "dart": "8 4 3 13 3",
    "dotnet": "15 17 11 8 4 5 23 26 | 27",
    "asan": "7 14 15 23 | 4 13 23",
    "lsan": "21",
    "ubsan": "22",
    "tsan": "11 19 | 11 | 18",
    "valgrind": "7 14 15 23 | 4 13 23",
    "gdb": "7 14 15 23",
}
# These are written by hand.
WRITTEN = {
    "   bei Shop.Program.<Pay>d__0.MoveNext() in C:\\My Shop\\Shop\\Till.cs:Zeile 23.": "23",
    "   場所 Shop.Till`1.<>c.<.ctor>b__0_0() 場所 C:\\a\\Shop\\Till.cs:行 4": "4",
    "System.Exception: no\n   at System.Linq.Enumerable.First()\n   at Shop.Program.Pay()": "21",
    "Exception: no    at Shop.Program.Pay() in /Shop/Till.cs:line 23"
    "    at Shop.Program.Main() in /Shop/Till.cs:line 26": "23 26",
    "1) CartTest::testPay\nError: no\n\n/a/src/Cart.php:10\n/a/src/Cart.php:6\n\n"
    "2) CartTest::testB\n/a/src/Cart.php:17": "10 6 | 17",
    '[2026-01-31 09:00:00] local.ERROR: no {"exception":"[object] (Error(code: 0): no at /a/src/Cart.php:10)\n'
    "[stacktrace]\n#0 /a/vendor/l/f/Handle.php(2): L\\\\H->handleError(2)\n#1 /a/src/Cart.php(10): {closure}(2)\n"
    '#2 /a/src/Cart.php(6): Shop\\\\Cart->share(0)\n#3 {main}\n"}': "10 6",
    "package:shop/van.dart 8:5  Van.weight=\npackage:shop/van.dart 4:7  new Van.loaded.<fn>": "8 4",
    "    (shop 0.1.0) lib/shop/scale.ex:1: Shop.Scale.action/2": "1",
    '{"trace":[{"file":"/a/src/Cart.php","line":6,"function":"share"},'
    '{"file":"/a/b.php","line":1,"function":"__construct"}]}': "6",
    '{"error":{"backtrace":["/a/lib/order.rb:14:in `valid?\'","/a/lib/order.rb:10:in `size=\'"]}}': "14 10",
}
# Each is a log, and the file, line and function of its frames.
FORMS = {
    '[error] 1#1: *1 FastCGI sent in stderr: "PHP message: PHP Warning:  a in /w/a.php on line 1; PHP message: '
    'PHP Notice:  b in /w/b.php on line 2" while reading upstream, request: "GET /"': "/w/a.php:1: | /w/b.php:2:",
    "[php:warn] [pid 12] PHP Warning:  no in /w/a.php on line 3, referer: http://shop.example/": "/w/a.php:3:",
    "<b>Warning</b>:  no in <b>/w/a.php</b> on line <b>9</b><br />": "/w/a.php:9:",
    "Error: no in /w/a.inc:10\nStack trace:\n#0 /w/b.module(4): pay()\n#1 {main}": "/w/a.inc:10:pay /w/b.module:4:",
    "PHP Fatal error:  Uncaught TypeError: pay(): Argument #1 ($n) must be of type int, called in /w/b.php on line 4 "
    "and defined in /w/a.php:3\nStack trace:\n#0 /w/b.php(4): pay()\n#1 {main}": "/w/a.php:3:pay /w/b.php:4:",
    "Exception trace:\n  at /w/a.php:12\n App\\Cart->pay() at /w/b.php:30": "/w/a.php:12:pay /w/b.php:30:",
    "   at async Task<(int a, int b)> A.B.C((int x, int y) p) in /s/B.cs:line 3": "/s/B.cs:3:C",
    "   at A.B.C() in /s/B.cs:line 2<---": "/s/B.cs:2:C",
    "Exception: no at A.B.C() in /B.cs:line 1 at A.B.D() in /B.cs:line 2 --- End of stack trace from previous "
    "location ---    at A.B.E() in /B.cs:line 3": "/B.cs:1:C /B.cs:2:D /B.cs:3:E",
    "[xUnit.net 00:00:00.51]     /s/T.cs(14,0): at Shop.T.Pays()": "/s/T.cs:14:Pays",
    "Backtrace: /a.rb:3:in `pay', /b.rb:7:in `all' /c.rb:9:in 'A#run'": "/a.rb:3:pay /b.rb:7:all /c.rb:9:run",
    "Exception: no #0 A.pay (file:///a.dart:3:5) #1 A.all (file:///a.dart:9:5)": (
        "file:///a.dart:3:pay file:///a.dart:9:all"
    ),
    '[{Shop, :pay, [%{start: {Van, :load, [[]]}}], [file: ~c"lib/shop.ex", line: 90]}]': "lib/shop.ex:90:pay",
    "u.c:3:25: runtime error: overflow\n    #0 0x1 in pay /w/u.c:3\n    #1 0x2 in main /w/u.c:4": (
        "/w/u.c:3:pay /w/u.c:4:main"
    ),
}
LIBRARIES = [
    "/usr/lib/ruby/3.3.0/order.rb:14:in `valid?'",
    "billing (1.2.0) lib/order.rb:14:in `valid?'",
    "#0 /a/vendor/acme/cart/src/Cart.php(10): intdiv()\n#1 /a/b.php(1): Acme\\Cart->share()",
    "#0      drive (package:fleet/van.dart:13:7)",
    "    (acme 1.0.0) lib/shop/scale.ex:9: Acme.Scale.share/1",
    "   at Acme.Program.Pay() in /_/Shop/Till.cs:line 23",
    "   at Acme.Program.Pay()",
    "==1==    at 0x10: grow (pool.cc:7)",
]
PYTEST = "___ test_a ___\nt.py:5: \n_ _ _\nmy shop/a.py:2: in f\n___ test_b ___\nt.py:9: KeyError\n"
GO = "goroutine 1 [running]:\nmain.load(0x1)\n\t/a/van.go:6 +0x25\nmain.main()\n\t/a/van.go:9 +0x1\n"
TIME = "2026-01-31T09:00:{n:02}.123456Z"
PREFIXES = [
    TIME + " 0{who}O ",
    "\x1b_bk;t=17000000{n:02}\x07[job {who}] ",
    "test ({who}, linux)\tRun the tests\t" + TIME + " ",
    TIME + " stdout F [{who}] ",
    "[pod/web-{who}/app] ",
    "web-{who}  | ",
    "@shop/web{who}:test: ",
    "Jan 31 09:00:{n:02} host python[{who}]: ",
    "[  {n}.5] host sh[{who}]: ",
    "pod-{who} app ",
]


def spots(frames):
    traces = {}
    for frame in frames:
        traces.setdefault(frame["trace"], []).append(str(frame["start_line"]))
    return " | ".join(map(" ".join, traces.values()))


def test_frames_are_mapped_and_a_change_is_seen(keyword_host, tmp_path):
    root = shutil.copytree(HERE / "shop", tmp_path / "w")
    keyword_host.index(root)

    def debug(log):
        return keyword_host.do("debug_context", root, input=log)

    expected = {LOGS[name]: lines for name, lines in LINES.items()} | WRITTEN | dict.fromkeys(LIBRARIES, "")
    replies = {log: debug(log) for log in expected}
    wrong = [
        (log[:70], got, expected[log]) for log in expected if (got := spots(replies[log]["results"])) != expected[log]
    ]
    wrong += [
        (hit["frame_name"], hit["mismatch"])
        for each in replies.values()
        for hit in each["results"]
        if "mismatch" in hit
    ]
    assert not wrong, str(wrong)
    assert all("Left out" in str(replies[log]["notes"]) for log in LIBRARIES)

    for path in ("lib/order.rb", "src/Cart.php", "lib/van.dart", "lib/shop/scale.ex", "Shop/Till.cs", "native/pool.cc"):
        first, rest = (root / path).read_text("utf-8").split("\n", 1)
        (root / path).write_text(first + "\n" * 30 + rest, "utf-8")
    keyword_host.index(root)
    for name in LINES.keys() - {"minitest"}:
        assert any("now at line" in hit.get("mismatch", "") for hit in debug(LOGS[name])["results"]), name


def test_frames_among_a_servers_words_or_flattened_to_one_line():
    for log, expected in FORMS.items():
        traces = [" ".join(f"{it.path}:{it.line}:{function_name(it)}" for it in trace) for trace in read_traces(log)]
        assert " | ".join(traces) == expected, log


def test_any_prefix_is_taken_off_and_streams_are_told_apart():
    assert [[frame[:2] for frame in trace] for trace in read_traces(PYTEST)] == [
        [("my shop/a.py", 2), ("t.py", 5)],
        [("t.py", 9)],
    ]
    wrong = []
    for name, log in (LOGS | {"pytest": PYTEST, "go": GO}).items():
        expected = sorted(read_traces(log) + read_traces(GO))
        for prefix in PREFIXES:
            streams = [
                [prefix.format(n=n % 60, who=who) + line for n, line in enumerate(text.splitlines())]
                for who, text in enumerate((log, GO))
            ]
            if sorted(read_traces("\n".join(filter(None, chain(*zip_longest(*streams)))))) != expected:
                wrong.append((name, prefix))
    assert not wrong, str(wrong)


def test_a_lone_frame_behind_a_prefix_and_a_trace_escaped_again():
    for prefix in PREFIXES:
        line = prefix.format(n=1, who=1) + "shop/a.py:2: KeyError"
        if not line.startswith("pod-"):
            assert read_traces(line) == read_traces("shop/a.py:2: KeyError") != [], line
    assert read_traces(json.dumps({"stack": json.dumps(GO)[1:-1]})) == read_traces(GO)


def test_traces_are_read_inside_records():
    wrong = []
    for name, log in (LOGS | {"pytest": PYTEST, "go": GO}).items():
        record = json.dumps({"level": "error", "caller": "log.go:1", "a": {"b": log}})
        forms = [
            record,
            f"web-1 | {record}",
            record[:-3],
            json.dumps({"log": record + "\n"}),
            json.dumps(json.loads(record), indent=2),
            f"level=error caller=log.go:1 trace={json.dumps(log)} n=1",
            f"2026-01-31T09:00:00Z stderr P {record[:70]}\n2026-01-31T09:00:00Z stderr F {record[70:]}",
            "\n".join(json.dumps({"log": line, "stream": "stderr"}) for line in log.splitlines(True)),
        ]
        expected = read_traces(log)
        wrong += [(name, number) for number, form in enumerate(forms) if read_traces(form) != expected]
        assert read_report(record).traces == expected
    assert not wrong, str(wrong)

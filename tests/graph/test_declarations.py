"""A declaration and its definition are one thing, whichever of them is asked about."""

from support import write

FILES = {
    "a/valve.h": "class Valve {\n public:\n  void shut(int force = 1);\n  void shut(const char *why, int force);\n};\n",
    "a/valve.cpp": "void Valve::shut(int force) {}\nvoid Valve::shut(const char *why, int force) {}\n",
    "a/stop.cpp": '#include "valve.h"\nvoid stop(Valve &valve) {\n  valve.shut();\n  valve.shut("leak", 2);\n}\n',
    "pump.h": "int prime_pump(void);\n",
    "pump.c": "int prime_pump(void) { return 1; }\n",
    "run.c": '#include "pump.h"\nint run(void) { return prime_pump(); }\n',
    "Tank.h": "@interface Tank : NSObject\n- (void)drain;\n@end\n",
    "Tank.m": '#import "Tank.h"\n@implementation Tank\n- (void)drain {}\n@end\n',
    "Plant.m": '#import "Tank.h"\nvoid empty(Tank *tank) { [tank drain]; }\n',
    "Dial.cs": "partial class Dial {}\n",
    "Dial.Turning.cs": "partial class Dial {}\n",
    "Board.cs": "class Board { Dial dial; }\n",
    "gauge.py": "def reading():\n    return 1\n\n\nreading()\n",
    "gauge.pyi": "def reading() -> int: ...\n",
}
CASES = {
    ("a/valve.h:3", "a/valve.cpp:1"): {"a/valve.h:3 import", "a/stop.cpp:3 call"},
    ("a/valve.h:4", "a/valve.cpp:2"): {"a/valve.h:4 import", "a/stop.cpp:4 call"},
    ("pump.h:1", "prime_pump"): {"pump.h:1 import", "run.c:2 call"},
    ("Tank.h:2", "Tank.drain"): {"Tank.h:2 import", "Plant.m:2 call"},
    ("Tank.h:1", "Tank"): {"Tank.h:1 import", "Plant.m:2 type"},
    ("Dial.Turning.cs:1", "Dial"): {"Dial.Turning.cs:1 import", "Board.cs:1 type"},
    ("gauge.pyi:1", "reading"): {"gauge.pyi:1 import", "gauge.py:5 call"},
}


def test_uses_are_found_from_either(keyword_host, tmp_path):
    root = write(tmp_path / "plant", FILES)
    for symbols, expected in CASES.items():
        for symbol in symbols:
            hits = keyword_host.do("find_references", root, symbol=symbol)["results"]
            assert {f"{hit['path']}:{hit['start_line']} {hit['role']}" for hit in hits} == expected, symbol
            assert all(hit["resolution"] != "ambiguous" for hit in hits), symbol

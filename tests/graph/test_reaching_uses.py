"""An impact follows every kind of use, and lists all that a deletion leaves behind."""

import difflib

import pytest

from answering import answer, related

SHAPES = {
    "shape.ts": "export interface Shape {\n  area(): number;\n}\nexport const LIMIT = 9;\nexport function guard() {}\n",
    "disc.ts": 'import { Shape, LIMIT, guard } from "./shape";\n'
    "export class Disc implements Shape {\n  radius = 1;\n  area() { return LIMIT; }\n"
    "  grow() { this.radius = 2; }\n}\n"
    "export function draw(shape: Shape) {}\nexport function paint() { draw(null); }\n"
    "export function serve() {\n  app.use(guard);\n  guard();\n  guard();\n}\nexport function main() { serve(); }\n"
    "export function mount() { app.use(guard); }\n",
}


@pytest.mark.parametrize(
    ("symbol", "user", "role"),
    [
        ("guard", "mount", "value"),
        ("Shape", "draw", "type"),
        ("Shape", "Disc", "implementation"),
        ("LIMIT", "Disc.area", "read"),
        ("Disc.radius", "Disc.grow", "write"),
    ],
)
def test_a_user_that_does_not_call_has_a_role(tmp_path, symbol, user, role):
    callers = related(answer(tmp_path, SHAPES, "analyze_impact", symbol=symbol), "caller")
    assert (user, role) in [(hit["symbol"], hit["role"]) for hit in callers]


def test_the_callers_of_what_only_names_a_type_are_counted_and_not_listed(tmp_path):
    reply = answer(tmp_path, SHAPES, "analyze_impact", symbol="Shape")
    assert "paint" not in [hit["symbol"] for hit in reply["results"]] and "not past a type" in reply["notes"]


@pytest.mark.parametrize("is_applied", [True, False])
@pytest.mark.parametrize(("name", "lines"), [("guard", [1, 10, 11, 12, 15]), ("Shape", [1, 2, 7]), ("area", [4])])
def test_a_renamed_definition_lists_every_site_left_behind(tmp_path, name, lines, is_applied):
    old, new = SHAPES["shape.ts"], SHAPES["shape.ts"].replace(name, "other")
    diff = "".join(difflib.unified_diff(old.splitlines(True), new.splitlines(True), "a/shape.ts", "b/shape.ts"))
    reply = answer(tmp_path, SHAPES | {"shape.ts": new if is_applied else old}, "analyze_impact", diff=diff)
    assert sorted(hit["call_line"] for hit in reply["results"] if hit.get("left_behind")) == lines

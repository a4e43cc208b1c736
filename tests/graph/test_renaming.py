"""A rename needs every use of a definition, and none of its namesakes'."""

import difflib
import re

import pytest

from answering import answer
from call_graph import graph_of

# A line ends with `<<NAME` for each definition that it surely uses, and with `<<?NAME` where that is ambiguous.
_MARK = re.compile(r" *<<(\??)(\S+)")

PROJECTS = {
    "keys of literals, patterns and tags": {
        "a.tsx": """interface User { name: string; boss?: User }
interface Org { name: string }
interface Crop { fullWidth: number }
function crop(measure) { const { fullWidth } = measure() } <<?Crop.fullWidth
type Orgs = Org[]
class Club { constructor(size: number, org: Partial<Org>) {} }
function save(user: User): Promise<Org> {
  return { name: "a" } <<Org.name
}
const first: User = { boss: { name } } <<User.name
const all: Orgs = [{ name: "a" }] <<Org.name
const cast = { name } as Org <<Org.name
save({ name }) <<User.name
new Club(1, { name }) <<Org.name
function Card({ name: title }: User) {} <<User.name
function Row({ org }: { org: Org }) { return org.name } <<Org.name
const Logo: React.FC<Org> = ({ name = "" }) => null <<Org.name
const card = <Card name="a" /> <<User.name
const logo = <Logo name="a"></Logo> <<Org.name
const input = <input name="a" />
all.map(({ name }) => name) <<Org.name
for (const { name } of all) {} <<Org.name
first["name"] <<User.name
type Short = Pick<User, "name"> | Org["name"] <<User.name <<Org.name
const loose = { name: 1 } <<?User.name <<?Org.name
const counts: Record<string, number> = { name: 1 }
class Firm implements Org { name = "" } <<Org.name
"""
    },
    "Go's literals, containers and embedding": {
        "a.go": """package a
const Max = 1
type User struct { Name string }
type Tag struct { Name string; Max int }
type Users []*User <<User
type Limits map[int]int
type Admin struct {
    User <<User
}
func f(users Users, admin Admin) {
    _ = Users{{Name: "a"}} <<User.Name
    _ = map[string][]Tag{"a": {{Name: "b", Max: 1}}}
    _ = struct{ Max int }{Max: 1}
    _ = Limits{Max: 1} <<Max
    _ = []map[int]int{{Max: 1}} <<Max
    for _, each := range users { _ = each.Name } <<User.Name
    _ = admin.User <<User
    const Max = 2
    _ = Max
}
"""
    },
    "Python's scopes": {
        "db.py": "def load(): ...\n",
        "a.py": """from db import load <<load
import db.rows as rows
db = 1
def reset():
    global db <<db
    db = 2 <<db
    return db <<db
def given(db=db): <<db
    return db
def rest(*db): return db
def named(**db): return db
def matched(value):
    match value:
        case [db]: return db
def other():
    from json import load
    return load()
class Holder:
    db = db <<db
    copy = db <<Holder.db
""",
    },
    "Python's quoted types and fields": {
        "a.py": """class User:
    email: str
    def __init__(self):
        self.age, self.rank = 1, 2
class Admin(User): <<User
    email = "a" <<User.email
def find(boss: "User | None", team: list["User"]): <<User <<User
    print(boss.rank) <<User.rank
    match boss:
        case User(email=address): ... <<User <<User.email
def tell(kind: Literal["User"], count: Annotated[int, "User"]): ...
"""
    },
}


@pytest.mark.parametrize("project", PROJECTS)
def test_the_uses_of_a_definition_are_just_those_marked(tmp_path, project):
    files = PROJECTS[project]
    graph = graph_of(tmp_path, {path: _MARK.sub("", text) for path, text in files.items()})
    marked = [
        (name, path, number, not doubt)
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        for doubt, name in _MARK.findall(line)
    ]
    found = [
        (name, site.file.path, site.line, site.is_confident)
        for name in {each[0] for each in marked}
        for path in files
        for definition in graph.files.at(path).by_name.get(name, ())
        for site in graph.references(definition)
    ]
    assert sorted(found) == sorted(marked)


def test_an_heir_on_one_line_is_the_type_and_not_its_member(tmp_path):
    graph = graph_of(tmp_path, {"a.ts": "interface S { a(): void }\nclass D implements S { a() {} }\n"})
    named = graph.files.at("a.ts").by_name
    assert [site.caller.name for name in ("S", "S.a") for site in graph.references(named[name][0])] == ["D", "D.a"]


def test_a_result_of_which_nothing_is_known_does_not_stop_the_search(tmp_path):
    graph = graph_of(tmp_path, {"a.ts": "function work() {\n  return [1 + 1, 2 + 2]\n}\nconst pair = work()\n"})
    assert [site.line for site in graph.references(graph.files.at("a.ts").by_name["work"][0])] == [4]


def test_a_name_is_found_among_many_files_that_each_have_a_view(tmp_path):
    files = {f"m{number}.py": f"def other{number}(): ...\n" for number in range(12)}
    files |= {"tax.py": "def add_levy(): ...\n", "cart.py": "from tax import add_levy\nadd_levy()\n"}
    graph = graph_of(tmp_path, files)
    [levy] = graph.files.named("add_levy", "python")
    assert [(site.file.path, site.line) for site in graph.references(levy)] == [("cart.py", 1), ("cart.py", 2)]


def test_the_members_of_a_renamed_object_leave_nothing_behind(tmp_path):
    old, new = "export const remove = {\n  perform() {},\n}\n", "export const erase = {\n  perform() {},\n}\n"
    diff = "".join(difflib.unified_diff(old.splitlines(True), new.splitlines(True), "a/a.ts", "b/a.ts"))
    files = {"a.ts": new, "b.ts": 'import { remove } from "./a"\nfunction run(action) { action.perform() }\n'}
    reply = answer(tmp_path, files, "analyze_impact", diff=diff)
    assert [hit["call_line"] for hit in reply["results"] if hit.get("left_behind")] == [1]

"""Which workspace answers a confined client's path."""

import pytest

from dowse.client.protocol import Identity
from dowse.core.errors import DowseError
from dowse.sources.access import Access
from dowse.sources.gate import Gate
from dowse.sources.roots import find_root
from platforms import set_home

WORKTREE = "gitdir: /r/.git/worktrees/t"
MARKS = [{".git/HEAD": ""}, {".dowse.toml": ""}, {".git": WORKTREE}]
RULES = [{".dowse.toml": "exclude = ['clients/']"}, {".gitignore": "clients/"}, {".dowseignore": "acme"}]


def access(*roots, gate_of=Gate):
    return Access(Identity("test", list(map(str, roots)) or None), lambda path: find_root(path, []), gate_of)


@pytest.mark.parametrize("mark", MARKS)
@pytest.mark.parametrize("rules", [*RULES, {".dowse.toml": "exclude = ["}])
def test_a_workspace_in_an_excluded_folder_is_refused(tree, mark, rules):
    root = tree(rules | {"clients/acme/src/a.py": ""})
    nested = tree(mark, root / "clients/acme")
    for path in ("clients/acme", "clients/acme/src/a.py"):
        with pytest.raises(DowseError, match="leaves out"):
            access(root).targets(path)
    for allowed in (access(), access(root, nested)):
        assert allowed.targets(str(nested))[0].root == nested


@pytest.mark.parametrize("rules", RULES)
def test_a_plain_subfolder_stays_in_the_workspace_of_its_root(tree, rules):
    root = tree(rules | {"clients/acme/a.py": "", "src/b.py": ""})
    [plain], [excluded] = access(root).targets("src"), access(root).targets("clients/acme")
    assert (plain.root, plain.scope.within, plain.notes) == (root, ("src",), ())
    assert excluded.root == root and "leaves out" in excluded.notes[0]


@pytest.mark.parametrize("pattern", ["*.sql", "/clients/acme/pay.sql", "c*/acme/*.sql", "**/acme/pay.sql"])
def test_outer_rules_hold_inside_a_clone(tree, pattern):
    root = tree({"clients/acme/.git/HEAD": "", "clients/acme/pay.sql": "", "clients/acme-2/.git": WORKTREE})
    agent = access(root, gate_of=lambda root: Gate(root, [pattern]))
    [target] = agent.targets("clients/acme")
    assert (target.root, target.scope.within) == (root, ("clients/acme",))
    assert agent.targets("clients/acme/pay.sql")[0].notes
    if not pattern.startswith("/"):
        with pytest.raises(DowseError, match="leaves out"):
            agent.targets("clients/acme-2")


@pytest.mark.parametrize("mark", MARKS)
@pytest.mark.parametrize("rules", [{}, {".dowse.toml": "exclude = ['/archive/']"}])
def test_repositories_that_no_rule_reaches_answer_for_themselves(tree, mark, rules):
    root = tree(rules | {"one/src/a.py": ""})
    tree(mark, root / "one")
    [target] = access(root).targets("one/src")
    assert (target.root, target.notes) == (root / "one", ())


@pytest.mark.parametrize("is_home", [False, True])
def test_the_rules_of_a_repository_on_the_way_count(tree, monkeypatch, is_home):
    root = tree({"one/.dowse.toml": "exclude = ['acme']", "one/acme/.git/HEAD": ""})
    if is_home:
        set_home(monkeypatch, root)
    assert access(root).targets("one")[0].root == root / "one"
    with pytest.raises(DowseError, match="leaves out"):
        access(root).targets("one/acme")


def test_a_root_that_is_missing_or_left_out_gets_a_note(tree):
    root = tree({".dowse.toml": "exclude = ['hr']", "hr/a.py": "", "src/b.py": ""})
    [target] = access(root / "gone", root / "hr", root / "src").targets("")
    assert ["does not exist" in target.notes[0], "leaves out" in target.notes[1]] == [True, True]


def test_a_query_of_a_whole_root_needs_no_gate(tree):
    root = tree(["a.py"])
    assert access(root, gate_of=None).targets("") == access(root, gate_of=None).targets(str(root))

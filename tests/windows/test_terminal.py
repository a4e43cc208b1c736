"""The main job from the terminal."""

from support import QUESTION, paths


def test_search_by_meaning(dowse, library):
    assert paths(dowse.json("search", QUESTION, library, "--wait"))[0] == "lending/fines.py"

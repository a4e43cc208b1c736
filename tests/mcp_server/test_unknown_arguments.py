import pytest

from dowse.api.operations import CLEAR_INDEX, SEARCH_CODE
from dowse.core.errors import DowseError
from dowse.mcp.unknown_arguments import set_aside


@pytest.mark.parametrize(
    ("name", "hint"),
    [("wait_for_previous", ""), ("max_tokens", " Did you mean maxTokens?"), ("ext", " Did you mean extensionFilter?")],
)
def test_an_unknown_argument_is_left_out_with_a_note(name, hint):
    notes = [f"The unknown argument {name} was ignored.{hint}"]
    assert set_aside(SEARCH_CODE, {"query": "fee", name: 1}) == ({"query": "fee"}, notes)


def test_a_writer_never_loses_what_may_be_its_folder():
    assert set_aside(CLEAR_INDEX, {"wait_for_previous": True})[0] == {}
    with pytest.raises(DowseError, match="folder"):
        CLEAR_INDEX.check(set_aside(CLEAR_INDEX, {"folder": "annex"})[0])

"""What an answer shows of a library, by keywords alone."""

from support import write
from teapot import SITE, with_teapot

SECRET = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
POURS = "".join(
    f'def pour_{number}(cup):\n    """Pours tea into cup number {number}. {"It never spills. " * 20}"""\n\n\n'
    for number in range(60)
)
SOURCE = f'''def steep(leaves, minutes, lid):
    """Leaves an infusion to draw.

    :param leaves: What goes into the water.
    :param minutes: How long to wait for it.
    :param lid: Whether to keep the warmth in.
    """
    return stopwatch(minutes)


def log_in(user, token, realm):
    """Opens the tea cabinet for a member.

    :param user: Who is asking for the cabinet.
    :param token: Such as token = "{SECRET}".
    :param realm: Which cabinet is meant.
    """


class Kettle:
    """Boils."""

    #: Whether it whistles when done.
    loud = True

    def kettle(self):
        """The kettle of this Kettle, which is a kettle."""


{POURS}'''


def test_options_whole_docs_and_first_sentences(keyword_host, tmp_path):
    project = with_teapot(tmp_path / "app")
    write(project / ".venv", {f"{SITE}/teapot/__init__.py": SOURCE})

    def ask(query):
        results = keyword_host.do("query-docs", project, libraryId="teapot", query=query)["results"]
        results = [result for result in results if result["path"].endswith(".py")]
        for result in results:
            from_there = SOURCE.split("\n", result["snippet_line"] - 1)[-1]
            assert result.get("masked") or from_there.startswith(result["snippet"])
        return results

    option = ask("keep the warmth")[0]
    assert (option["symbol"], option["snippet"].strip()) == ("steep", ":param lid: Whether to keep the warmth in.")
    assert ask("whistles")[0]["import_name"] == "teapot.Kettle.loud"
    assert ask("Kettle")[0]["symbol"] == "Kettle"

    assert ask("teapot.Kettle.kettle")[0]["symbol"] == "Kettle.kettle"
    assert "infusion" in ask("teapot.steep")[0]["snippet"]
    for name, is_missing in (("pour_coffee", True), ("pour_7", False)):
        reply = keyword_host.do("query-docs", project, libraryId="teapot", query=name)
        assert (f"None of these passages has `{name}`" in str(reply.get("notes"))) == is_missing

    # A match in a function's summary or body shows its whole doc, once.
    for query in ("draw an infusion", "stopwatch"):
        (whole,) = ask(query)
        assert whole["signature"] == "def steep(leaves, minutes, lid)"
        assert "infusion" in whole["snippet"] and ":param lid" in whole["snippet"]
    assert "a1B2" not in str(cabinet := ask("opens the cabinet")) and cabinet[0]["masked"] == 1

    pours = ask("pour tea into a cup")
    assert len(pours) > 35 and "never spills" in pours[0]["snippet"]
    assert pours[30]["snippet"].endswith(f"number {pours[30]['symbol'].removeprefix('pour_')}.")

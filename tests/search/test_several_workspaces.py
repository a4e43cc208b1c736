"""The hits of several workspaces are ranked on one scale."""

from support import many_functions, write

STEPS = ("charge", "waive", "cap", "round", "report", "refund")
FINES = {
    f"fines/{step}.py": f'def {step}_fine(loan):\n    """{step} the fine of a late loan."""\n    return loan.{step}\n'
    for step in STEPS
} | {"fines/late_loan_fine.py": 'def late_loan_fine(loan):\n    """The fine of a late loan."""\n    return loan.fine\n'}
WEATHER = {"frost.py": 'def warn_of_frost(night):\n    """Frost may come late in spring."""\n    return night.cold\n'}
REPORT = (
    "The fine of a late loan is wrong\n\nA loan that came back late was charged the fine twice, and no refund came."
)


def test_an_unrelated_workspace_comes_last_and_a_related_one_does_not(keyword_host, tmp_path):
    # A word that every file of a workspace holds counts for nothing there.
    lending = FINES | many_functions(20)
    for name, files in (("weather", WEATHER), ("library", lending), ("branch", lending)):
        keyword_host.index(write(tmp_path / name, files))

    def origins(roots, operation, **arguments):
        keyword_host.roots = [str(tmp_path / name) for name in roots]
        return [
            hit["root"].removeprefix(str(tmp_path))[1:] for hit in keyword_host.do(operation, **arguments)["results"]
        ]

    for query in ("fine of a late loan", REPORT):
        assert origins(["weather", "library"], "search_code", query=query) == ["library"] * len(FINES) + ["weather"]
        assert origins(["library", "branch"], "search_code", query=query)[:2] == ["library", "branch"]
    trace = 'Traceback (most recent call last):\n  File "/srv/frost.py", line 3, in warn_of_frost\nKeyError: loan'
    assert origins(["library", "weather"], "search_code", query=trace)[0] == "weather"
    assert origins(["library", "weather"], "search_code", query="late frost")[0] == "weather"
    assert origins(["weather", "library"], "find_symbol", name="waive_fine")[0] == "library"

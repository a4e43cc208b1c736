"""The section of HTTP routes."""

import re
from collections import Counter

from dowse.api.overview import OverviewEntry
from dowse.query.overview.budget import Rows
from dowse.query.overview.file_routes import next_routes
from dowse.query.overview.route_syntax import UNKNOWN
from dowse.query.overview.routers import Routers, ServedRoute
from dowse.query.overview.survey import Survey

_MOST_BYTES = 20_000_000
_FAKES = re.compile(r"(?i)(^|/)_*(testing|testutils?|mocks?|fakes?)_*/")
_LIKELY_PATH = re.compile(r"(?i)rout|url|controller|handler|api|server|view|app|main")
# A file that declares or mounts a route has one of these words.
_WORDS = (
    "route router routing mux mapping controller app server urlpatterns blueprint sinatra HandleFunc gin echo fiber "
    "fastify actix rocket ws HttpGet HttpPost HttpPut HttpPatch HttpDelete"
).split()


def served_routes(survey: Survey) -> tuple[Rows, list[str]]:
    """The routes in the order of their files, and notes on what they lack."""
    worded = {file for word in _WORDS for file in survey.graph.files.with_term("file_words", word)}
    files = [file for file in survey.sources if file.place.is_code and (file in worded or "route" in file.path)]
    files = [file for file in files if not _FAKES.search(survey.within(file.path))]
    files.sort(key=lambda file: not _LIKELY_PATH.search(file.path))
    read, room = [], _MOST_BYTES
    for file in files:
        if (room := room - file.place.size) >= 0:
            read.append(file)
    routers = Routers(survey, read)
    routes = sorted([*routers.routes(), *next_routes(survey)], key=lambda route: (route.file.path, route.line))
    notes = [f"Routes were looked for in {len(read):,} of {len(files):,} likely files."] if room < 0 else []
    if any(route.path.startswith(UNKNOWN) for route in routes):
        notes.append(f"A route that starts with {UNKNOWN} has a prefix that could not be told.")
    if unread := routers.unread_forms():
        notes.append(f"The routes of {' and '.join(unread)} are not listed.")
    elif not routes:
        notes.append("No HTTP routes were found, but not every framework's are read.")
    return Rows(_varied(routes), lambda position: _entry(routes[position])), notes


def _varied(routes: list[ServedRoute]) -> list[int]:
    """Their positions, such that the first few show the main files and resources, each by its shortest path."""
    groups = [(route.file, route.path.rstrip("/").partition("/:")[0].partition("/{")[0]) for route in routes]
    sizes, file_sizes = Counter(groups), Counter(route.file for route in routes)
    seen: Counter[object] = Counter()
    weights = {}
    for position in sorted(range(len(routes)), key=lambda position: len(routes[position].path)):
        seen[group := groups[position]] += 1
        # A path says less for each piece of it that is unknown, and nothing if that is all.
        path = routes[position].path
        weights[position] = sizes[group] ** 0.5 / seen[group] ** 2 / (1 + path.count(UNKNOWN)) * (path != UNKNOWN)
    for position in sorted(weights, key=lambda position: -weights[position]):
        seen[file := routes[position].file] += 1
        weights[position] *= (file_sizes[file] / seen[file]) ** 0.5
    return sorted(weights, key=lambda position: -weights[position])


def _entry(route: ServedRoute) -> OverviewEntry:
    return OverviewEntry(
        section="routes",
        path=route.file.path,
        start_line=route.line,
        end_line=route.line,
        symbol=route.handler or None,
        kind="route",
        method=route.method,
        route=route.path,
        text=f"{route.method} {route.path}" + (f" → {route.handler}" if route.handler else ""),
    )

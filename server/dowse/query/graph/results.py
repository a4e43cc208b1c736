"""From definitions and call sites to the results of a reply."""

from dowse.api.arguments import Json
from dowse.query.graph.calls import CallSite
from dowse.query.graph.files import Definition, File
from dowse.query.search.ranking import Hit
from dowse.query.search.results import Finding, Reader
from dowse.sources.scope import Scope

_MOST_CANDIDATES = 5
_LONGEST_LINE = 200


def brief(definition: Definition) -> Json:
    place = {"path": definition.file.path, "start_line": definition.start_line, "end_line": definition.end_line}
    return {"symbol": definition.name, "kind": definition.kind, **place, "name_line": definition.name_line}


def line_finding(reader: Reader, file: File, line: int) -> Finding | None:
    """One line, with the definition around it. None if the file has moved on."""
    segment, number = file.place
    if (chunk := segment.chunk_at(number, line)) is None or (finding := reader.hit(Hit(segment, chunk, 1))) is None:
        return None
    around = file.around(line)
    for key in ("signature", "score"):
        finding.result.pop(key, None)
    finding.result |= {
        "start_line": line,
        "end_line": line,
        "symbol": around[0].name if around else None,
        "kind": around[0].kind if around else "code",
        "symbol_line": around[0].name_line if around else None,
    }
    lines, offset = finding.text.split("\n"), line - finding.first_line
    finding.text = lines[offset][:_LONGEST_LINE] if 0 <= offset < len(lines) else ""
    finding.first_line = finding.name_line = line
    return finding


def site_finding(reader: Reader, site: CallSite, target: Definition | None, allowed: Scope) -> Finding | None:
    if (finding := line_finding(reader, site.file, site.line)) is None:
        return None
    is_hidden = bool(site.targets) and target is None
    finding.result |= {
        "column": site.column,
        "name": site.name,
        "target": target.name if target else site.name,
        "target_path": target and target.file.path,
        "target_line": target and target.name_line,
        "resolution": "unresolved" if is_hidden else site.resolution,
        "confidence": 0 if is_hidden else site.confidence,
        "reasons": ["it leads outside the allowed roots"] if is_hidden else list(site.reasons),
    }
    if site.resolution == "ambiguous":
        visible = [each for each in site.targets if allowed.holds(each.file.path)]
        finding.result["candidates"] = [brief(each) for each in visible[:_MOST_CANDIDATES]]
    return finding

import { posix } from "node:path";
import { Position, Range, ThemeIcon, Uri, workspace } from "vscode";
import type { Hit, Reply } from "../server/protocol";
import { plain } from "../text";

/** A location in a list. Its texts are safe to show. */
export interface Place {
  uri: Uri;
  /** A notebook's cell, from 1; positions then count within it. */
  cell: number | undefined;
  range: Range;
  cursor: Position;
  name: string;
  code: string;
  icon: ThemeIcon;
}

/** What the picker and the side view show, best first. */
export interface PlaceList {
  title: string;
  places: Place[];
  notes: string[];
}

const ICONS: Record<string, string> = {
  class: "symbol-class",
  constant: "symbol-constant",
  constructor: "symbol-constructor",
  enum: "symbol-enum",
  function: "symbol-function",
  heading: "symbol-string",
  interface: "symbol-interface",
  macro: "symbol-function",
  method: "symbol-method",
  module: "symbol-module",
  namespace: "symbol-namespace",
  struct: "symbol-struct",
  trait: "symbol-interface",
  type: "symbol-class",
  variable: "symbol-variable",
};

export function placesOf(reply: Reply, title: string, query = ""): PlaceList {
  const words = query.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? [];
  return {
    title: plain(title, 80),
    places: reply.results.map((hit) => placeOf(hit, words)),
    notes: reply.notes.map((note) => plain(note)),
  };
}

export function pathOf({ uri }: Place): string {
  return plain(workspace.asRelativePath(uri));
}

export function lineOf({ cell, range }: Place): string {
  return `${cell ? `cell ${cell}:` : ""}${range.start.line + 1}`;
}

function placeOf(hit: Hit, words: string[]): Place {
  const uri = Uri.parse(hit.uri);
  const range = new Range(hit.start_line - 1, 0, hit.end_line - 1, 0);
  const name = hit.selectionRange?.start;
  const cursor = name ? new Position(name.line, name.character) : range.start;
  return {
    uri,
    cell: hit.cell ?? undefined,
    range,
    cursor: range.contains(cursor.with({ character: 0 })) ? cursor : range.start,
    name: plain(hit.symbol || posix.basename(uri.path)),
    code: hit.excluded_reason ? "Not shown: it may hold a secret" : plain(bestLine(hit.snippet ?? "", words)),
    icon: new ThemeIcon(ICONS[hit.kind ?? ""] ?? (hit.symbol ? "symbol-misc" : "symbol-file")),
  };
}

/** The first of the lines that hold most of the query's words. */
function bestLine(snippet: string, words: string[]): string {
  let best = { line: "", matches: -1 };
  for (const line of snippet.split("\n").filter((text) => /[\p{L}\p{N}]/u.test(text))) {
    const lowered = line.toLowerCase();
    const matches = words.filter((word) => lowered.includes(word)).length;
    if (matches > best.matches) best = { line, matches };
  }
  return best.line;
}

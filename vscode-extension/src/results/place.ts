import { posix } from "node:path";
import { type CancellationToken, Position, Range, ThemeIcon, Uri, workspace } from "vscode";
import type { Hit, Reply } from "../server/protocol";
import { counted, plain } from "../text";
import { type Cure, curesOf } from "../ui/cures";
import { bestLine, tellingWords } from "./bestLine";

/** A location in a list. Its texts are safe to show. */
export interface Place {
  uri: Uri;
  /** A notebook's cell, from 1; positions then count within it. */
  cell: number | undefined;
  range: Range;
  cursor: Position;
  name: string;
  /** Where the definition around a line starts, which tells apart two of one name. */
  nameLine: number | undefined;
  code: string;
  /** `code` as it stands in the file, and so not to be shown. */
  rawCode: string;
  /** The line of `code`, from 0. */
  codeLine: number;
  /** Why it is listed and how sure that is, such as "write, ambiguous"; often empty. */
  remark: string;
  icon: ThemeIcon;
  /** Whether it stands for its file, whatever becomes of the file's lines. */
  isWholeFile?: boolean;
  /** Why there is nothing to open: it was found as a deletion, or its code has gone since. */
  gone?: "deleted" | "gone";
}

/** What the picker and the side view show, best first. */
export interface PlaceList {
  title: string;
  places: Place[];
  /** How many there are, which is more than `places` holds if the list is cut. */
  total: number;
  notes: string[];
  cures: Cure[];
  /** Whether asking again soon may give a better answer. */
  isProvisional: boolean;
  /** Whether the places are lines of text, in the order of their files, to be grouped by the definition around them. */
  ofLines?: boolean;
  /** Gives a longer list, if this one is cut. */
  more?: (token?: CancellationToken) => Promise<PlaceList>;
}

interface Presentation {
  /** The words that choose each hit's line of code. */
  query?: string;
  /** Whether a call's role is named too. In a list of callers it goes without saying. */
  marksCalls?: boolean;
  /** The file that was asked about. */
  file?: Uri;
}

// Of a long line, this much is shown before the match, so that a narrow list still shows the match.
const LEAD_CHARACTERS = 30;

const ICONS: Record<string, string> = {
  class: "symbol-class",
  constant: "symbol-constant",
  constructor: "symbol-constructor",
  enum: "symbol-enum",
  enum_member: "symbol-enum-member",
  field: "symbol-field",
  folder: "symbol-folder",
  function: "symbol-function",
  heading: "symbol-string",
  interface: "symbol-interface",
  macro: "symbol-function",
  method: "symbol-method",
  module: "symbol-module",
  namespace: "symbol-namespace",
  property: "symbol-property",
  route: "globe",
  script: "terminal",
  struct: "symbol-struct",
  trait: "symbol-interface",
  type: "symbol-class",
  variable: "symbol-variable",
};

export function placesOf(
  reply: Reply,
  title: string,
  { query = "", marksCalls = false, file }: Presentation = {},
): PlaceList {
  const words = tellingWords(query);
  return {
    title: plain(title, 80),
    places: reply.results.map((hit) => placeOf(hit, words, marksCalls)),
    total: Math.max(reply.total ?? 0, reply.results.length),
    notes: reply.notes.map((note) => plain(note)),
    cures: curesOf(reply, file),
    isProvisional: reply.provisional === true,
  };
}

/** How long a list is, such as "200 of 1,234 lines". */
export function extent({ places, total, ofLines }: PlaceList): string {
  const part = total > places.length ? `${places.length.toLocaleString("en")} of ` : "";
  return part + counted(total, ofLines ? "line" : "result");
}

export function inOneDefinition(one: Place | undefined, other: Place): boolean {
  const isSameText = one?.uri.toString() === other.uri.toString() && one.cell === other.cell;
  return isSameText && one.name === other.name && one.nameLine === other.nameLine;
}

export function pathOf({ uri }: Place): string {
  return plain(workspace.asRelativePath(uri));
}

export function lineOf({ cell, range }: Place, line = range.start.line): string {
  return `${cell ? `cell ${cell}:` : ""}${line + 1}`;
}

export function placeOf(hit: Hit, words: string[] = [], marksCalls = false): Place {
  const uri = Uri.parse(hit.uri);
  const range = new Range((hit.call_line ?? hit.start_line) - 1, 0, (hit.call_line ?? hit.end_line) - 1, 0);
  const name = hit.selectionRange?.start;
  const cursor = name
    ? new Position(name.line, name.character)
    : new Position((hit.name_line ?? hit.start_line) - 1, 0);
  const lines = (hit.snippet ?? "").split("\n");
  const firstLine = hit.snippet_line ?? hit.start_line;
  const codeLine = hit.call_line ?? firstLine + bestLine(lines, words);
  const isDoubtful = hit.resolution === "ambiguous";
  const role = (marksCalls || hit.role !== "call") && hit.role;
  const marks = [hit.deprecated && "deprecated", hit.public === false && "internal"].filter(Boolean).join(", ");
  const icon = ICONS[hit.kind ?? ""] ?? (hit.symbol ? "symbol-misc" : "symbol-file");
  return {
    uri,
    cell: hit.cell ?? undefined,
    range,
    cursor: range.contains(cursor.with({ character: 0 })) ? cursor : range.start,
    name: plain(hit.import_name || hit.symbol || posix.basename(uri.path)) + (marks && ` (${marks})`),
    nameLine: hit.symbol_line ?? undefined,
    code: plain(fromMatch(hit, lines[codeLine - firstLine] ?? "")),
    rawCode: lines[codeLine - firstLine]?.trim() ?? "",
    codeLine: codeLine - 1,
    remark: [hit.change === "added" && "added", role, reasonOf(hit) || (isDoubtful && "ambiguous")]
      .filter(Boolean)
      .join(", "),
    icon: new ThemeIcon(isDoubtful ? "question" : hit.relation === "test" ? "beaker" : icon),
    gone: hit.change === "deleted" ? "deleted" : undefined,
  };
}

/** A line of a text search, without its start if the match lies far to the right. */
function fromMatch({ match_length, name_column = 0, snippet_column = 0 }: Hit, line: string): string {
  if (match_length === undefined) return line;
  // The server counts code points.
  const characters = [...line];
  const start = name_column - snippet_column - LEAD_CHARACTERS;
  const isCut = snippet_column > 0 || start > line.search(/\S|$/) + LEAD_CHARACTERS / 2;
  return isCut ? `…${characters.slice(Math.max(start, 0)).join("")}` : line;
}

/** Why a test was picked, if no chain of uses leads to it. */
function reasonOf({ relation, reasons }: Hit): string {
  return relation === "test" ? plain(reasons?.join("; ") ?? "") : "";
}

import { posix } from "node:path";
import * as vscode from "vscode";
import { plain } from "../text";
import { Alignment, overlap, wordsOf } from "./alignment";
import { currentText, type FileText } from "./fileText";
import type { Place } from "./place";

// Typing is let run this long before the rows are redrawn. A click never waits for it.
const PAUSE_MS = 250;
// Git asks for half, but two small files of one project share that much in their licence, imports and error handling.
const RENAMED_OVERLAP = 0.8;
const MOST_CREATED = 200;

/** One file's places, with the text in which they were found. */
interface Followed {
  uri: vscode.Uri;
  /** Where the file was, if its rename is only inferred. A checkout may bring it back there. */
  formerUri?: vscode.Uri;
  places: Place[];
  isNotebook: boolean;
  original?: FileText;
  isMissing?: boolean;
}

/**
 * Knows where places are now, as their files are edited, changed on disk, renamed or deleted.
 *
 * It always compares a file with its first text, and never adds up edits. So an undo or a checkout brings a row back,
 * and a change that no event told of is still seen when the row is opened.
 */
export class Follower implements vscode.Disposable {
  private readonly files: Followed[];
  private readonly fileOf = new Map<Place, Followed>();
  private readonly moved = new Map<Place, Place>();
  private readonly stale = new Set<Followed>();
  private readonly listeners: vscode.Disposable;
  private created: vscode.Uri[] = [];
  private work: Promise<void>;
  private timer: NodeJS.Timeout | undefined;
  private isDisposed = false;

  constructor(
    places: Place[],
    private readonly onMoved: (places: Place[]) => void,
  ) {
    const files = new Map<string, Followed>();
    for (const place of places.filter(({ gone }) => !gone)) {
      const file = files.get(place.uri.toString()) ?? { uri: place.uri, places: [], isNotebook: false };
      files.set(place.uri.toString(), file);
      file.places.push(place);
      file.isNotebook ||= place.cell !== undefined;
      this.fileOf.set(place, file);
    }
    this.files = [...files.values()];
    this.work = this.readOriginals();

    const { workspace } = vscode;
    const watcher = workspace.createFileSystemWatcher("**");
    this.listeners = vscode.Disposable.from(
      watcher,
      watcher.onDidChange((uri) => this.touch(uri)),
      watcher.onDidDelete((uri) => this.touch(uri)),
      watcher.onDidCreate((uri) => this.noteCreated(uri)),
      workspace.onDidChangeTextDocument(({ document }) => this.touch(document.uri)),
      workspace.onDidCloseTextDocument(({ uri }) => this.touch(uri)),
      workspace.onDidChangeNotebookDocument(({ notebook }) => this.touch(notebook.uri)),
      workspace.onDidCloseNotebookDocument(({ uri }) => this.touch(uri)),
      workspace.onDidRenameFiles(({ files }) => {
        for (const { oldUri, newUri } of files) this.rename(oldUri, newUri);
      }),
    );
  }

  /** A place as it was last seen. */
  latest(place: Place): Place {
    return this.moved.get(place) ?? place;
  }

  /** A place as it is at this moment. */
  async locate(place: Place): Promise<Place> {
    const file = this.fileOf.get(place);
    if (file) this.stale.add(file);
    await this.catchUp();
    return this.latest(place);
  }

  dispose(): void {
    this.isDisposed = true;
    clearTimeout(this.timer);
    this.listeners.dispose();
  }

  private async readOriginals(): Promise<void> {
    // One at a time, since a text search may name more files than a process can have open.
    for (const file of this.files) {
      if (this.isDisposed) return;
      const text = await currentText(file.uri, file.isNotebook);
      file.original = text;
      if (!text || file.places.some((place) => slipOf(place, text) !== 0)) this.markStale(file);
    }
  }

  private touch(uri: vscode.Uri): void {
    for (const file of this.files) {
      if ([file.uri, file.formerUri].some((own) => own && restOf(own, uri) !== undefined)) this.markStale(file);
    }
  }

  private noteCreated(uri: vscode.Uri): void {
    this.touch(uri);
    if (uri.path.includes("/.git/")) return;
    this.created = [uri, ...this.created.slice(0, MOST_CREATED)];
    for (const file of this.files) if (file.isMissing) this.markStale(file);
  }

  private rename(from: vscode.Uri, to: vscode.Uri): void {
    for (const file of this.files) {
      const rest = restOf(file.uri, from);
      if (rest === undefined) continue;
      file.uri = to.with({ path: to.path + rest });
      this.markStale(file);
    }
  }

  private markStale(file: Followed): void {
    this.stale.add(file);
    this.timer ??= setTimeout(() => this.catchUp(), PAUSE_MS);
  }

  private catchUp(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.work = this.work.then(async () => {
      const files = [...this.stale];
      this.stale.clear();
      const moved: Place[][] = [];
      for (const file of files) moved.push(await this.update(file));
      if (!this.isDisposed && moved.some(({ length }) => length > 0)) this.onMoved(moved.flat());
    });
    return this.work;
  }

  /** Gives the places that are no longer as they were last seen. */
  private async update(file: Followed): Promise<Place[]> {
    if (file.formerUri && shareKept(file, await currentText(file.formerUri, file.isNotebook)) >= RENAMED_OVERLAP) {
      file.uri = file.formerUri;
      file.formerUri = undefined;
    }
    const text = (await currentText(file.uri, file.isNotebook)) ?? (await this.findRenamed(file));
    const { original, uri } = file;
    file.isMissing = !text;
    const alignment = original && text && new Alignment(original.lines, text.lines);
    return file.places.filter((place) => {
      const last = this.latest(place);
      let now: Place = { ...place, uri };
      if (!text) now = { ...last, gone: "gone" };
      else if (original && alignment && !place.isWholeFile) now = followed(now, original, text, alignment);
      this.moved.set(place, now);
      return stateOf(now) !== stateOf(last);
    });
  }

  /** Another program's rename shows only as a deletion and a creation, of the file or of a folder above it. */
  private async findRenamed(file: Followed): Promise<FileText | undefined> {
    const parts = file.uri.path.split("/");
    const tails = parts.map((_, index) => parts.slice(index + 1).join("/"));
    const others = new Set(this.files.map(({ uri }) => uri.toString()));
    let best: { uri: vscode.Uri; text: FileText; share: number } | undefined;
    for (const created of this.created) {
      const isFile = posix.extname(created.path) !== "";
      for (const uri of isFile ? [created] : tails.map((tail) => vscode.Uri.joinPath(created, tail))) {
        const text = others.has(uri.toString()) ? undefined : await currentText(uri, file.isNotebook);
        const share = shareKept(file, text);
        if (text && share >= RENAMED_OVERLAP && share > (best?.share ?? 0)) best = { uri, text, share };
      }
    }
    if (!best) return undefined;
    file.formerUri ??= file.uri;
    file.uri = best.uri;
    return best.text;
  }
}

/** How much of a file a text holds, from 0 to 1. One that lacks a name from the rows is only a file of the same kind. */
function shareKept({ original, places }: Followed, text: FileText | undefined): number {
  if (!original || !text) return 0;
  const [before, after] = [wordsOf(original.lines.join(" ")), wordsOf(text.lines.join(" "))];
  // A row outside any definition bears its file's name, which a rename does change.
  const names = places.filter(({ name, uri }) => !uri.path.endsWith(name)).flatMap(({ name }) => [...wordsOf(name)]);
  return names.some((name) => before.has(name) && !after.has(name)) ? 0 : overlap(original.lines, text.lines);
}

/** What follows `outer` in the path of `inner`, if that is the same file or lies in that folder. */
function restOf(inner: vscode.Uri, outer: vscode.Uri): string | undefined {
  // Unlike `path`, the text of a URI always has a drive's letter in one case.
  const [whole, start] = [inner.toString(), outer.toString()];
  return whole === start || whole.startsWith(`${start}/`) ? inner.path.slice(outer.path.length) : undefined;
}

function stateOf({ uri, cell, cursor, code, gone }: Place): string {
  return [uri, cell, cursor.line, code, gone].join("\n");
}

/** How many lines a place has moved between the server's answer and the first reading of its file. */
function slipOf({ cell, codeLine, rawCode, isWholeFile }: Place, text: FileText): number {
  const expected = text.indexOf(cell, codeLine);
  if (isWholeFile || text.lines[expected]?.includes(rawCode)) return 0;
  const slips = text.lines.flatMap((line, index) => (line.includes(rawCode) ? [index - expected] : []));
  // A line with a masked secret is found nowhere, and is taken to have stayed.
  return slips.sort((a, b) => Math.abs(a) - Math.abs(b))[0] ?? 0;
}

function followed(place: Place, original: FileText, text: FileText, alignment: Alignment): Place {
  const oldIndex = original.indexOf(place.cell, place.cursor.line) + slipOf(place, original);
  const index = alignment.lineOf(oldIndex);
  if (index === undefined) return { ...place, gone: "gone" };
  const [before, after] = [original.lines[oldIndex] ?? "", text.lines[index] ?? ""];
  const { cell, line } = text.positionOf(index);
  const shifted = (old: number) => Math.max(old + line - place.cursor.line, 0);
  return {
    ...place,
    cell: place.cell && cell,
    range: new vscode.Range(shifted(place.range.start.line), 0, shifted(place.range.end.line), 0),
    cursor: new vscode.Position(line, columnIn(after, before, place.cursor.character)),
    code: before.trim() === after.trim() ? place.code : plain(after),
    codeLine: shifted(place.codeLine),
  };
}

/** Where the word that stood at a column of a line stands in its edited form. */
function columnIn(after: string, before: string, column: number): number {
  const word = before.slice(column).match(/^[\p{L}\p{N}_]+/u)?.[0];
  if (!word || after.startsWith(word, column)) return column;
  return after.includes(word) ? after.indexOf(word) : column;
}

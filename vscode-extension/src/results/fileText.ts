import { readFile, stat } from "node:fs/promises";
import { type Uri, workspace } from "vscode";

// Dowse indexes nothing near this size, so a larger file is not one that a result came from.
const MOST_BYTES = 20_000_000;

/** A file's lines. Those of a notebook are its cells' lines, one cell after another. */
export class FileText {
  readonly lines: string[];
  private readonly cellStarts: number[] = [];

  constructor(cells: string[]) {
    let start = 0;
    this.lines = cells.flatMap((cell) => {
      const lines = cell.split(/\r\n|\r|\n/);
      this.cellStarts.push(start);
      start += lines.length;
      return lines;
    });
  }

  /** Where a line of a cell, which counts from 1, is in `lines`. */
  indexOf(cell: number | undefined, line: number): number {
    return (this.cellStarts[(cell ?? 1) - 1] ?? this.lines.length) + line;
  }

  positionOf(index: number): { cell: number; line: number } {
    const cell = this.cellStarts.findLastIndex((start) => start <= index);
    return { cell: cell + 1, line: index - (this.cellStarts[cell] ?? 0) };
  }
}

/** What the user would see on opening a file, unsaved edits included; undefined if there is no such file. */
export async function currentText(uri: Uri, isNotebook: boolean): Promise<FileText | undefined> {
  const file = await stat(uri.fsPath).catch(() => undefined);
  const isIt = (document: { uri: Uri }) => document.uri.toString() === uri.toString();
  const open = isNotebook ? workspace.notebookDocuments.find(isIt) : workspace.textDocuments.find(isIt);
  // A document outlives its deleted file, and then counts only if it holds unsaved work.
  if (open && (file || open.isDirty)) {
    return new FileText("getCells" in open ? open.getCells().map((cell) => cell.document.getText()) : [open.getText()]);
  }
  if (!file?.isFile() || file.size > MOST_BYTES) return undefined;
  try {
    const text = decoded(await readFile(uri.fsPath));
    return new FileText(isNotebook ? cellsOf(text) : [text]);
  } catch {
    return undefined;
  }
}

function decoded(bytes: Buffer): string {
  const mark = bytes.subarray(0, 2).toString("hex");
  return new TextDecoder({ fffe: "utf-16le", feff: "utf-16be" }[mark] ?? "utf-8").decode(bytes);
}

function cellsOf(notebook: string): string[] {
  const { cells } = JSON.parse(notebook) as { cells: { source: string | string[] }[] };
  return cells.map(({ source }) => [source].flat().join(""));
}

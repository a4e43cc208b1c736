import * as vscode from "vscode";
import type { Place } from "./place";

const FLASH_MS = 800;

/** Shows a place without taking the focus or moving a cursor. Disposing of the result removes the highlight. */
export async function peek(place: Place): Promise<vscode.Disposable> {
  return highlight(await show(place, { preview: true, preserveFocus: true }), place);
}

export async function open(place: Place, options: vscode.TextDocumentShowOptions = { preview: false }): Promise<void> {
  const editor = await show(place, { ...options, selection: new vscode.Range(place.cursor, place.cursor) });
  const flash = highlight(editor, place);
  setTimeout(() => flash.dispose(), FLASH_MS);
}

async function show(place: Place, options: vscode.TextDocumentShowOptions): Promise<vscode.TextEditor | undefined> {
  if (!place.cell) return vscode.window.showTextDocument(place.uri, options);

  const notebook = await vscode.workspace.openNotebookDocument(place.uri);
  const cell = notebook.cellAt(place.cell - 1);
  const cells = new vscode.NotebookRange(cell.index, cell.index + 1);
  const editor = await vscode.window.showNotebookDocument(notebook, { ...options, selections: [cells] });
  editor.revealRange(cells, vscode.NotebookEditorRevealType.InCenterIfOutsideViewport);
  if (options.selection) return vscode.window.showTextDocument(cell.document, options);
  return vscode.window.visibleTextEditors.find(({ document }) => document === cell.document);
}

function highlight(editor: vscode.TextEditor | undefined, { range }: Place): vscode.Disposable {
  const decoration = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.rangeHighlightBackground"),
  });
  editor?.setDecorations(decoration, [range]);
  // Centring the first line keeps it clear of the picker, and on screen however long the range is.
  editor?.revealRange(range.with({ end: range.start }), vscode.TextEditorRevealType.InCenter);
  return decoration;
}

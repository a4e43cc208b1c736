import * as vscode from "vscode";
import type { Place } from "./place";
import { peek } from "./reveal";

// Opening an editor is slow enough to delay the rows, so it waits for a pause in typing or moving.
const PAUSE_MS = 120;

/** Shows places while the user moves through a list, and can put the editors back as they were. */
export class Preview {
  private readonly group = vscode.window.tabGroups.activeTabGroup;
  private readonly origin = this.group.activeTab;
  private readonly wasPreview = this.origin?.isPreview ?? false;
  private readonly editor = vscode.window.activeTextEditor;
  private readonly top = this.editor?.visibleRanges[0]?.start;
  private readonly openBefore = new Set(this.group.tabs.map((tab) => uriOf(tab)?.toString()));
  private readonly shown = new Set<string>();
  private highlight: vscode.Disposable | undefined;
  private showing: Promise<void> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;

  show(place: Place | undefined): void {
    clearTimeout(this.timer);
    if (!place) return;
    this.timer = setTimeout(() => {
      this.showing = this.showing.then(async () => {
        this.highlight?.dispose();
        this.shown.add(place.uri.toString());
        // A file that cannot be shown is reported only if the user opens it.
        this.highlight = await peek(place).catch(() => undefined);
      });
    }, PAUSE_MS);
  }

  /** Stops previewing, and closes the tabs that previews opened, except that of `kept`. */
  async end(kept?: Place): Promise<void> {
    clearTimeout(this.timer);
    await this.showing;
    this.highlight?.dispose();
    // VS Code replaces its tab objects when it rebuilds their model, and refuses to close the old ones.
    const group = vscode.window.tabGroups.all.find(({ viewColumn }) => viewColumn === this.group.viewColumn);
    const opened = (group?.tabs ?? []).filter((tab) => {
      const uri = uriOf(tab)?.toString() ?? "";
      return this.shown.has(uri) && !this.openBefore.has(uri) && !tab.isDirty && uri !== kept?.uri.toString();
    });
    // A tab left open is no reason to keep the user from the place they chose.
    if (opened.length > 0) await vscode.window.tabGroups.close(opened, true).then(undefined, () => {});
  }

  async goBack(): Promise<void> {
    await this.end();
    // A binary or deleted file cannot be shown again, which must not cost the user the results that they keep.
    if (this.shown.size > 0) await this.showOrigin().catch(() => {});
  }

  private async showOrigin(): Promise<void> {
    const options = { viewColumn: this.group.viewColumn, preview: this.wasPreview };
    const input = this.origin?.input;
    if (input instanceof vscode.TabInputNotebook) {
      await vscode.window.showNotebookDocument(await vscode.workspace.openNotebookDocument(input.uri), options);
    } else if (input instanceof vscode.TabInputTextDiff) {
      await vscode.commands.executeCommand("vscode.diff", input.original, input.modified, this.origin?.label, options);
    } else if (input instanceof vscode.TabInputText) {
      const editor = await vscode.window.showTextDocument(input.uri, options);
      if (editor.document !== this.editor?.document) return;
      editor.selections = this.editor.selections;
      if (this.top) await scrollTo(editor, this.top.line);
    }
  }
}

/** `revealRange` leaves a margin above the line, so it cannot restore a scroll position alone. */
async function scrollTo(editor: vscode.TextEditor, line: number): Promise<void> {
  const top = editor.visibleRanges[0]?.start.line;
  if (top === line) return;
  await vscode.commands.executeCommand("editorScroll", { to: "up", by: "editor" });
  if (line > 0) await vscode.commands.executeCommand("editorScroll", { to: "down", by: "line", value: line });
}

function uriOf({ input }: vscode.Tab): vscode.Uri | undefined {
  return input instanceof vscode.TabInputText || input instanceof vscode.TabInputNotebook ? input.uri : undefined;
}

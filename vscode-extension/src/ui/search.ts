import * as vscode from "vscode";
import { pickPlace } from "../results/picker";
import { placesOf } from "../results/place";
import type { SideView } from "../results/sideView";
import { MAX_QUERY_LENGTH, MAX_REPORT_LENGTH } from "../server/protocol";
import type { Server } from "../server/server";

const LIMIT = 25;
const TITLE_LENGTH = 200;

export function selection(): string {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.getText(editor.selection) ?? "";
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

export function selectedQuery(): string {
  return oneLine(selection()).slice(0, MAX_QUERY_LENGTH);
}

export function searchByMeaning(server: Server, sideView: SideView): Promise<void> {
  return search(server, sideView, "Search by Meaning", selection());
}

/** Searches for the code that a trace, a log or an issue's text is about. */
export async function searchReport(
  server: Server,
  sideView: SideView,
  source: "selection" | "terminal" | "clipboard",
): Promise<void> {
  const read = { selection, terminal: terminalSelection, clipboard: () => vscode.env.clipboard.readText() };
  const report = await read[source]();
  if (report.trim()) return search(server, sideView, "Code Behind the Report", report);
  throw new Error(`${source === "clipboard" ? "Copy" : "Select"} a stack trace, an error or an issue's text first.`);
}

/** VS Code gives an extension a terminal's selection only by way of the clipboard, whose text is then put back. */
async function terminalSelection(): Promise<string> {
  const { clipboard } = vscode.env;
  const before = await clipboard.readText();
  try {
    await clipboard.writeText("");
    await vscode.commands.executeCommand("workbench.action.terminal.copySelection");
    return await clipboard.readText();
  } finally {
    await clipboard.writeText(before);
  }
}

function search(server: Server, sideView: SideView, title: string, text: string): Promise<void> {
  const isCut = text.length > MAX_REPORT_LENGTH;
  // The cut may fall between the two halves of a character.
  const selected = text.slice(0, MAX_REPORT_LENGTH).replace(/[\ud800-\udbff]$/, "");
  // VS Code fails to list any row under a very long text.
  const shown = oneLine(selected).replace(new RegExp(`^(.{${TITLE_LENGTH}}).+`, "u"), "$1…");
  return pickPlace(
    {
      title: isCut ? `${title} (the first ${MAX_REPORT_LENGTH.toLocaleString("en")} characters)` : title,
      placeholder: "Describe the code, or type a name",
      query: shown,
      onDidImprove: (listener) => onLayerReady(server, listener),
      find: async (typed, token) => {
        // The box holds one line, but a report's lines tell its title, frames and code apart.
        const query = shown ? typed.replace(shown, () => selected).slice(0, MAX_REPORT_LENGTH) : typed;
        const start = typed.slice(0, TITLE_LENGTH);
        return placesOf(await server.ask("dowse.search", { query, limit: LIMIT }, token), `“${start}”`, {
          query: start,
        });
      },
    },
    sideView,
  );
}

export function findSimilar(server: Server, sideView: SideView): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.scheme !== "file") throw new Error("Put the cursor in a file of the workspace first.");
  const { uri } = editor.document;
  const line = editor.selection.start.line + 1;
  const title = `Like ${vscode.workspace.asRelativePath(uri)}:${line}`;
  return pickPlace(
    {
      title: "Similar Code",
      placeholder: "Filter the results",
      onDidImprove: (listener) => onLayerReady(server, listener),
      find: async (_query, token) =>
        placesOf(await server.ask("dowse.similar", { uri: uri.toString(), line, limit: LIMIT }, token), title, {
          file: uri,
        }),
    },
    sideView,
  );
}

/** Calls back when names and words, or vectors, become searchable. */
export function onLayerReady(server: Server, listener: () => void): vscode.Disposable {
  const readyLayers = () =>
    server.folders.flatMap(({ index }) => [index?.keyword, index?.semantic]).filter((layer) => layer === "ready")
      .length;
  let known = readyLayers();
  return server.onDidChange(() => {
    const before = known;
    known = readyLayers();
    if (known > before) listener();
  });
}

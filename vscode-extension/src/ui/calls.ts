import * as vscode from "vscode";
import { placesOf } from "../results/place";
import type { SideView } from "../results/sideView";
import type { Reply } from "../server/protocol";
import type { Server } from "../server/server";
import { plain } from "../text";

export async function showCallers(server: Server, sideView: SideView): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.scheme !== "file") throw new Error("Put the cursor in a file of the workspace first.");
  const { line, character } = editor.selection.active;
  const place = { uri: editor.document.uri.toString(), line: line + 1, character };
  const reply = await withProgress("finding callers", () => server.ask("dowse.callers", place));
  if (reply.candidates) return sideView.show(placesOf({ ...reply, results: reply.candidates }, "Definitions"));
  const name = reply.subject?.symbol;
  await show(sideView, reply, `Callers of ${name}`, name ? `No calls of ${name} were found.` : "");
}

export async function showImpact(server: Server, sideView: SideView): Promise<void> {
  const reply = await withProgress("following your changes", () => server.ask("dowse.impact", editedFolder()));
  await show(sideView, reply, "Impact of your unsaved changes", "No definition has unsaved changes.");
}

/** An answer covers one folder, so name the current file's if that has edits, else the first that has any. */
function editedFolder(): { folder?: string } {
  const folder = [vscode.window.activeTextEditor?.document, ...vscode.workspace.textDocuments]
    .map((document) => document?.isDirty && vscode.workspace.getWorkspaceFolder(document.uri))
    .find(Boolean);
  return folder ? { folder: folder.uri.toString() } : {};
}

async function show(sideView: SideView, reply: Reply, title: string, ifEmpty: string): Promise<void> {
  if (reply.results.length > 0) return sideView.show(placesOf(reply, title));
  void vscode.window.showInformationMessage(plain(["Dowse:", ifEmpty, ...reply.notes].join(" "), 600));
}

function withProgress(doing: string, ask: () => Promise<Reply>): Thenable<Reply> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: `Dowse: ${doing}` }, ask);
}

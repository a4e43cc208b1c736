import * as vscode from "vscode";
import { type PlaceList, placesOf } from "../results/place";
import type { SideView } from "../results/sideView";
import type { Server } from "../server/server";
import { plain } from "../text";

export function showCallers(server: Server, sideView: SideView): Promise<void> {
  return showSites(server, sideView, "callers", (name) => `Callers of ${name}`);
}

export function showReferences(server: Server, sideView: SideView): Promise<void> {
  return showSites(server, sideView, "references", (name) => `References to ${name}`);
}

/** Lists the sites that reach the definition at the cursor, or the definitions that the name there may mean. */
async function showSites(
  server: Server,
  sideView: SideView,
  sites: "callers" | "references",
  titleOf: (name: string) => string,
): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.scheme !== "file") throw new Error("Put the cursor in a file of the workspace first.");
  const { line, character } = editor.selection.active;
  const place = { uri: editor.document.uri.toString(), line: line + 1, character };
  const reply = await withProgress(`finding ${sites}`, () => server.ask(`dowse.${sites}`, place));
  if (reply.candidates) return sideView.show(placesOf({ ...reply, results: reply.candidates }, "Definitions"));
  const name = reply.subject?.symbol ?? "";
  const list = placesOf(reply, titleOf(name), { marksCalls: sites === "references" });
  await show(sideView, list, name && `No ${sites} were found for ${name}.`);
}

export async function showImpact(server: Server, sideView: SideView): Promise<void> {
  const reply = await withProgress("following your changes", () => server.ask("dowse.impact", editedFolder()));
  await show(sideView, placesOf(reply, "Impact of your unsaved changes"), "No definition has unsaved changes.");
}

/** An answer covers one folder, so name the current file's if that has edits, else the first that has any. */
function editedFolder(): { folder?: string } {
  const folder = [vscode.window.activeTextEditor?.document, ...vscode.workspace.textDocuments]
    .map((document) => document?.isDirty && vscode.workspace.getWorkspaceFolder(document.uri))
    .find(Boolean);
  return folder ? { folder: folder.uri.toString() } : {};
}

async function show(sideView: SideView, list: PlaceList, ifEmpty: string): Promise<void> {
  if (list.places.length > 0) return sideView.show(list);
  void vscode.window.showInformationMessage(["Dowse:", plain(ifEmpty), ...list.notes].filter(Boolean).join(" "));
}

export function withProgress<Answer>(doing: string, ask: () => Promise<Answer>): Thenable<Answer> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: `Dowse: ${doing}` }, ask);
}

import * as vscode from "vscode";
import { placesOf } from "../results/place";
import type { SideView } from "../results/sideView";
import type { Server } from "../server/server";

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
  const list = placesOf(reply, titleOf(name), { marksCalls: sites === "references", file: editor.document.uri });
  // An empty list replaces the last one too, which would otherwise pass for the answer.
  if (name || list.places.length > 0) return sideView.show(list);
  const message = [`No ${sites} were looked for.`, ...list.notes].join(" ");
  await sideView.showTree({ message, rows: [], cures: list.cures });
}

export function withProgress<Answer>(doing: string, ask: () => Promise<Answer>): Thenable<Answer> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: `Dowse: ${doing}` }, ask);
}

import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import type { FileVerdict } from "../server/protocol";
import { localFolders, type Server } from "../server/server";
import { plain } from "../text";
import { CurableError } from "./cures";

// Ending a frozen daemon takes some seconds, but a frozen language server would never answer.
const STOP_PATIENCE_MS = 20_000;

export async function reindex(server: Server): Promise<void> {
  const folder = await chooseFolder("Folder to reindex");
  if (folder) await server.ask("dowse.reindex", { folder: folder.uri.toString() });
}

export async function clearIndex(server: Server): Promise<void> {
  const folder = await chooseFolder("Folder whose index to clear");
  if (!folder) return;
  const confirmed = await vscode.window.showWarningMessage(
    `Clear Dowse's index of ${plain(folder.name)}?`,
    { modal: true, detail: "Your files are untouched. The next search builds the index again." },
    "Clear Index",
  );
  if (confirmed) await server.ask("dowse.clear", { folder: folder.uri.toString() });
}

/** Starts the daemon and the language server afresh. */
export async function restart(server: Server): Promise<void> {
  openFolders();
  if (server.state.is === "running") {
    // A server that cannot stop the daemon is all the more in need of a restart.
    await Promise.race([server.ask("dowse.restart").catch(() => {}), setTimeout(STOP_PATIENCE_MS)]);
  }
  await server.restart();
}

/** Says whether the named file, or else the open one, is indexed. */
export async function explainFile(server: Server, named: unknown): Promise<void> {
  // The tab, since images, notebooks and binary files have no text editor.
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input as { uri?: vscode.Uri } | undefined;
  const uri = named instanceof vscode.Uri ? named : (input?.uri ?? vscode.window.activeTextEditor?.document.uri);
  if (!uri) throw new Error("Open the file in question first.");
  void vscode.window.showInformationMessage(plain(await verdictOn(uri, server), 600));
}

async function verdictOn(uri: vscode.Uri, server: Server): Promise<string> {
  const name = vscode.workspace.asRelativePath(uri);
  if (uri.scheme !== "file") return `${name} is not indexed: it is not a file on disk.`;
  if (!vscode.workspace.getWorkspaceFolder(uri)) return `${name} is not indexed: it is outside the open folders.`;
  const { results, notes } = await server.ask<FileVerdict>("dowse.why", { uri: uri.toString() });
  const [file] = results;
  if (file?.status === "indexed") return `${name} is indexed${file.reason ? `: ${file.reason}` : "."}`;
  return `${name} is not indexed: ${file?.reason ?? notes.join(" ")}`;
}

/** The folders that Dowse serves, for a command that is of no use without one. */
export function openFolders(): vscode.WorkspaceFolder[] {
  const folders = localFolders();
  if (folders.length === 0) throw new CurableError("No folder is open, so the server is not running.", "openFolder");
  return folders;
}

export async function chooseFolder(placeHolder: string): Promise<vscode.WorkspaceFolder | undefined> {
  const folders = openFolders();
  return folders.length === 1 ? folders[0] : vscode.window.showWorkspaceFolderPick({ placeHolder });
}

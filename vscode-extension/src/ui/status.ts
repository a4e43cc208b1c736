import * as vscode from "vscode";
import type { Index } from "../server/protocol";
import type { Server } from "../server/server";
import { counted, plain } from "../text";

export function showStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("dowse.status", vscode.StatusBarAlignment.Right);
  item.name = "Dowse";
  item.command = "dowse.ui.menu";
  const listener = server.onDidChange(() => {
    if (server.state.is === "idle") return item.hide();
    item.text = headline(server);
    item.tooltip = statusLines(server).join("\n");
    item.show();
  });
  return vscode.Disposable.from(item, listener);
}

/** What is wrong, if anything, and then each folder's state. */
export function statusLines({ state, warning, folders }: Server): string[] {
  if (state.is === "idle") return ["No folder is open"];
  if (state.is === "failed") return [plain(state.problem)];
  if (state.is === "starting") return [`Dowse is ${state.step}`];
  const lines = folders.flatMap(({ name, index }) => (index ? [`${name}: ${describe(index)}`] : []));
  return [...(warning ? [warning] : []), ...lines].map((line) => plain(line));
}

function headline(server: Server): string {
  const { state } = server;
  if (state.is === "failed") return "$(error) Dowse: not running";
  if (state.is === "starting") return `$(sync~spin) Dowse: ${state.step}`;

  const indexes = server.folders.flatMap(({ index }) => index ?? []);
  const [slowest] = indexes.filter(isBusy).sort((a, b) => a.progress - b.progress);
  if (slowest) return `$(sync~spin) Dowse: ${activity(slowest)}`;
  if (indexes.some((index) => index.state === "indexfailed")) return "$(error) Dowse: indexing failed";
  if (server.warning) return "$(warning) Dowse";
  if (indexes.length === 0) return "$(sync~spin) Dowse: starting";
  if (server.isPaused) return "$(debug-pause) Dowse: paused";
  if (indexes.some((index) => index.state === "not_found")) return "$(circle-slash) Dowse: no index";
  if (indexes.some((index) => index.semantic === "unavailable")) return "$(warning) Dowse: words only";
  return "$(search) Dowse";
}

function isBusy(index: Index): boolean {
  // Each edit makes a short run over a finished index, which must not make the item flicker.
  return index.state === "indexing";
}

function activity({ download, phase, progress }: Index): string {
  if (download?.total) return `fetching the model ${Math.floor((100 * download.done) / download.total)}%`;
  return `${phase ?? "indexing"} ${Math.floor(progress)}%`;
}

function describe(index: Index): string {
  if (isBusy(index)) return activity(index);
  if (index.state === "indexfailed") return `indexing failed: ${index.error}`;
  if (index.state === "not_found") return "no index; the next search builds it";
  const files = `${counted(index.files, "file")} indexed`;
  if (index.semantic === "unavailable") return `${files}, by names and words only; a search says how to mend it`;
  return index.paused ? `${files}; embedding is paused` : files;
}

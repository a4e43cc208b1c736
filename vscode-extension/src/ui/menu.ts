import * as vscode from "vscode";
import type { Server } from "../server/server";
import { statusLines } from "./status";

export async function showMenu(server: Server): Promise<void> {
  const entries = [
    { label: "$(search) Search by Meaning", command: "dowse.ui.search" },
    { label: "$(regex) Search Text", command: "dowse.ui.grep" },
    { label: "$(map) Show Overview", command: "dowse.ui.overview" },
    { label: "$(git-compare) Impact Since a Branch", command: "dowse.ui.impactSince" },
    { label: "$(refresh) Reindex", command: "dowse.ui.reindex" },
    server.isPaused
      ? { label: "$(debug-continue) Resume Indexing", command: "dowse.ui.resume" }
      : { label: "$(debug-pause) Pause Indexing", command: "dowse.ui.pause" },
    { label: "$(trash) Clear Index", command: "dowse.ui.clear" },
    { label: "$(question) Why Is This File Not Indexed?", command: "dowse.ui.why" },
    { label: "$(plug) Connect an Agent", command: "dowse.ui.setup" },
    { label: "$(output) Show Log", command: "dowse.ui.log" },
    { label: "$(debug-restart) Restart Server", command: "dowse.ui.restart" },
  ];
  const placeHolder = statusLines(server).join(" · ");
  const choice = await vscode.window.showQuickPick(entries, { title: "Dowse", placeHolder });
  if (choice) await vscode.commands.executeCommand(choice.command);
}

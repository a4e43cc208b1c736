import * as vscode from "vscode";
import { messageOf, plain } from "../text";

/** A step that mends what a note or an error tells of, to be offered as a button. */
export interface Cure {
  title: string;
  icon: string;
  run(): Thenable<unknown>;
  /** Whether the same question may have a better answer afterwards. */
  changesAnswer: boolean;
}

const CURES = new Map([
  ["resume", { title: "Resume Indexing", icon: "debug-continue", command: "dowse.ui.resume" }],
  ["reindex", { title: "Reindex", icon: "refresh", command: "dowse.ui.reindex" }],
  ["why", { title: "Why Is This File Not Indexed?", icon: "question", command: "dowse.ui.why" }],
  ["restart", { title: "Restart Server", icon: "debug-restart", command: "dowse.ui.restart" }],
  ["openFolder", { title: "Open Folder", icon: "folder-opened", command: "workbench.action.files.openFolder" }],
]);

/** An error of the extension's own, which names its cures as the server's errors do. */
export class CurableError extends Error {
  readonly data: { cures: string[] };

  constructor(message: string, ...cures: string[]) {
    super(message);
    this.data = { cures };
  }
}

/** The cures that a reply names. `file` is the one that was asked about. A newer server may name unknown ones. */
export function curesOf({ cures = [] }: { cures?: string[] }, file?: vscode.Uri): Cure[] {
  return cures.flatMap((id) => {
    const cure = CURES.get(id);
    if (!cure) return [];
    const run = () => vscode.commands.executeCommand(cure.command, ...(id === "why" ? [file] : []));
    return [{ title: cure.title, icon: cure.icon, run, changesAnswer: id !== "why" }];
  });
}

export function curesOfError(error: unknown, file?: vscode.Uri): Cure[] {
  return curesOf((error as Partial<CurableError> | undefined)?.data ?? {}, file);
}

/** Shows a notification, with a button for each cure. */
export function notify(level: "info" | "error", message: string, cures: Cure[] = []): void {
  const text = `Dowse: ${plain(message, 1000)}`;
  const shown =
    level === "info"
      ? vscode.window.showInformationMessage(text, ...cures)
      : vscode.window.showErrorMessage(text, ...cures);
  void shown.then((cure) => cure?.run());
}

export async function reportingErrors(run: () => unknown): Promise<void> {
  const file = vscode.window.activeTextEditor?.document.uri;
  try {
    await run();
  } catch (error) {
    notify("error", messageOf(error), curesOfError(error, file));
  }
}

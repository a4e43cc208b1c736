import { type LogOutputChannel, workspace } from "vscode";
import {
  CloseAction,
  ErrorAction,
  type InitializeParams,
  LanguageClient,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";
import { neutralFolder } from "./programs";

export const NAVIGATION_SETTING = "dowse.navigation";
export const ENVIRONMENTS_SETTING = "dowse.pythonEnvironments";

/** A language client that raises no pop-ups and leaves restarts to its owner. */
export class QuietClient extends LanguageClient {
  constructor(executable: string, log: LogOutputChannel, onClosed: () => void) {
    super(
      "dowse",
      "Dowse",
      { command: executable, args: ["lsp", "--stdio"], options: { cwd: neutralFolder } },
      {
        documentSelector: [{ scheme: "file" }],
        initializationOptions: {
          statusNotifications: true,
          navigation: workspace.getConfiguration().get(NAVIGATION_SETTING) === true,
          // Its scope is the machine, so a workspace cannot set it.
          pythonEnvironments: workspace.getConfiguration().get(ENVIRONMENTS_SETTING),
        },
        outputChannel: log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationFailedHandler: () => false,
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => {
            onClosed();
            return { action: CloseAction.DoNotRestart, handled: true };
          },
        },
      },
    );
  }

  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    // The status bar item already shows progress.
    params.capabilities.window = { ...params.capabilities.window, workDoneProgress: false };
  }
}

import { type CancellationToken, commands, EventEmitter, type LogOutputChannel, window, workspace } from "vscode";
import { ExecuteCommandRequest, ShowMessageNotification } from "vscode-languageclient/node";
import { messageOf, plain } from "../text";
import { QuietClient } from "./client";
import type { Environment } from "./environment";
import { locateServer } from "./locate";
import { SetupProblem } from "./problem";
import { type FolderStatus, type Hit, type Index, type Reply, STATUS_NOTIFICATION } from "./protocol";

const RESTART_DELAYS_MS = [0, 500, 2000, 5000];
// A server that lasted this long did not crash on start-up.
const HEALTHY_MS = 30_000;

export type ServerState =
  | { is: "idle" }
  | { is: "starting"; step: string }
  | { is: "running"; client: QuietClient }
  | { is: "failed"; problem: string };

export function localFolders() {
  return (workspace.workspaceFolders ?? []).filter((folder) => folder.uri.scheme === "file");
}

/** Keeps one `dowse lsp` running for the window, and holds what it last reported. */
export class Server {
  state: ServerState = { is: "idle" };
  executable: string | undefined;
  /** The commands that the executable has. One on `PATH` may be older than the extension. */
  commands: string[] = [];
  /** The server's latest complaint, until an index makes progress. */
  warning: string | undefined;

  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly indexes = new Map<string, Index>();
  private starting: Promise<void> = Promise.resolve();
  private isRestartQueued = false;
  private isDisposed = false;
  private crashes = 0;
  private retry: NodeJS.Timeout | undefined;

  constructor(
    private readonly environment: Environment,
    private readonly log: LogOutputChannel,
  ) {}

  get folders(): { name: string; index: Index | undefined }[] {
    return localFolders().map(({ name, uri }) => ({ name, index: this.indexes.get(uri.toString()) }));
  }

  get isPaused(): boolean {
    return this.folders.some(({ index }) => index?.paused);
  }

  /** The executable by a path that outlasts updates, to be written into agents' settings. */
  async lastingExecutable(): Promise<string | undefined> {
    return this.executable && this.environment.lasting(this.executable);
  }

  /** Runs one of the server's commands, starting the server first if need be. */
  async ask<Result = Hit>(command: string, argument: object = {}, token?: CancellationToken): Promise<Reply<Result>> {
    const client = await this.ready();
    if (!this.commands.includes(command)) throw new Error(`${this.executable} is too old for this. Update it.`);
    return client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [argument] }, token);
  }

  async ready(): Promise<QuietClient> {
    await this.starting;
    if (this.state.is !== "running") await this.queueRestart();
    if (this.state.is === "running") return this.state.client;
    if (this.state.is === "idle") throw new Error("Open a folder first.");
    throw new Error(this.state.is === "failed" ? this.state.problem : "The server is restarting.");
  }

  /** Starts afresh, and says so if a step of the user's is needed. */
  async restart(): Promise<void> {
    this.crashes = 0;
    await this.queueRestart(true);
  }

  /** The client itself tells a running server about folders. */
  foldersChanged(): void {
    if (this.state.is === "idle") void this.restart();
    this.changed.fire();
  }

  async dispose(): Promise<void> {
    this.isDisposed = true;
    await this.stop();
  }

  /** Restarts that overlap merge into one. */
  private queueRestart(announcesProblem = false): Promise<void> {
    if (!this.isRestartQueued) {
      this.isRestartQueued = true;
      this.starting = this.starting.then(async () => {
        this.isRestartQueued = false;
        await this.stop();
        await this.start().catch((error) => this.fail(error, announcesProblem));
      });
    }
    return this.starting;
  }

  private async start(): Promise<void> {
    if (this.isDisposed || !workspace.isTrusted || localFolders().length === 0) return this.enter({ is: "idle" });
    const report = (step: string) => this.enter({ is: "starting", step });
    report("starting");
    this.executable = undefined;
    this.commands = [];
    this.executable = await locateServer(this.environment, this.log, report);
    if (this.isDisposed) return;
    report("starting");

    this.log.info(`Starting ${this.executable} lsp`);
    const startedAt = Date.now();
    const client: QuietClient = new QuietClient(this.executable, this.log, () => this.recover(client, startedAt));
    client.onNotification(STATUS_NOTIFICATION, ({ folder, index }: FolderStatus) => {
      this.indexes.set(folder, index);
      if (index.state === "indexing") this.warning = undefined;
      this.changed.fire();
    });
    client.onNotification(ShowMessageNotification.type, ({ message }) => {
      this.log.warn(message);
      this.warning = message.replace(/^Dowse: /, "");
      this.changed.fire();
    });
    await client.start();
    if (!client.isRunning()) throw new Error("It exited at once.");
    this.commands = client.initializeResult?.capabilities.executeCommandProvider?.commands ?? [];
    this.log.info("The server is running.");
    this.enter({ is: "running", client });
  }

  private async stop(): Promise<void> {
    clearTimeout(this.retry);
    this.indexes.clear();
    this.warning = undefined;
    if (this.state.is !== "running") return;
    const { client } = this.state;
    this.enter({ is: "starting", step: "stopping" });
    await client.dispose().catch((error) => this.log.warn(messageOf(error)));
  }

  private recover(client: QuietClient, startedAt: number): void {
    if (this.state.is !== "running" || this.state.client !== client) return;
    if (Date.now() - startedAt > HEALTHY_MS) this.crashes = 0;
    const delay = RESTART_DELAYS_MS[this.crashes++];
    if (delay === undefined) {
      this.fail(new SetupProblem("The server keeps exiting. The log says why."), false);
      return;
    }
    this.log.warn("The server exited; restarting it.");
    this.enter({ is: "starting", step: "restarting" });
    this.retry = setTimeout(() => this.queueRestart(), delay);
  }

  private fail(error: unknown, announces: boolean): void {
    const problem =
      error instanceof SetupProblem ? error : new SetupProblem(`The server did not start: ${messageOf(error)}`);
    this.log.error(problem.message);
    this.enter({ is: "failed", problem: problem.message });
    if (announces && !this.isDisposed) void this.offerRemedy(problem);
  }

  private async offerRemedy({ message, remedy }: SetupProblem): Promise<void> {
    const choice = await window.showErrorMessage(plain(message), remedy.title, "Try Again");
    if (choice === remedy.title) await commands.executeCommand(remedy.command, ...(remedy.args ?? []));
    else if (choice) await this.restart();
  }

  private enter(state: ServerState): void {
    this.state = state;
    this.changed.fire();
  }
}

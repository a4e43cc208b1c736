import { Disposable, EventEmitter, lm, McpStdioServerDefinition, ProcessExecution, Task, tasks } from "vscode";
import { localFolders, type Server } from "./server/server";

/** Offers `dowse mcp` to the editor's own agent. It shares the daemon, and so the index and unsaved buffers. */
export function registerMcpServer(server: Server, version: string): Disposable {
  // Some editors built on VS Code leave this API out.
  if (!lm?.registerMcpServerDefinitionProvider) return Disposable.from();

  const definitions = () => {
    const roots = localFolders().flatMap((folder) => ["--root", folder.uri.fsPath]);
    if (!server.executable || roots.length === 0) return [];
    return [new McpStdioServerDefinition("Dowse", server.executable, ["mcp", ...roots], {}, version)];
  };
  const changed = new EventEmitter<void>();
  let offered = definitions();
  return Disposable.from(
    changed,
    server.onDidChange(() => {
      // A restart of the language server must not take the agent's tools away.
      if (server.state.is === "starting") return;
      const current = definitions();
      if (JSON.stringify(current) === JSON.stringify(offered)) return;
      offered = current;
      changed.fire();
    }),
    lm.registerMcpServerDefinitionProvider("dowse", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () => offered,
    }),
  );
}

/** Runs `dowse setup`, which asks questions, in a terminal. A task's terminal stays open to show the outcome. */
export async function connectAgent(server: Server): Promise<void> {
  await server.ready();
  const [folder] = localFolders();
  if (!(server.executable && folder)) return;
  const execution = new ProcessExecution(server.executable, ["setup"], { cwd: folder.uri.fsPath });
  const task = new Task({ type: "process" }, folder, "Connect an Agent", "Dowse", execution, []);
  task.presentationOptions = { focus: true, clear: true };
  await tasks.executeTask(task);
}

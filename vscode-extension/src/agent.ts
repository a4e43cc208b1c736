import { Disposable, EventEmitter, lm, McpStdioServerDefinition, window } from "vscode";
import { localFolders, type Server } from "./server/server";

/** Offers `dowse mcp` to the editor's own agent. It shares the daemon, and so the index and unsaved buffers. */
export function registerMcpServer(server: Server, version: string): Disposable {
  // Some editors built on VS Code leave this API out.
  if (!lm?.registerMcpServerDefinitionProvider) return Disposable.from();

  const definitions = () => {
    const roots = localFolders().flatMap((folder) => ["--root", folder.uri.fsPath]);
    if (!server.executable || roots.length === 0) return [];
    // The editor would show its model a reply's JSON in place of the text, whatever name its maker has given it.
    // A server from before text search would refuse the flag, and leave the agent with no tools.
    const replies = server.commands.includes("dowse.grep") ? ["--replies", "text"] : [];
    return [new McpStdioServerDefinition("Dowse", server.executable, ["mcp", ...replies, ...roots], {}, version)];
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

/** Runs `dowse setup`, which asks questions, as a terminal's own process. */
export async function connectAgent(server: Server): Promise<void> {
  await server.ready();
  const terminal = window.createTerminal({
    name: "Dowse Setup",
    shellPath: await server.lastingExecutable(),
    shellArgs: ["setup"],
    cwd: localFolders()[0]?.uri,
    isTransient: true,
  });
  terminal.show();
  // The terminal vanishes with its process, and VS Code itself reports only a failure.
  const listener = window.onDidCloseTerminal((closed) => {
    if (closed !== terminal) return;
    listener.dispose();
    if (closed.exitStatus?.code === 0) {
      void window.showInformationMessage("Dowse's setup has finished. Restart any agent that you connected.");
    }
  });
}

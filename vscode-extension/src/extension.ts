import * as vscode from "vscode";
import { connectAgent, registerMcpServer } from "./agent";
import { SideView } from "./results/sideView";
import { ENVIRONMENTS_SETTING, NAVIGATION_SETTING } from "./server/client";
import { Environment } from "./server/environment";
import { PATH_SETTING } from "./server/locate";
import { Server } from "./server/server";
import { showCallers, showReferences } from "./ui/calls";
import { reportingErrors } from "./ui/cures";
import { searchLibraryDocs } from "./ui/docs";
import { copyTestPaths, showImpact, showImpactSince } from "./ui/impact";
import { showMenu } from "./ui/menu";
import { showOverview } from "./ui/overview";
import { findSimilar, searchByMeaning, searchReport } from "./ui/search";
import { showStatus } from "./ui/status";
import { provideSymbolsByWord } from "./ui/symbols";
import { searchText } from "./ui/textSearch";
import { clearIndex, explainFile, reindex, restart } from "./ui/upkeep";

const READ_AT_START = [PATH_SETTING, NAVIGATION_SETTING, ENVIRONMENTS_SETTING];

let active: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Dowse", { log: true });
  const server = new Server(new Environment(context, log), log);
  const sideView = new SideView();
  active = server;

  // The language client registers the server's own `dowse.*` commands, so these take another prefix.
  const commands: Record<string, (resource?: unknown) => unknown> = {
    "dowse.ui.search": () => searchByMeaning(server, sideView),
    "dowse.ui.report": () => searchReport(server, sideView, "selection"),
    "dowse.ui.terminalReport": () => searchReport(server, sideView, "terminal"),
    "dowse.ui.clipboardReport": () => searchReport(server, sideView, "clipboard"),
    "dowse.ui.grep": () => searchText(server, sideView),
    "dowse.ui.overview": () => showOverview(server, sideView),
    "dowse.ui.overviewOf": (resource) => showOverview(server, sideView, resource),
    "dowse.ui.similar": () => findSimilar(server, sideView),
    "dowse.ui.references": () => showReferences(server, sideView),
    "dowse.ui.callers": () => showCallers(server, sideView),
    "dowse.ui.impact": () => showImpact(server, sideView),
    "dowse.ui.impactSince": () => showImpactSince(server, sideView),
    "dowse.ui.copyTests": () => copyTestPaths(),
    "dowse.ui.docs": () => searchLibraryDocs(server, sideView),
    "dowse.ui.closeResults": () => sideView.close(),
    "dowse.ui.menu": () => showMenu(server),
    "dowse.ui.reindex": () => reindex(server),
    "dowse.ui.pause": () => server.ask("dowse.pause"),
    "dowse.ui.resume": () => server.ask("dowse.resume"),
    "dowse.ui.clear": () => clearIndex(server),
    "dowse.ui.why": (resource) => explainFile(server, resource),
    "dowse.ui.setup": () => connectAgent(server),
    "dowse.ui.log": () => log.show(),
    "dowse.ui.restart": () => restart(server),
  };

  context.subscriptions.push(
    log,
    sideView,
    showStatus(server),
    provideSymbolsByWord(server),
    registerMcpServer(server, context.extension.packageJSON.version),
    ...Object.entries(commands).map(([id, run]) =>
      vscode.commands.registerCommand(id, (resource) => reportingErrors(() => run(resource))),
    ),
    vscode.workspace.onDidChangeWorkspaceFolders(() => server.foldersChanged()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (READ_AT_START.some((name) => change.affectsConfiguration(name))) void server.restart();
    }),
  );
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await active?.dispose();
}

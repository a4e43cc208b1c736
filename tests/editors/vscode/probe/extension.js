// Stands in for the editor's agent: calls the registered `search_code` tool, and opens its answer as a document.
const fs = require("node:fs");
const vscode = require("vscode");

async function search() {
  const query = await vscode.window.showInputBox({ placeHolder: "The agent's query" });
  await vscode.commands.executeCommand("workbench.mcp.startServer", "*", { waitForLiveTools: true });
  let tool;
  while (!(tool = vscode.lm.tools.find(({ name }) => name.endsWith("search_code")))) {
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  const result = await vscode.lm.invokeTool(tool.name, { input: { query, limit: 1 } });
  const content = [tool.name, ...result.content.map((part) => part.value)].join("\n");
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content }));
}

// Writes what the editor itself knows of Dowse to the file that the test names.
async function report() {
  const file = await vscode.window.showInputBox({ placeHolder: "The report's file" });
  const isTrusted = vscode.workspace.isTrusted;
  // In an untrusted workspace, the editor would answer this by asking for trust.
  if (isTrusted) await vscode.commands.executeCommand("workbench.mcp.startServer", "*", { waitForLiveTools: true });
  const tools = vscode.lm.tools.filter(({ name }) => name.includes("dowse"));
  const isActive = vscode.extensions.getExtension("dowse.dowse")?.isActive ?? false;
  fs.writeFileSync(`${file}.part`, JSON.stringify({ isTrusted, isActive, tools }));
  fs.renameSync(`${file}.part`, file);
}

exports.activate = (context) => {
  context.subscriptions.push(vscode.commands.registerCommand("probe.search", search));
  context.subscriptions.push(vscode.commands.registerCommand("probe.report", report));
};

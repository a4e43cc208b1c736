// Stands in for the editor's agent: calls the registered `search_code` tool, and opens its answer as a document.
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

exports.activate = (context) => {
  context.subscriptions.push(vscode.commands.registerCommand("probe.search", search));
};

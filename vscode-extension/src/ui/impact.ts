import * as vscode from "vscode";
import { lineOf, type Place, pathOf, placeOf } from "../results/place";
import { atItsCode, Row } from "../results/rows";
import type { SideView } from "../results/sideView";
import type { Hit } from "../server/protocol";
import type { Server } from "../server/server";
import { counted, plain } from "../text";
import { pickRevision } from "./branches";
import { withProgress } from "./calls";
import { curesOf, notify } from "./cures";
import { openFolders } from "./upkeep";

const BROKEN_ICON = new vscode.ThemeIcon("error", new vscode.ThemeColor("problemsErrorIcon.foreground"));

/** The files of the tests that the latest impact listed. */
let testFiles: vscode.Uri[] = [];

export function showImpact(server: Server, sideView: SideView): Promise<void> {
  return show(server, sideView, "Impact of your unsaved changes", {});
}

export async function showImpactSince(server: Server, sideView: SideView): Promise<void> {
  openFolders();
  const since = await pickRevision();
  if (since) await show(server, sideView, `Impact since ${plain(since, 80)}`, { since });
}

/** Copies the paths as one line of arguments for a test runner. */
export async function copyTestPaths(): Promise<void> {
  if (testFiles.length === 0) throw new Error("No tests are listed. Ask for an impact first.");
  // Paths of several folders have no common start.
  const isOneFolder = new Set(testFiles.map((uri) => vscode.workspace.getWorkspaceFolder(uri)?.index)).size === 1;
  const paths = testFiles.map((uri) => (isOneFolder ? vscode.workspace.asRelativePath(uri, false) : uri.fsPath));
  await vscode.env.clipboard.writeText(paths.map(asArgument).join(" "));
  notify("info", `Copied the ${paths.length === 1 ? "path" : "paths"} of ${counted(paths.length, "test file")}.`);
}

/** A path as a POSIX shell, or on Windows PowerShell, takes it: as one word that is neither code nor an option. */
function asArgument(path: string): string {
  const word = path.replace(/^-/, "./-");
  if (/^[\p{L}\p{N}_./:-]+$/u.test(word)) return word;
  return `'${process.platform === "win32" ? word.replace(/['‘’‚‛]/g, "$&$&") : word.replaceAll("'", "'\\''")}'`;
}

async function show(server: Server, sideView: SideView, title: string, question: { since?: string }): Promise<void> {
  const folders = openFolders();
  const reply = await withProgress("following your changes", () => server.ask("dowse.impact", question));
  const having = (relation: Hit["relation"]) => reply.results.filter((hit) => hit.relation === relation);
  const broken = reply.results.filter((hit) => hit.left_behind);
  const groups = [
    groupOf("Broken callers", broken, BROKEN_ICON),
    groupOf("Changed", having("changed"), new vscode.ThemeIcon("diff")),
    groupOf(
      "Callers",
      having("caller").filter((hit) => !hit.left_behind),
      new vscode.ThemeIcon("call-incoming"),
    ),
    groupOf("Tests to run", having("test"), new vscode.ThemeIcon("beaker"), "tests"),
  ];
  testFiles = (reply.testUris ?? []).map((uri) => vscode.Uri.parse(uri));
  const brokenCount = counted(broken.length, "broken caller");
  const finding = reply.results.length === 0 ? ": nothing to list" : broken.length > 0 ? `: ${brokenCount}` : "";
  // If a part is left out, the notes say which.
  const scope = reply.truncated ? [] : [`Looked in ${folders.map(({ name }) => name).join(", ")}.`];
  await sideView.showTree({
    message: [`${title}${finding}.`, ...[...scope, ...reply.notes].map((note) => plain(note))].join(" "),
    rows: groups.filter(({ children }) => children.length > 0),
    cures: curesOf(reply),
    badge: broken.length > 0 ? { value: broken.length, tooltip: brokenCount } : undefined,
  });
}

function groupOf(name: string, hits: Hit[], iconPath: vscode.ThemeIcon, contextValue?: string): Row {
  const label = `${name} (${hits.length.toLocaleString("en")})`;
  return Row.fixed({ label, iconPath, contextValue }).holding(hits.map(rowOf));
}

function rowOf(hit: Hit): Row {
  const place = atItsCode(placeOf(hit));
  return Row.opening(hit.left_behind ? { ...place, icon: BROKEN_ICON } : place, (now: Place) => {
    const where = `${pathOf(now)}:${lineOf(now, now.codeLine)}`;
    const remark = now.remark && `(${now.remark})`;
    const why = hit.left_behind && `It still uses ${plain(hit.via ?? "a definition")}, which is deleted or renamed.`;
    return {
      label: now.name,
      description: [where, remark, now.code].filter(Boolean).join(" "),
      tooltip: [`${where} ${remark}`, now.code, why].filter(Boolean).join("\n"),
      iconPath: now.icon,
    };
  });
}

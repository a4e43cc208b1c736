import * as vscode from "vscode";
import { lineOf, pathOf, placeOf } from "../results/place";
import { Branch, moreItem, opening, type SideView } from "../results/sideView";
import { MAX_REPLY_TOKENS, type OverviewRow } from "../server/protocol";
import type { Server } from "../server/server";
import { plain } from "../text";
import { withProgress } from "./calls";
import { chooseFolder } from "./upkeep";

// A folder's first overview is meant to be read through; "Show More" gives the rest.
const FIRST_TOKENS = 3000;

/** Maps what a menu names, which is a file, a folder or a row of an overview, or else a workspace folder. */
export async function showOverview(server: Server, sideView: SideView, named?: unknown): Promise<void> {
  const resource = named instanceof vscode.TreeItem ? named.resourceUri : named;
  const uri = resource instanceof vscode.Uri ? resource : (await chooseFolder("Folder to show"))?.uri;
  if (!uri) return;
  const isFolder = (await vscode.workspace.fs.stat(uri)).type & vscode.FileType.Directory;
  await show(server, sideView, uri, isFolder ? FIRST_TOKENS : MAX_REPLY_TOKENS);
}

async function show(server: Server, sideView: SideView, uri: vscode.Uri, maxTokens: number): Promise<void> {
  const { results, summary, notes, truncated } = await withProgress("making the overview", () =>
    server.ask<OverviewRow>("dowse.overview", { uri: uri.toString(), maxTokens }),
  );
  const folder = vscode.workspace.getWorkspaceFolder(uri);
  const name = folder?.uri.toString() === uri.toString() ? folder.name : vscode.workspace.asRelativePath(uri);
  const message = [`${name}:`, summary ?? "", ...notes].map((part) => plain(part)).join(" ");
  if (results.length === 0) return void vscode.window.showInformationMessage(`Dowse: ${message}`);
  const items: vscode.TreeItem[] = treeOf(results);
  if (truncated && maxTokens < MAX_REPLY_TOKENS) {
    items.push(moreItem(() => show(server, sideView, uri, MAX_REPLY_TOKENS)));
  }
  await sideView.showTree(message, items);
}

function treeOf(rows: OverviewRow[]): Branch[] {
  const tops: Branch[] = [];
  // The present section, and then the latest row at each depth.
  let holders: Branch[] = [];
  for (const row of rows) {
    // An outline needs no heading, and without one its classes can start expanded.
    const headings = row.section === "outline" ? 0 : 1;
    if (headings && holders[0]?.label !== row.sectionTitle) {
      holders = [new Branch(row.sectionTitle, true)];
      tops.push(...holders);
    }
    holders = holders.slice(0, (row.depth ?? 0) + headings);
    const item = itemOf(row, holders.length === 0);
    if (holders.length === 0) tops.push(item);
    holders.at(-1)?.add(item);
    holders.push(item);
  }
  return tops;
}

function itemOf(row: OverviewRow, isExpanded: boolean): Branch {
  const place = placeOf(row);
  const text = plain(row.text, 1000);
  const where = `${pathOf(place)}:${lineOf(place, place.cursor.line)}`;
  const item = new Branch(text, isExpanded);
  item.tooltip = `${text}\n${where}`;
  item.iconPath = row.section === "about" ? new vscode.ThemeIcon("info") : place.icon;
  item.command = opening(place);
  if (row.section === "outline") item.description = lineOf(place, place.cursor.line);
  else if (row.kind !== "folder" && row.kind !== "file") item.description = where;
  if (row.folderUri && row.section !== "about") {
    item.resourceUri = vscode.Uri.parse(row.folderUri);
    item.contextValue = "folder";
  }
  return item;
}

import * as vscode from "vscode";
import { lineOf, pathOf, placeOf } from "../results/place";
import { moreRow, Row } from "../results/rows";
import type { SideView } from "../results/sideView";
import { MAX_REPLY_TOKENS, type OverviewRow } from "../server/protocol";
import type { Server } from "../server/server";
import { plain } from "../text";
import { withProgress } from "./calls";
import { curesOf } from "./cures";
import { chooseFolder } from "./upkeep";

// A folder's first overview is meant to be read through; "Show More" gives the rest.
const FIRST_TOKENS = 3000;

/** Maps what a menu names, which is a file, a folder or a row of an overview, or else a workspace folder. */
export async function showOverview(server: Server, sideView: SideView, named?: unknown): Promise<void> {
  const resource = named instanceof Row ? named.look((place) => place).resourceUri : named;
  const uri = resource instanceof vscode.Uri ? resource : (await chooseFolder("Folder to show"))?.uri;
  if (!uri) return;
  const isFolder = (await vscode.workspace.fs.stat(uri)).type & vscode.FileType.Directory;
  await show(server, sideView, uri, isFolder ? FIRST_TOKENS : MAX_REPLY_TOKENS);
}

async function show(server: Server, sideView: SideView, uri: vscode.Uri, maxTokens: number): Promise<void> {
  const reply = await withProgress("making the overview", () =>
    server.ask<OverviewRow>("dowse.overview", { uri: uri.toString(), maxTokens }),
  );
  const { results, summary, notes, truncated } = reply;
  const folder = vscode.workspace.getWorkspaceFolder(uri);
  const name = folder?.uri.toString() === uri.toString() ? folder.name : vscode.workspace.asRelativePath(uri);
  const message = [`${name}:`, summary ?? "", ...notes].map((part) => plain(part)).join(" ");
  const rows = treeOf(results);
  if (truncated && maxTokens < MAX_REPLY_TOKENS)
    rows.push(moreRow(() => show(server, sideView, uri, MAX_REPLY_TOKENS)));
  await sideView.showTree({ message, rows, cures: curesOf(reply, uri) });
}

function treeOf(entries: OverviewRow[]): Row[] {
  const tops: Row[] = [];
  // The present section, and then the latest row at each depth.
  let holders: Row[] = [];
  for (const [index, entry] of entries.entries()) {
    // An outline needs no heading, and without one its classes can start expanded.
    const headings = entry.section === "outline" ? 0 : 1;
    if (headings && entries[index - 1]?.sectionTitle !== entry.sectionTitle) {
      holders = [Row.fixed({ label: entry.sectionTitle })];
      tops.push(...holders);
    }
    holders = holders.slice(0, (entry.depth ?? 0) + headings);
    const row = rowOf(entry);
    (holders.at(-1)?.children ?? tops).push(row);
    holders.push(row);
  }
  for (const top of tops) top.isExpanded = true;
  return tops;
}

function rowOf(entry: OverviewRow): Row {
  const text = plain(entry.text, 1000);
  const isWholeFile = entry.kind === "folder" || entry.kind === "file";
  const folder = entry.section !== "about" && entry.folderUri;
  return Row.opening({ ...placeOf(entry), isWholeFile }, (place) => {
    const line = lineOf(place, place.cursor.line);
    const where = `${pathOf(place)}:${line}`;
    return {
      label: text,
      description: entry.section === "outline" ? line : !isWholeFile && where,
      tooltip: `${text}\n${where}`,
      iconPath: entry.section === "about" ? new vscode.ThemeIcon("info") : place.icon,
      ...(folder && { resourceUri: vscode.Uri.parse(folder), contextValue: "folder" }),
    };
  });
}

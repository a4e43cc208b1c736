import * as vscode from "vscode";
import { counted, messageOf, plain } from "../text";
import { lineOf, type Place, type PlaceList, pathOf } from "./place";
import { open } from "./reveal";

const VIEW_ID = "dowse.results";
const OPEN_COMMAND = "dowse.ui.openPlace";
// Past this, the files alone are easier to survey, and VS Code need not fetch every row.
const MOST_EXPANDED = 1000;

class FileItem extends vscode.TreeItem {
  readonly children: vscode.TreeItem[] = [];

  constructor(place: Place, isExpanded: boolean) {
    super(place.uri, vscode.TreeItemCollapsibleState[isExpanded ? "Expanded" : "Collapsed"]);
    const path = pathOf(place);
    const slash = path.lastIndexOf("/");
    this.label = path.slice(slash + 1);
    this.description = path.slice(0, Math.max(slash, 0));
    this.tooltip = path;
    this.iconPath = vscode.ThemeIcon.File;
  }
}

/** Keeps a list of places beside the editor, grouped by file; the file with the best place comes first. */
export class SideView implements vscode.TreeDataProvider<vscode.TreeItem>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private files: FileItem[] = [];
  private readonly view = vscode.window.createTreeView(VIEW_ID, { treeDataProvider: this, showCollapseAll: true });
  private readonly opener = vscode.commands.registerCommand(OPEN_COMMAND, (place: Place) =>
    open(place, { preview: true, preserveFocus: true }).catch((error) =>
      vscode.window.showErrorMessage(plain(messageOf(error))),
    ),
  );

  async show({ title, places, total, notes }: PlaceList): Promise<void> {
    const files = new Map<string, FileItem>();
    for (const place of places) {
      const file =
        files.get(place.uri.toString()) ?? new FileItem(place, files.size === 0 || places.length <= MOST_EXPANDED);
      files.set(place.uri.toString(), file);
      file.children.push(itemOf(place));
    }
    const part = total > places.length ? `${places.length.toLocaleString("en")} of ` : "";
    const summary = `${title}: ${part}${counted(total, "result")} in ${counted(files.size, "file")}.`;
    this.view.message = [summary, ...notes].join(" ");
    await this.setFiles([...files.values()]);
    await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
  }

  close(): Promise<void> {
    return this.setFiles([]);
  }

  getChildren(item?: vscode.TreeItem): vscode.TreeItem[] {
    if (!item) return this.files;
    return item instanceof FileItem ? item.children : [];
  }

  getTreeItem(item: vscode.TreeItem): vscode.TreeItem {
    return item;
  }

  dispose(): void {
    vscode.Disposable.from(this.view, this.opener, this.changed).dispose();
  }

  private async setFiles(files: FileItem[]): Promise<void> {
    this.files = files;
    this.changed.fire();
    await vscode.commands.executeCommand("setContext", "dowse.hasResults", files.length > 0);
  }
}

/** A row numbers, and opens, the line that it shows. */
function itemOf(place: Place): vscode.TreeItem {
  const item = new vscode.TreeItem(place.name);
  const line = lineOf(place, place.codeLine);
  const remark = place.remark && `(${place.remark}) `;
  const cursor = place.cursor.line === place.codeLine ? place.cursor : new vscode.Position(place.codeLine, 0);
  item.description = `${remark}${line}: ${place.code}`;
  item.tooltip = `${remark}${pathOf(place)}:${line}\n${place.code}`;
  item.iconPath = place.icon;
  item.command = { command: OPEN_COMMAND, title: "Open", arguments: [{ ...place, cursor }] };
  return item;
}

import * as vscode from "vscode";
import { counted, messageOf, plain } from "../text";
import { extent, inOneDefinition, lineOf, type Place, type PlaceList, pathOf } from "./place";
import { open } from "./reveal";

const VIEW_ID = "dowse.results";
const RUN_COMMAND = "dowse.ui.runRow";
// Past this, the files alone are easier to survey, and VS Code need not fetch every row.
const MOST_EXPANDED = 1000;

/**
 * A row that may hold others. Only those at the top may start expanded: when VS Code fetches the children of two
 * levels at once, it can put one row's children under another.
 */
export class Branch extends vscode.TreeItem {
  readonly children: vscode.TreeItem[] = [];

  constructor(
    label: string,
    private readonly isExpanded: boolean,
  ) {
    super(label);
  }

  add(child: vscode.TreeItem): void {
    this.children.push(child);
    this.collapsibleState = vscode.TreeItemCollapsibleState[this.isExpanded ? "Expanded" : "Collapsed"];
  }
}

/** Keeps an overview or a list of places beside the editor. */
export class SideView implements vscode.TreeDataProvider<vscode.TreeItem>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private items: vscode.TreeItem[] = [];
  private readonly view = vscode.window.createTreeView(VIEW_ID, { treeDataProvider: this, showCollapseAll: true });
  private readonly runner = vscode.commands.registerCommand(RUN_COMMAND, (action: () => Promise<void>) =>
    action().catch((error) => vscode.window.showErrorMessage(plain(messageOf(error)))),
  );

  async show(list: PlaceList): Promise<void> {
    const { title, places, notes, more } = list;
    const items: vscode.TreeItem[] = list.ofLines ? byDefinition(places) : byFile(places);
    const files = new Set(places.map(({ uri }) => uri.toString()));
    // The files of a cut list are only those that it reaches.
    const where = list.ofLines && list.total > places.length ? "" : ` in ${counted(files.size, "file")}`;
    const extend = async () => {
      const longer = await more?.();
      if (longer && this.items === items) await this.show(longer);
    };
    if (more) items.push(moreItem(extend));
    await this.showTree([`${title}: ${extent(list)}${where}.`, ...notes].join(" "), items);
  }

  async showTree(message: string, items: vscode.TreeItem[]): Promise<void> {
    this.view.message = message;
    await this.setItems(items);
    await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
  }

  close(): Promise<void> {
    return this.setItems([]);
  }

  getChildren(item?: vscode.TreeItem): vscode.TreeItem[] {
    if (!item) return this.items;
    return item instanceof Branch ? item.children : [];
  }

  getTreeItem(item: vscode.TreeItem): vscode.TreeItem {
    return item;
  }

  dispose(): void {
    vscode.Disposable.from(this.view, this.runner, this.changed).dispose();
  }

  private async setItems(items: vscode.TreeItem[]): Promise<void> {
    this.items = items;
    this.changed.fire();
    await vscode.commands.executeCommand("setContext", "dowse.hasResults", items.length > 0);
  }
}

/** What a click on a place's row does. */
export function opening(place: Place): vscode.Command {
  return running("Open", () => open(place, { preview: true, preserveFocus: true }));
}

export function moreItem(extend: () => Promise<void>): vscode.TreeItem {
  const item = new vscode.TreeItem("Show More");
  item.iconPath = new vscode.ThemeIcon("ellipsis");
  item.command = running("Show More", extend);
  return item;
}

function running(title: string, action: () => Promise<void>): vscode.Command {
  return { command: RUN_COMMAND, title, arguments: [action] };
}

/** The file with the best place comes first. */
function byFile(places: Place[]): Branch[] {
  const files = new Map<string, Branch>();
  for (const place of places) {
    const file = files.get(place.uri.toString()) ?? fileItem(place, files.size === 0 || places.length <= MOST_EXPANDED);
    files.set(place.uri.toString(), file);
    file.add(placeItem(place));
  }
  return [...files.values()];
}

/** Lines outside any definition stand under their file's name. */
function byDefinition(places: Place[]): Branch[] {
  const groups: Branch[] = [];
  for (const [index, place] of places.entries()) {
    if (!inOneDefinition(places[index - 1], place)) {
      const group = new Branch(place.name, index === 0 || places.length <= MOST_EXPANDED);
      groups.push(Object.assign(group, { description: pathOf(place), iconPath: place.icon }));
    }
    groups.at(-1)?.add(lineItem(place));
  }
  return groups;
}

function fileItem(place: Place, isExpanded: boolean): Branch {
  const path = pathOf(place);
  const slash = path.lastIndexOf("/");
  const item = new Branch(path.slice(slash + 1), isExpanded);
  item.resourceUri = place.uri;
  item.description = path.slice(0, Math.max(slash, 0));
  item.tooltip = path;
  item.iconPath = vscode.ThemeIcon.File;
  return item;
}

/** A row numbers, and opens, the line that it shows. */
function placeItem(place: Place): vscode.TreeItem {
  const item = new vscode.TreeItem(place.name);
  const line = lineOf(place, place.codeLine);
  const remark = place.remark && `(${place.remark}) `;
  const cursor = place.cursor.line === place.codeLine ? place.cursor : new vscode.Position(place.codeLine, 0);
  item.description = `${remark}${line}: ${place.code}`;
  item.tooltip = `${remark}${pathOf(place)}:${line}\n${place.code}`;
  item.iconPath = place.icon;
  item.command = opening({ ...place, cursor });
  return item;
}

function lineItem(place: Place): vscode.TreeItem {
  const item = new vscode.TreeItem(`${lineOf(place)}: ${place.code}`);
  item.tooltip = `${pathOf(place)}:${lineOf(place)}\n${place.code}`;
  item.command = opening(place);
  return item;
}

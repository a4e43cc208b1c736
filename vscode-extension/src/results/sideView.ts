import * as vscode from "vscode";
import { counted } from "../text";
import { type Cure, notify, reportingErrors } from "../ui/cures";
import { Follower } from "./follower";
import { extent, type Place, type PlaceList } from "./place";
import { open } from "./reveal";
import { cureRow, moreRow, type Row, rowsOf, whyGone } from "./rows";

const VIEW_ID = "dowse.results";
const RUN_COMMAND = "dowse.ui.runRow";
// VS Code's time to redraw single rows grows with the square of their number.
const MOST_REDRAWN = 2000;

/** What the side view shows. */
export interface Tree {
  message: string;
  rows: Row[];
  cures: Cure[];
  /** A count of what needs attention, shown on the view's icon. */
  badge?: vscode.ViewBadge;
}

/** Keeps an overview or a list of places beside the editor, in step with their files. */
export class SideView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<Row[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private rows: Row[] = [];
  private follower: Follower | undefined;
  private readonly view = vscode.window.createTreeView(VIEW_ID, { treeDataProvider: this, showCollapseAll: true });
  private readonly runner = vscode.commands.registerCommand(RUN_COMMAND, (row: Row) =>
    reportingErrors(() => (row.place ? this.open(row.place) : row.action?.())),
  );

  async show(list: PlaceList): Promise<void> {
    const { title, places, notes, cures, more } = list;
    const rows = rowsOf(list);
    const files = new Set(places.map(({ uri }) => uri.toString()));
    // The files of a cut list are only those that it reaches.
    const hasFiles = files.size > 0 && !(list.ofLines && list.total > places.length);
    const where = hasFiles ? ` in ${counted(files.size, "file")}` : "";
    const extend = async () => {
      const shown = this.rows;
      const longer = await more?.();
      if (longer && this.rows === shown) await this.show(longer);
    };
    if (more) rows.push(moreRow(extend));
    await this.showTree({ message: [`${title}: ${extent(list)}${where}.`, ...notes].join(" "), rows, cures });
  }

  async showTree(tree: Tree): Promise<void> {
    await this.set(tree);
    await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
  }

  close(): Promise<void> {
    return this.set(undefined);
  }

  getChildren(row?: Row): Row[] {
    return row ? row.children : this.rows;
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { None, Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
    return {
      ...row.look((place) => this.follower?.latest(place) ?? place),
      id: row.id,
      collapsibleState: row.children.length === 0 ? None : row.isExpanded ? Expanded : Collapsed,
      command: row.opensPlace || row.action ? { command: RUN_COMMAND, title: "Open", arguments: [row] } : undefined,
    };
  }

  dispose(): void {
    this.follower?.dispose();
    vscode.Disposable.from(this.view, this.runner, this.changed).dispose();
  }

  private async set(tree: Tree | undefined): Promise<void> {
    this.rows = tree ? [...tree.cures.map(cureRow), ...tree.rows] : [];
    const all = this.rows.flatMap((row) => [...row.withDescendants()]);
    const byPlace = new Map(all.flatMap((row) => (row.place ? [[row.place, row] as const] : [])));
    this.follower?.dispose();
    this.follower = new Follower([...byPlace.keys()], (moved) => {
      // Redrawing only what has moved keeps the selection, and makes VS Code fetch no children.
      this.changed.fire(moved.length > MOST_REDRAWN ? undefined : moved.flatMap((place) => byPlace.get(place) ?? []));
    });
    // VS Code passes on the first change at once and holds back the next, so the rows go before the message.
    this.changed.fire(undefined);
    this.view.message = tree?.message;
    this.view.badge = tree?.badge;
    await vscode.commands.executeCommand("setContext", "dowse.hasResults", tree !== undefined);
  }

  private async open(found: Place): Promise<void> {
    const place = (await this.follower?.locate(found)) ?? found;
    if (place.gone) notify("info", whyGone(place));
    else await open(place, { preview: true, preserveFocus: true });
  }
}

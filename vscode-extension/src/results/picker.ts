import * as vscode from "vscode";
import { messageOf, plain } from "../text";
import { extent, inOneDefinition, lineOf, type Place, type PlaceList, pathOf } from "./place";
import { Preview } from "./preview";
import { open } from "./reveal";
import type { SideView } from "./sideView";
import { buttonOf, type Toggle, type ToggleButton, ToggleKeys } from "./toggles";

/** Where a picker's rows come from. */
export interface PlaceSource {
  title: string;
  placeholder: string;
  /** If given, `find` runs again as the text changes from this value. If not, typing filters its one list. */
  query?: string;
  /** Whether spaces around the query are part of it. */
  keepsSpaces?: boolean;
  /** Options that `find` reads. The picker changes them in place. */
  toggles?: Toggle[];
  /** Fires when `find` may have a better answer to the same query. */
  onDidImprove?: vscode.Event<void>;
  find(query: string, token: vscode.CancellationToken): Promise<PlaceList>;
}

interface Row extends vscode.QuickPickItem {
  place?: Place;
  more?: PlaceList["more"];
}

// Most answers come sooner, and a progress bar for each would flicker.
const BUSY_AFTER_MS = 150;
const KEEP_BUTTON = { iconPath: new vscode.ThemeIcon("list-tree"), tooltip: "Keep Results in Side View" };

/** Lets the user choose among places, and opens the choice. Resolves once the picker has closed. */
export function pickPlace(source: PlaceSource, sideView: SideView): Promise<void> {
  return new Picker(source, sideView).run();
}

class Picker {
  private readonly input = vscode.window.createQuickPick<Row>();
  private readonly preview = new Preview();
  private readonly followsTyping: boolean;
  private list: PlaceList | undefined;
  private request: vscode.CancellationTokenSource | undefined;
  private loading: Promise<void> | undefined;
  private isExtending = false;

  constructor(
    private readonly source: PlaceSource,
    private readonly sideView: SideView,
  ) {
    this.followsTyping = source.query !== undefined;
    this.input.title = source.title;
    this.input.placeholder = source.placeholder;
    this.input.value = source.query ?? "";
    this.showButtons();
    this.input.matchOnDescription = this.input.matchOnDetail = !this.followsTyping;
    // VS Code honours this untyped property; without it, rows whose label matches the text move to the top.
    Object.assign(this.input, { sortByLabel: false });
  }

  async run(): Promise<void> {
    const { input, preview } = this;
    const improvements = this.source.onDidImprove?.(() => {
      if (input.activeItems[0]?.place === this.list?.places[0]) this.refresh();
    });
    const keys = new ToggleKeys(this.source.toggles ?? [], (toggle) => this.flip(toggle));
    input.onDidChangeValue(() => this.followsTyping && this.refresh());
    input.onDidChangeActive(([row]) => preview.show(row?.place));
    const outcome = new Promise<{ chosen?: Place; kept?: PlaceList }>((resolve) => {
      input.onDidHide(() => resolve({}));
      input.onDidAccept(async () => {
        const chosen = await this.choice();
        if (chosen) resolve({ chosen });
      });
      input.onDidTriggerButton(async (button) => {
        if (button !== KEEP_BUTTON) return this.flip((button as ToggleButton).switches);
        await this.settled();
        if (this.list?.places.length) resolve({ kept: this.list });
      });
    });
    input.show();
    this.refresh();

    const { chosen, kept } = await outcome;
    this.request?.cancel();
    improvements?.dispose();
    keys.dispose();
    input.dispose();
    if (chosen) {
      await preview.end(chosen);
      await open(chosen);
    } else {
      await preview.goBack();
      if (kept) await this.sideView.show(kept);
    }
  }

  /** Enter straight after typing means the best answer to the whole query, not a row left from a part of it. */
  private async choice(): Promise<Place | undefined> {
    if (this.loading) {
      const wasExtending = this.isExtending;
      await this.settled();
      return wasExtending ? undefined : this.list?.places[0];
    }
    const row = this.input.selectedItems[0] ?? this.input.activeItems[0];
    if (row?.more) this.refresh(row.more);
    return row?.place;
  }

  private flip(toggle: Toggle): void {
    toggle.isOn = !toggle.isOn;
    this.showButtons();
    this.refresh();
  }

  private showButtons(): void {
    this.input.buttons = [...(this.source.toggles ?? []).map(buttonOf), KEEP_BUTTON];
  }

  private async settled(): Promise<void> {
    while (this.loading) await this.loading;
  }

  /** Asks afresh or, with `more`, for the rest of the present list. */
  private refresh(more?: PlaceList["more"]): void {
    this.isExtending = more !== undefined;
    this.request?.cancel();
    this.request = new vscode.CancellationTokenSource();
    this.preview.show(undefined);
    const loading = this.load(this.request.token, more).finally(() => {
      if (this.loading === loading) this.loading = undefined;
    });
    this.loading = loading;
  }

  private async load(token: vscode.CancellationToken, more: PlaceList["more"]): Promise<void> {
    const query = this.source.keepsSpaces ? this.input.value : this.input.value.trim();
    if (this.followsTyping && !query) return this.display(undefined);
    const slow = setTimeout(() => {
      if (!token.isCancellationRequested) this.input.busy = true;
    }, BUSY_AFTER_MS);
    try {
      const firstNew = this.list?.places.length ?? 0;
      const list = await (more ? more(token) : this.source.find(query, token));
      if (token.isCancellationRequested) return;
      this.display(list);
      if (more) this.input.activeItems = this.input.items.filter(({ place }) => place).slice(firstNew, firstNew + 1);
    } catch (error) {
      if (!token.isCancellationRequested) this.display(undefined, plain(messageOf(error)));
    } finally {
      clearTimeout(slow);
    }
  }

  private display(list: PlaceList | undefined, problem?: string): void {
    this.list = list;
    this.input.busy = false;
    const options = this.source.toggles?.filter(({ isOn }) => isOn).map(({ label }) => label) ?? [];
    const title = this.source.title + (options.length > 0 ? ` (${options.join(", ")})` : "");
    this.input.title = [title, ...(list ? remarksOn(list) : [problem])].filter(Boolean).join(" · ");
    this.input.items = list ? rowsOf(list).map((row) => ({ ...row, alwaysShow: this.followsTyping })) : [];
  }
}

function remarksOn(list: PlaceList): string[] {
  // A list of lines is taken to be complete, so each thing that was not searched is named.
  if (list.ofLines) return [extent(list), list.notes.join(" ")];
  return [list.notes[0] ?? (list.places[0] ? "" : "No results")];
}

function rowsOf(list: PlaceList): Row[] {
  const rows = list.ofLines ? lineRows(list.places) : list.places.map(rowOf);
  if (!list.more) return rows;
  const more = { label: "Show More", description: extent(list), iconPath: new vscode.ThemeIcon("ellipsis") };
  return [...rows, separator(""), { ...more, more: list.more }];
}

function rowOf(place: Place): Row {
  const description = `${pathOf(place)}:${lineOf(place)}`;
  return { place, label: place.name, description, detail: place.code, iconPath: place.icon };
}

/** One row a line, under a rule that names the definition around it. */
function lineRows(places: Place[]): Row[] {
  return places.flatMap((place, index) => {
    const row = { place, label: place.code, description: `${pathOf(place)}:${lineOf(place)}` };
    return inOneDefinition(places[index - 1], place) ? [row] : [separator(place.name), row];
  });
}

function separator(label: string): Row {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}

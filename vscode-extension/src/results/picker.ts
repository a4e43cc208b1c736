import * as vscode from "vscode";
import { messageOf, plain } from "../text";
import { type Cure, curesOfError } from "../ui/cures";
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
  /** Fires when `find` may have a better answer to the same query. A provisional one is asked for again anyway. */
  onDidImprove?: vscode.Event<void>;
  find(query: string, token: vscode.CancellationToken): Promise<PlaceList>;
}

interface Row extends vscode.QuickPickItem {
  place?: Place;
  more?: PlaceList["more"];
  cure?: Cure;
}

type Question = (token: vscode.CancellationToken) => Promise<PlaceList>;

// Most answers come sooner, and a progress bar for each would flicker.
const BUSY_AFTER_MS = 150;
const ASK_AGAIN_MS = 1500;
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
  private readonly file = vscode.window.activeTextEditor?.document.uri;
  private question: Question | undefined;
  private nextAsking: NodeJS.Timeout | undefined;
  private hasUserMoved = false;
  private isClosed = false;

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
    const improvements = this.source.onDidImprove?.(() => this.improve());
    const keys = new ToggleKeys(this.source.toggles ?? [], (toggle) => this.flip(toggle));
    input.onDidChangeValue(() => this.followsTyping && this.refresh());
    input.onDidChangeActive(([row]) => preview.show(row?.place));
    const outcome = new Promise<{ chosen?: Place; kept?: PlaceList; cure?: Cure }>((resolve) => {
      input.onDidHide(() => resolve({}));
      input.onDidAccept(async () => {
        const row = await this.choice();
        if (row?.place) resolve({ chosen: row.place });
        else if (row?.more) this.refresh(row.more);
        else if (row?.cure?.changesAnswer) await row.cure.run().then(() => this.refresh());
        else if (row?.cure) resolve({ cure: row.cure });
      });
      input.onDidTriggerButton(async (button) => {
        if (button !== KEEP_BUTTON) return this.flip((button as ToggleButton).switches);
        await this.settled();
        if (this.list?.places.length) resolve({ kept: this.list });
      });
    });
    input.show();
    this.refresh();

    const { chosen, kept, cure } = await outcome;
    this.isClosed = true;
    this.cancel();
    improvements?.dispose();
    keys.dispose();
    input.dispose();
    if (chosen) {
      await preview.end(chosen);
      await open(chosen);
    } else {
      await preview.goBack();
      if (kept) await this.sideView.show(kept);
      await cure?.run();
    }
  }

  /** Enter straight after typing means the best answer to the whole query, not a row left from a part of it. */
  private async choice(): Promise<Row | undefined> {
    if (!this.loading) return this.input.selectedItems[0] ?? this.input.activeItems[0];
    const wasExtending = this.isExtending;
    await this.settled();
    return wasExtending ? undefined : this.input.items.find(({ place }) => place);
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

  private cancel(): void {
    this.request?.cancel();
    clearTimeout(this.nextAsking);
  }

  private newRequest(): vscode.CancellationToken {
    this.cancel();
    this.request = new vscode.CancellationTokenSource();
    return this.request.token;
  }

  /** Asks afresh or, with `more`, for the rest of the present list. */
  private refresh(more?: PlaceList["more"]): void {
    if (this.isClosed) return;
    const query = this.source.keepsSpaces ? this.input.value : this.input.value.trim();
    const isBlank = this.followsTyping && !query;
    this.question = more ?? (isBlank ? undefined : (token) => this.source.find(query, token));
    this.isExtending = more !== undefined;
    this.hasUserMoved = false;
    this.preview.show(undefined);
    const loading = this.load(this.newRequest()).finally(() => {
      if (this.loading === loading) this.loading = undefined;
    });
    this.loading = loading;
  }

  private async load(token: vscode.CancellationToken): Promise<void> {
    if (!this.question) return this.display(undefined, []);
    const slow = setTimeout(() => {
      if (!token.isCancellationRequested) this.input.busy = true;
    }, BUSY_AFTER_MS);
    try {
      const firstNew = this.list?.places.length ?? 0;
      const list = await this.question(token);
      if (token.isCancellationRequested) return;
      const rows = rowsOf(list);
      this.display(list, rows, this.isExtending ? rows.filter(({ place }) => place)[firstNew] : undefined);
    } catch (error) {
      if (!token.isCancellationRequested) this.displayError(error);
    } finally {
      clearTimeout(slow);
    }
  }

  /** Asks the same question again, unnoticed: the rows stay usable meanwhile, and the user's choice is kept. */
  private async improve(): Promise<void> {
    await this.settled();
    if (this.isClosed || !this.question) return;
    const token = this.newRequest();
    try {
      const list = await this.question(token);
      if (token.isCancellationRequested) return;
      const [active] = this.input.activeItems;
      this.hasUserMoved ||= active !== undefined && active !== bestOf(this.input.items);
      const chosen = this.hasUserMoved ? active : undefined;
      const rows = rowsOf(list);
      const same = chosen && rows.find((row) => keyOf(row) === keyOf(chosen));
      // A place that the better answer lacks stays at the end, so that Enter never opens another one.
      if (chosen?.place && !same) this.display(list, [...rows, chosen], chosen);
      else this.display(list, rows, same);
    } catch (error) {
      if (!token.isCancellationRequested) this.displayError(error);
    }
  }

  private displayError(error: unknown): void {
    this.display(undefined, curesOfError(error, this.file).map(cureRow));
    this.showTitle([plain(messageOf(error))]);
  }

  private display(list: PlaceList | undefined, rows: Row[], active?: Row): void {
    this.list = list;
    this.input.busy = list?.isProvisional ?? false;
    if (list?.isProvisional) this.nextAsking = setTimeout(() => this.improve(), ASK_AGAIN_MS);
    this.showTitle(list ? remarksOn(list) : []);
    // Setting the rows scrolls the list, and would undo a key press that is still on its way here.
    const isUnchanged = !this.loading && rows.map(lookOf).join() === this.input.items.map(lookOf).join();
    if (isUnchanged) return;
    this.input.items = rows.map((row) => Object.assign(row, { alwaysShow: this.followsTyping || !row.place }));
    const first = active ?? (list?.cures.length ? bestOf(rows) : undefined);
    if (first) this.input.activeItems = [first];
  }

  private showTitle(remarks: string[]): void {
    const options = this.source.toggles?.filter(({ isOn }) => isOn).map(({ label }) => label) ?? [];
    const title = this.source.title + (options.length > 0 ? ` (${options.join(", ")})` : "");
    this.input.title = [title, ...remarks].filter(Boolean).join(" · ");
  }
}

function bestOf(rows: readonly Row[]): Row | undefined {
  return rows.find(({ place }) => place) ?? rows[0];
}

/** What tells a row from the others, in any answer to one question. */
function keyOf({ label, description }: Row): string {
  return JSON.stringify([label, description]);
}

function lookOf(row: Row): string {
  return keyOf(row) + row.detail;
}

function remarksOn(list: PlaceList): string[] {
  // A list of lines is taken to be complete, so each thing that was not searched is named.
  if (list.ofLines) return [extent(list), list.notes.join(" ")];
  return [list.notes[0] ?? (list.places[0] ? "" : "No results")];
}

function rowsOf(list: PlaceList): Row[] {
  const rows = list.ofLines ? lineRows(list.places) : list.places.map(rowOf);
  // Cures go first, where they are seen. The best place is still the one that Enter opens.
  const cures = list.cures.map(cureRow);
  if (!list.more) return [...cures, ...rows];
  const more = { label: "Show More", description: extent(list), iconPath: new vscode.ThemeIcon("ellipsis") };
  return [...cures, ...rows, separator(""), { ...more, more: list.more }];
}

function cureRow(cure: Cure): Row {
  return { label: cure.title, iconPath: new vscode.ThemeIcon(cure.icon), cure };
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

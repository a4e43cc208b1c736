import * as vscode from "vscode";
import { messageOf, plain } from "../text";
import { lineOf, type Place, type PlaceList, pathOf } from "./place";
import { Preview } from "./preview";
import { open } from "./reveal";
import type { SideView } from "./sideView";

/** Where a picker's rows come from. */
export interface PlaceSource {
  title: string;
  placeholder: string;
  /** If given, `find` runs again as the text changes from this value. If not, typing filters its one list. */
  query?: string;
  /** Fires when `find` may have a better answer to the same query. */
  onDidImprove?: vscode.Event<void>;
  find(query: string, token: vscode.CancellationToken): Promise<PlaceList>;
}

interface Row extends vscode.QuickPickItem {
  place: Place;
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

  constructor(
    private readonly source: PlaceSource,
    private readonly sideView: SideView,
  ) {
    this.followsTyping = source.query !== undefined;
    this.input.title = source.title;
    this.input.placeholder = source.placeholder;
    this.input.value = source.query ?? "";
    this.input.buttons = [KEEP_BUTTON];
    this.input.matchOnDescription = this.input.matchOnDetail = !this.followsTyping;
    // VS Code honours this untyped property; without it, rows whose label matches the text move to the top.
    Object.assign(this.input, { sortByLabel: false });
  }

  async run(): Promise<void> {
    const { input, preview } = this;
    const improvements = this.source.onDidImprove?.(() => {
      if (input.activeItems[0] === input.items[0]) this.refresh();
    });
    input.onDidChangeValue(() => this.followsTyping && this.refresh());
    input.onDidChangeActive(([row]) => preview.show(row?.place));
    const outcome = new Promise<{ chosen?: Place; kept?: PlaceList }>((resolve) => {
      input.onDidHide(() => resolve({}));
      input.onDidAccept(async () => {
        const chosen = await this.choice();
        if (chosen) resolve({ chosen });
      });
      input.onDidTriggerButton(async () => {
        await this.settled();
        if (this.list?.places.length) resolve({ kept: this.list });
      });
    });
    input.show();
    this.refresh();

    const { chosen, kept } = await outcome;
    this.request?.cancel();
    improvements?.dispose();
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
    if (!this.loading) return (this.input.selectedItems[0] ?? this.input.activeItems[0])?.place;
    await this.settled();
    return this.list?.places[0];
  }

  private async settled(): Promise<void> {
    while (this.loading) await this.loading;
  }

  private refresh(): void {
    this.request?.cancel();
    this.request = new vscode.CancellationTokenSource();
    this.preview.show(undefined);
    const loading = this.load(this.request.token).finally(() => {
      if (this.loading === loading) this.loading = undefined;
    });
    this.loading = loading;
  }

  private async load(token: vscode.CancellationToken): Promise<void> {
    const query = this.input.value.trim();
    if (this.followsTyping && !query) return this.display(undefined);
    const slow = setTimeout(() => {
      if (!token.isCancellationRequested) this.input.busy = true;
    }, BUSY_AFTER_MS);
    try {
      const list = await this.source.find(query, token);
      if (!token.isCancellationRequested) this.display(list, list.notes[0] ?? (list.places[0] ? "" : "No results"));
    } catch (error) {
      if (!token.isCancellationRequested) this.display(undefined, plain(messageOf(error)));
    } finally {
      clearTimeout(slow);
    }
  }

  private display(list: PlaceList | undefined, remark = ""): void {
    this.list = list;
    this.input.busy = false;
    this.input.title = remark ? `${this.source.title} · ${remark}` : this.source.title;
    this.input.items = (list?.places ?? []).map((place) => ({
      place,
      label: place.name,
      description: `${pathOf(place)}:${lineOf(place)}`,
      detail: place.code,
      iconPath: place.icon,
      alwaysShow: this.followsTyping,
    }));
  }
}

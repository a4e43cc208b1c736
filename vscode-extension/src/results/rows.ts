import * as vscode from "vscode";
import type { Cure } from "../ui/cures";
import { inOneDefinition, lineOf, type Place, type PlaceList, pathOf } from "./place";

// Past this, the files alone are easier to survey, and VS Code need not fetch every row.
const MOST_EXPANDED = 1000;
const GONE_ICON = new vscode.ThemeIcon("circle-slash", new vscode.ThemeColor("disabledForeground"));

type Look = Pick<vscode.TreeItem, "label" | "description" | "tooltip" | "iconPath" | "resourceUri" | "contextValue">;

/**
 * A row of the side view. Only those at the top may start expanded: when VS Code fetches the children of two levels
 * at once, it can put one row's children under another.
 */
export class Row {
  private static count = 0;
  // With no id, VS Code knows a row by its label, and takes a new list's row for the last list's, expanded or not.
  readonly id = String(Row.count++);
  readonly children: Row[] = [];
  isExpanded = false;
  /** What a click does, if it does not open `place`. */
  action?: () => unknown;
  /** The place that the row stands for, as it was found. */
  place?: Place;
  opensPlace = false;

  /** `look` is asked again whenever the place has moved. */
  private constructor(readonly look: (latest: (place: Place) => Place) => Look) {}

  static fixed(look: Look, action?: () => unknown): Row {
    return Object.assign(new Row(() => look), { action });
  }

  static heading(place: Place, look: (place: Place) => Look): Row {
    return Object.assign(new Row((latest) => look(latest(place))), { place });
  }

  static opening(place: Place, look: (place: Place) => Look): Row {
    return Object.assign(
      Row.heading(place, (now) => (now.gone ? goneLook(look(now), now) : look(now))),
      { opensPlace: true },
    );
  }

  holding(children: Row[], isExpanded = true): Row {
    for (const child of children) this.children.push(child);
    this.isExpanded = isExpanded;
    return this;
  }

  *withDescendants(): Generator<Row> {
    yield this;
    for (const child of this.children) yield* child.withDescendants();
  }
}

/** The word leads the label, since a narrow view cuts off the rest. */
function goneLook({ label }: Look, place: Place): Look {
  return {
    label: place.gone === "gone" ? `(gone) ${label}` : label,
    description: place.gone === "gone" ? "" : `(deleted) ${pathOf(place)}`,
    tooltip: whyGone(place),
    iconPath: GONE_ICON,
  };
}

export function whyGone(place: Place): string {
  if (place.gone === "deleted") return `${place.name} is deleted from ${pathOf(place)}.`;
  return `This code is no longer in ${pathOf(place)}${place.code ? `: ${place.code}` : "."}`;
}

export function moreRow(extend: () => Promise<void>): Row {
  return Row.fixed({ label: "Show More", iconPath: new vscode.ThemeIcon("ellipsis") }, extend);
}

/** A view's message can hold no button, so each cure is a row under it. */
export function cureRow({ title, icon, run }: Cure): Row {
  return Row.fixed({ label: title, iconPath: new vscode.ThemeIcon(icon) }, run);
}

export function rowsOf({ places, ofLines }: PlaceList): Row[] {
  const groups = ofLines ? byDefinition(places) : byFile(places);
  for (const [index, group] of groups.entries()) group.isExpanded = index === 0 || places.length <= MOST_EXPANDED;
  return groups;
}

/** The file with the best place comes first. */
function byFile(places: Place[]): Row[] {
  const files = new Map<string, Row>();
  for (const place of places) {
    const file = files.get(place.uri.toString()) ?? Row.heading({ ...place, isWholeFile: true }, fileLook);
    files.set(place.uri.toString(), file);
    file.children.push(Row.opening(atItsCode(place), placeLook));
  }
  return [...files.values()];
}

/** Lines outside any definition stand under their file's name. */
function byDefinition(places: Place[]): Row[] {
  const groups: Row[] = [];
  for (const [index, place] of places.entries()) {
    if (!inOneDefinition(places[index - 1], place)) {
      groups.push(Row.heading({ ...place, isWholeFile: true }, definitionLook));
    }
    groups.at(-1)?.children.push(Row.opening(place, lineLook));
  }
  return groups;
}

/** A row numbers, and opens, the line that it shows. */
export function atItsCode(place: Place): Place {
  return place.cursor.line === place.codeLine ? place : { ...place, cursor: new vscode.Position(place.codeLine, 0) };
}

function fileLook(place: Place): Look {
  const path = pathOf(place);
  const slash = path.lastIndexOf("/");
  return {
    label: path.slice(slash + 1),
    resourceUri: place.uri,
    description: path.slice(0, Math.max(slash, 0)),
    tooltip: path,
    iconPath: vscode.ThemeIcon.File,
  };
}

function definitionLook(place: Place): Look {
  return { label: place.name, description: pathOf(place), iconPath: place.icon };
}

function placeLook(place: Place): Look {
  const line = lineOf(place, place.codeLine);
  const remark = place.remark && `(${place.remark}) `;
  return {
    label: place.name,
    description: `${remark}${line}${place.code && `: ${place.code}`}`,
    tooltip: `${remark}${pathOf(place)}:${line}\n${place.code}`,
    iconPath: place.icon,
  };
}

function lineLook(place: Place): Look {
  return { label: `${lineOf(place)}: ${place.code}`, tooltip: `${pathOf(place)}:${lineOf(place)}\n${place.code}` };
}

import type { CancellationToken } from "vscode";
import { pickPlace } from "../results/picker";
import { type PlaceList, placesOf } from "../results/place";
import type { SideView } from "../results/sideView";
import type { Toggle } from "../results/toggles";
import { MAX_TEXT_LINES } from "../server/protocol";
import type { Server } from "../server/server";
import { onLayerReady, selection } from "./search";

const FIRST_LINES = 200;
const GROWTH = 5;

// As in the editor's own search, these start off and keep their state from one search to the next.
const matchesCase: Toggle = { id: "case", label: "Match Case", icon: "case-sensitive", isOn: false };
const wholeWord: Toggle = { id: "word", label: "Match Whole Word", icon: "whole-word", isOn: false };
const isPattern: Toggle = { id: "pattern", label: "Use Regular Expression", icon: "regex", isOn: false };

export function searchText(server: Server, sideView: SideView): Promise<void> {
  // A match lies within one line.
  const selected = selection().match(/^.*\S.*$/m)?.[0] ?? "";
  return pickPlace(
    {
      title: "Search Text",
      placeholder: "Type text or a regular expression",
      query: isPattern.isOn ? selected.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") : selected,
      keepsSpaces: true,
      toggles: [matchesCase, wholeWord, isPattern],
      onDidImprove: (listener) => onLayerReady(server, listener),
      find: (pattern, token) => {
        const search = { pattern, literal: !isPattern.isOn, ignoreCase: !matchesCase.isOn, wholeWord: wholeWord.isOn };
        return findLines(server, search, FIRST_LINES, token);
      },
    },
    sideView,
  );
}

async function findLines(
  server: Server,
  search: { pattern: string },
  limit: number,
  token?: CancellationToken,
): Promise<PlaceList> {
  const reply = await server.ask("dowse.grep", { ...search, limit }, token);
  const list = { ...placesOf(reply, `“${search.pattern}”`), ofLines: true };
  if (!reply.truncated || limit === MAX_TEXT_LINES) return list;
  // A longer list is asked for whole, since an edit between two pages would repeat or skip lines.
  return { ...list, more: (token) => findLines(server, search, Math.min(limit * GROWTH, MAX_TEXT_LINES), token) };
}
